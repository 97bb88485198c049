#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace wavejit {

inline constexpr unsigned kFirstAgpr = 256;

// One row of specs/targets.json. Targets live as long as the process.
struct Target {
  std::string name;
  std::string generation;     // Names its pcode.
  unsigned wave_size;         // The default.
  unsigned vector_registers;  // AGPRs, if it has any, are numbered from 256.
  uint32_t lds_bytes;         // The most that one workgroup may use.
  uint32_t lds_granule;       // A workgroup's LDS is a multiple of this.
  std::vector<std::string> features;

  uint32_t LdsAllocation(uint32_t bytes) const {
    return (bytes + lds_granule - 1) / lds_granule * lds_granule;
  }
  unsigned widest_wave() const { return Has("wave32_only") ? 32 : 64; }
  absl::Status CheckWaveSize(unsigned lanes) const;
  // Such as v5 or a3.
  std::string VectorName(unsigned number) const;
  bool Has(std::string_view feature) const;
};

std::span<const Target> AllTargets();

// Ignores a suffix such as ":xnack-". The error lists the supported targets.
absl::StatusOr<const Target*> FindTarget(std::string_view name);

}  // namespace wavejit
