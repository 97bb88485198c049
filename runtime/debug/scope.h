#pragma once

#include <string>
#include <vector>

#include "runtime/debug/symbols.h"
#include "runtime/debug/values.h"

namespace wavejit::debug {

// What names mean in one frame of one wave.
class Scope {
 public:
  // Both `group` and `wave` may be null.
  Scope(const Subject& subject, Symbols& symbols, Frame frame, bool is_outermost,
        const Group* group, Wave* wave)
      : subject_(subject),
        symbols_(symbols),
        frame_(std::move(frame)),
        is_outermost_(is_outermost),
        group_(group),
        wave_(wave),
        memory_(subject, wave) {}

  // A variable, a register or an argument. After $, it is a register.
  absl::StatusOr<Value> Find(const std::string& name);
  // The frame's parameters and variables, and the kernel's arguments if it has no DWARF.
  std::vector<std::string> LocalNames() const;

  Types& types() { return types_; }
  const Memory& memory() const { return memory_; }
  uint64_t active_lanes() const;

 private:
  // Innermost first.
  std::vector<llvm::DWARFDie> Variables() const;
  llvm::DWARFDie FindGlobal(const std::string& name) const;
  absl::StatusOr<Value> Locate(llvm::DWARFDie variable);
  std::optional<Value> FollowLocation(llvm::DWARFDie variable, const Type* type) const;
  bool FillsLds(llvm::DWARFDie variable, const Type& type) const;
  std::optional<Value> FindIds(const std::string& name);
  std::optional<Value> FindArgument(const std::string& name);
  absl::StatusOr<Value> FindRegister(const std::string& name);
  absl::StatusOr<Value> ReadRegisters(char file, unsigned first, unsigned last);

  const Subject& subject_;
  Symbols& symbols_;
  const Frame frame_;
  const bool is_outermost_;
  const Group* const group_;
  Wave* const wave_;
  const Memory memory_;
  Types types_;
};

uint64_t ExecOf(const Wave& wave, unsigned wave_size);

}  // namespace wavejit::debug
