#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "lib/isa/target.h"
#include "test/instructions/case.h"

namespace wavejit {

inline constexpr uint32_t kCaseMemoryBytes = 4096;

// All that a case can set and compare.
struct CaseState {
  // The state that a case starts from, before its `in`.
  CaseState(const Target& target, unsigned wave_size);

  // Stores each item of a case's `in` or `out`. Vector results may then be off by `ulps`.
  absl::Status Apply(const std::vector<Value>& items, uint32_t ulps = 0);

  unsigned wave_size;
  unsigned m0_register;
  uint32_t scc = 0;
  uint32_t mode;
  std::vector<uint32_t> sgprs;
  std::vector<uint32_t> vgprs;      // [register][lane]
  std::vector<uint32_t> tolerance;  // For each item of `vgprs`.
  std::vector<uint32_t> lds;
  std::vector<uint32_t> global;
};

// A line for each of the first few differences; empty if there are none.
std::string Differences(const CaseState& expected, const CaseState& actual);

}  // namespace wavejit
