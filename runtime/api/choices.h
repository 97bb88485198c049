// The options of a launch that are enums.

#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "jit/engine/program.h"
#include "lib/pcode/generation.h"
#include "wavejit/wavejit.h"

namespace wavejit {

inline absl::StatusOr<Tier> ToTier(wavejit_tier tier) {
  switch (tier) {
    case WAVEJIT_TIER_AUTO:
      return Tier::kAuto;
    case WAVEJIT_TIER_PATTERNS:
      return Tier::kPatterns;
    case WAVEJIT_TIER_REGIONS:
      return Tier::kRegions;
  }
  return absl::InvalidArgumentError(absl::StrCat("unknown tier ", tier));
}

// The bits that a wavejit_matrix adds to each wave's MODE.
inline absl::StatusOr<uint32_t> ModeForMatrices(uint64_t matrix) {
  if (matrix == WAVEJIT_MATRIX_EXACT) return 0;
  if (matrix == WAVEJIT_MATRIX_FAST) return pcode::kFastMatrices;
  return absl::InvalidArgumentError(absl::StrCat(
      "unknown matrix ", matrix, "; the choices are WAVEJIT_MATRIX_EXACT and WAVEJIT_MATRIX_FAST"));
}

}  // namespace wavejit
