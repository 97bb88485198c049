#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "tools/wavejit/bench/results.h"
#include "tools/wavejit/bench/workload.h"

namespace wavejit::cli::bench {

struct Method {
  wavejit_tier tier = WAVEJIT_TIER_REGIONS;
  wavejit_matrix matrix = WAVEJIT_MATRIX_EXACT;
  uint32_t threads = 1;
  uint32_t rounds = 0;
  std::string peer;  // A library with remu's ABI, or "".
};

// Whether the library loads and has run_asm.
absl::Status CheckPeer(const std::string& library);

// Checks the output of every run. A peer's failure goes in the result; our own is an error.
absl::StatusOr<Result> Measure(const Workload& workload, const wavejit_isa& isa,
                               const Method& method);

}  // namespace wavejit::cli::bench
