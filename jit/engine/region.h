#pragma once

#include "jit/engine/compile_queue.h"
#include "jit/engine/linker.h"
#include "jit/engine/predecoder.h"

namespace wavejit::jit {

// Where a region starts. The kernel's name is for profilers.
struct Root {
  uint64_t pc;
  uint32_t mode;
  RegionEntry entry;
  std::string kernel;
};

// What the regions of one table share.
struct RegionHome {
  Predecoder& predecoder;
  std::atomic<double>& waited_seconds;
  BlockTable table;
  std::unique_ptr<Linker> linker;
  absl::Status background_failure;
};

// The native code from one root. It is planned whole, and is ready once the pieces that tier 1 has
// run are compiled. Any other is compiled when a wave reaches it. Callers hold TranslationMutex.
class Region {
 public:
  Region(RegionHome& home, Root root);
  Region(const Region&) = delete;
  ~Region();

  const Root& root() const { return root_; }
  const KernelVersion& version() const { return version_; }
  // Whether it has been planned or is being planned. That may have come to nothing.
  bool was_tried() const { return was_tried_; }

  absl::Status LoadFromCache();
  // With `only_if_quick`, it does nothing unless that takes about as long as its patterns would.
  absl::Status CompileNow(bool only_if_quick = false);
  void CompileInBackground();
  // If that is still going on, this hastens it by tier 1's work.
  bool HeatIfBusy(uint64_t instructions);

  // For a slot that has given kUncompiled.
  static absl::Status Complete(const Slot* slot);

 private:
  // Stands in the table for a piece, or for an instruction that the region calls.
  struct StandIn {
    Slot slot;
    Region* region;
    unsigned index;
  };

  static Stop Refuse(Wave* /*wave*/, const Slot* /*slot*/) { return Stop::kUncompiled; }
  static Stop TranslateCall(Wave* wave, const Slot* slot);

  std::span<const uint8_t> CodeAt(uint64_t offset, uint64_t bytes);
  bool MatchesMemory(const RegionPlan& plan);
  // Null if there is no code, or too much.
  std::shared_ptr<CompileJob> Job(bool only_if_quick = false);
  absl::Status TakePlan(const CompileJob::Step& step);
  absl::Status Install(unsigned piece, const CompileJob::Step& step);
  absl::Status Provide(unsigned piece);
  absl::Status AfterBackgroundStep(unsigned piece, const CompileJob::Step& step);
  void CachePlan();
  absl::Status Publish();

  RegionHome& home_;
  const Root root_;
  std::string key_;
  bool was_tried_ = false;
  bool is_cached_ = false;
  std::string plan_key_;
  std::string plan_bytes_;
  RegionPlan plan_;
  std::vector<RegionSlot> pieces_;
  std::deque<StandIn> stand_ins_;
  std::vector<const Slot*> table_;
  KernelCode code_ = {};
  KernelVersion version_ = nullptr;
  std::weak_ptr<CompileJob> job_;
};

}  // namespace wavejit::jit
