#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace wavejit {

// One row of specs/targets.json. Targets live as long as the process.
struct Target {
  std::string name;
  std::string generation;     // Names its pcode.
  unsigned wave_size;         // The default. A target with 32 also runs 64.
  unsigned vector_registers;  // AGPRs are numbered from 256.
  uint32_t lds_bytes;         // The most that one workgroup may use.
  std::vector<std::string> features;

  bool Has(std::string_view feature) const;
};

std::span<const Target> AllTargets();

// Ignores a suffix such as ":xnack-". The error lists the supported targets.
absl::StatusOr<const Target*> FindTarget(std::string_view name);

}  // namespace wavejit
