#pragma once

#include <list>

#include "absl/container/flat_hash_map.h"
#include "jit/engine/region.h"

namespace wavejit::jit {

// Tier 2: the regions of one address space, and the blocks that tier 1 runs until they are ready.
// Callers hold TranslationMutex.
class Regions {
 public:
  Regions(Predecoder& predecoder, std::atomic<double>& waited_seconds)
      : home_{predecoder, waited_seconds} {}

  BlockTable& table() { return home_.table; }

  // A new one is taken from the code cache, if it is there.
  absl::StatusOr<Region*> At(uint64_t pc, uint32_t mode, const RegionEntry& entry,
                             std::string_view kernel);

  // Whether any is being compiled in the background, which this hastens by tier 1's work.
  absl::StatusOr<bool> HeatIfBusy(uint64_t instructions);
  void CompileInBackground(Region& region);

 private:
  RegionHome home_;
  absl::flat_hash_map<std::pair<uint64_t, uint32_t>, std::list<Region>> regions_;
  std::vector<Region*> busy_;
};

}  // namespace wavejit::jit
