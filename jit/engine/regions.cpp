#include "jit/engine/regions.h"

#include "lib/support/status_macros.h"

namespace wavejit::jit {

absl::StatusOr<Region*> Regions::At(uint64_t pc, uint32_t mode, const RegionEntry& entry,
                                    std::string_view kernel) {
  std::list<Region>& here = regions_[{pc, mode}];
  for (Region& region : here) {
    if (region.root().entry.kernel == entry.kernel) return &region;
  }
  Region& region = here.emplace_back(home_, Root{pc, mode, entry, std::string(kernel)});
  WAVEJIT_RETURN_IF_ERROR(region.LoadFromCache());
  return &region;
}

absl::StatusOr<bool> Regions::HeatIfBusy(uint64_t instructions) {
  WAVEJIT_RETURN_IF_ERROR(home_.background_failure);
  std::erase_if(busy_, [&](Region* region) { return !region->HeatIfBusy(instructions); });
  return !busy_.empty();
}

void Regions::CompileInBackground(Region& region) {
  region.CompileInBackground();
  busy_.push_back(&region);
}

}  // namespace wavejit::jit
