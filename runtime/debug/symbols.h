#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "lib/loader/dwarf.h"
#include "lib/loader/source_text.h"
#include "runtime/debug/playback.h"

namespace wavejit::debug {

// A function that a wave is in, which may have been inlined.
struct Frame {
  std::string function;
  SourceLine line;  // Its number is 0 if it is not known.
  llvm::DWARFDie die;
  uint64_t pc = 0;
  StackRegisters registers = {};

  bool IsUsers() const { return line.line != 0 && !line.IsInLibrary(); }
};

// The index of the innermost frame in the user's own code, or else 0.
size_t FirstOfUsers(const std::vector<Frame>& stack);

// The lines and functions of a launch's code.
class Symbols {
 public:
  // For each PC of a source line, a number that tells inlined copies apart.
  using Copies = std::map<uint64_t, uint64_t>;

  explicit Symbols(const Subject& subject);

  bool has_lines() const { return !rows_.empty(); }
  // Whether it belongs to a statement, and its function's variables are in place.
  bool IsStatement(uint64_t pc) const;
  bool IsPrologue(uint64_t pc) const;
  // Innermost first. There is at least one.
  const std::vector<Frame>& FramesAt(uint64_t pc);
  std::vector<Frame> StackOf(const Wave& wave, uint64_t pc, std::span<const Call> calls);

  // Moves `line` on to the first that has code.
  absl::StatusOr<Copies> FindLine(SourceLine& line);
  Copies FindFunction(const std::string& name);
  // The symbol of the function that holds the PC, or null.
  const Symbol* FunctionAt(uint64_t pc) const;
  std::string PathOf(const SourceLine& line) const;
  const std::vector<std::string>& TextOf(const SourceLine& line) {
    return files_.LinesOf(PathOf(line));
  }

  // Null without DWARF.
  llvm::DWARFContext* dwarf() const { return dwarf_ == nullptr ? nullptr : dwarf_->context(); }
  uint64_t AddressOf(uint64_t pc) const { return SectionedAddressOf(pc).Address; }
  uint64_t PlaceOf(llvm::object::SectionedAddress address) const {
    return subject_.code_base + dwarf_->OffsetOf(*subject_.code, address);
  }

 private:
  struct Row {
    uint64_t end = 0;
    bool is_statement = true;
    bool is_prologue = false;
  };

  void ReadRows(const llvm::DWARFDebugLine::LineTable& table);
  const Row* RowAt(uint64_t pc) const;
  std::vector<Frame> FindFrames(uint64_t pc) const;
  llvm::object::SectionedAddress SectionedAddressOf(uint64_t pc) const {
    return dwarf_->AddressOf(*subject_.code, pc - subject_.code_base);
  }

  const Subject& subject_;
  const std::string folder_;
  std::unique_ptr<Dwarf> dwarf_;
  std::map<uint64_t, Row> rows_;  // By their start.
  absl::node_hash_map<uint64_t, std::vector<Frame>> frames_;
  SourceFiles files_;
};

}  // namespace wavejit::debug
