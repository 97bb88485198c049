#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "jit/engine/program.h"
#include "runtime/exec/dispatch.h"
#include "wavejit/wavejit.h"

namespace wavejit {

// A checked wavejit_bare_launch.
struct BareLaunch {
  static absl::StatusOr<BareLaunch> Read(const wavejit_bare_launch* given);

  wavejit_bare_launch fields;
  const Target* target;
  std::span<const uint8_t> bytes;
  Dispatch dispatch;  // Without its entry, which BareCode gives.
};

// Instructions are fetched from a copy, so nothing past their end is read. They keep the caller's
// addresses, so that PC-relative loads reach the caller's constants, also outside the code.
class BareCode {
 public:
  explicit BareCode(const BareLaunch& launch);

  bool Matches(const BareLaunch& launch) const;
  uint64_t entry() const { return entry_; }
  size_t size() const { return copy_.size(); }
  const AddressSpace& instructions() const { return instructions_; }
  const Program& program() const { return program_; }

 private:
  const uint8_t* original_;
  std::vector<uint8_t> copy_;
  uint64_t entry_;
  AddressSpace instructions_;
  Program program_;
};

}  // namespace wavejit
