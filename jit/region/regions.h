#pragma once

#include <list>
#include <memory>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "jit/linker.h"
#include "jit/predecoder.h"
#include "jit/region/compile_queue.h"

namespace wavejit::jit {

// Where a region starts. The kernel's name is for profilers.
struct Root {
  uint64_t pc;
  uint32_t mode;
  bool starts_full;  // Every wave that starts there has all its lanes.
  std::string_view kernel;
  GroupShape shape;
};

// Tier 2: puts regions into a table's blocks. A region is planned whole, and its pieces follow as
// they are needed. Until then, tier 1 runs their blocks. Callers hold TranslationMutex.
class Regions {
 public:
  // With `observed`, every register has its value when a wave ends.
  Regions(Predecoder& predecoder, bool observed) : predecoder_(predecoder), observed_(observed) {}
  ~Regions();

  BlockTable& table() { return table_; }

  // Each leaves the root's block as it is if it gets no native code.
  absl::Status LoadFromCache(const Root& root);
  absl::Status CompileNow(const Root& root);
  absl::Status CompileIfQuickerThanPatterns(const Root& root, double waves);

  // If pieces are being compiled in the background, this hastens them by tier 1's work.
  absl::StatusOr<bool> HeatIfBusy(uint64_t instructions);
  // Plans a region, unless one has been tried there or has an entry there.
  void Plan(const Root& root);
  // Starts on the pieces that tier 1 has run; false if there are none.
  absl::StatusOr<bool> CompileInBackground();

 private:
  struct Region {
    const RegionPlan::Place& root() const { return plan.entries[plan.root]; }
    unsigned pieces() const { return installed.size(); }

    RegionPlan plan;
    std::string key;  // Of the plan, as a whole.
    uint64_t base;
    bool starts_full;
    std::string kernel;
    GroupShape shape;
    std::vector<bool> installed;
    std::vector<RegionSlot> entries;
    std::vector<const Slot*> table;
    RegionSlot shortcut;
    LiveIn with_shortcut;
    std::weak_ptr<CompileJob> job;
  };
  struct Piece {
    Region* region;
    unsigned number;
  };

  std::string KeyOf(const Root& root) const;
  RegionGraph Explore(const Root& root, size_t max_instructions);
  // Null for an empty plan.
  Region* Add(const Root& root, RegionPlan plan);
  Region* Add(const Root& root, RegionGraph graph);
  void StartJob(Region& region, RegionCompiler compiler);
  std::shared_ptr<CompileJob> JobOf(Region& region);
  // A piece needs this before it is installed, and only the thread of a wave may read GPU code.
  absl::Status TranslateCalls(Region& region, unsigned piece);
  absl::Status Install(Region& region, unsigned piece, const CompiledPiece& compiled);
  // Takes the piece from the cache, or else compiles it if that is allowed.
  absl::Status Provide(Region& region, unsigned piece, bool may_compile);
  absl::Status ProvideAt(const Block& block, bool may_compile);

  Predecoder& predecoder_;
  bool observed_;
  BlockTable table_;
  std::unique_ptr<Linker> linker_;
  std::list<Region> regions_;
  absl::flat_hash_map<const Block*, Piece> planned_;  // The first region to have an entry keeps it.
  absl::Status background_failure_;
};

}  // namespace wavejit::jit
