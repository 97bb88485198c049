#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_set.h"
#include "runtime/check/code_map.h"

namespace wavejit::check {

// Decides whether a wave uses what it loaded. Triton repeats a load in spare waves, and masks only
// their stores. The code says which stores a load's value can reach, and the run says which lanes
// made them. Waves are numbered as they start.
class Uses {
 public:
  explicit Uses(CodeMap& code) : code_(code) {}

  void BeginWave();
  void NoteStore(uint32_t wave, const Instruction& store, uint64_t lanes);
  void EndWave(uint32_t wave);
  // Whether any of these lanes has used the load's value so far.
  bool IsUsed(uint32_t wave, const Instruction& load, uint64_t lanes);
  // Whether a compare-and-swap may check the value.
  bool IsSwapped(const Instruction& load) { return SinksOf(load).is_swapped; }
  // Calls `then` if the wave has not ended, and does use it later.
  void WhenUsed(uint32_t wave, const Instruction& load, uint64_t lanes, std::function<void()> then);

 private:
  // By the number of a store instruction, the lanes that have made it.
  using Stores = std::vector<std::pair<uint32_t, uint64_t>>;
  // Where a loaded value can go.
  struct Sinks {
    std::set<uint32_t> stores;  // Their numbers.
    bool escapes = false;       // It may have some other effect.
    bool spreads = false;       // To other lanes.
    bool is_swapped = false;
  };

  struct Running {
    Stores stores;  // Sorted.
    std::map<std::pair<uint32_t, uint64_t>, std::vector<std::function<void()>>> waiting;
  };

  struct WaveState {
    const Stores* stores;
    std::unique_ptr<Running> running;  // Null once it has ended.
  };

  const Sinks& SinksOf(const Instruction& load);
  Sinks FindSinks(const Instruction& load);

  CodeMap& code_;
  absl::flat_hash_map<uint32_t, Sinks> sinks_;
  std::vector<WaveState> waves_;
  std::vector<std::unique_ptr<Running>> spares_;
  absl::node_hash_set<Stores> distinct_;  // Most waves make the same stores.
  const Stores* latest_ = nullptr;
};

}  // namespace wavejit::check
