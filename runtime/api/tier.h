#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "jit/engine/program.h"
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

}  // namespace wavejit
