#pragma once

#include <list>
#include <memory>
#include <string_view>

#include "jit/linker.h"
#include "jit/predecoder.h"
#include "jit/region/background.h"

namespace wavejit::jit {

// Where a region starts. The kernel's name is for profilers.
struct Root {
  uint64_t pc;
  uint32_t mode;
  std::string_view kernel;
  GroupShape shape;
};

// Tier 2: puts regions into a table's blocks. Not thread-safe.
class Regions {
 public:
  // With `observed`, every register has its value when a wave ends.
  Regions(Predecoder& predecoder, bool observed) : predecoder_(predecoder), observed_(observed) {}
  ~Regions();

  BlockTable& table() { return table_; }

  // Each leaves the root's block as it is if it gets no region.
  absl::Status LoadFromCache(const Root& root);
  absl::Status CompileNow(const Root& root);
  absl::Status CompileIfQuickerThanPatterns(const Root& root, double waves);

  // One region compiles in the background at a time.
  bool busy() const { return job_ != nullptr; }
  void StartCompiling(const Root& root);
  absl::Status InstallIfCompiled();

 private:
  struct Installed {
    std::vector<RegionSlot> entries;
    std::vector<const Slot*> table;
    LiveIn live_in;
    RegionSlot shortcut;
  };

  std::string KeyOf(const Root& root) const;
  RegionGraph Explore(const Root& root, size_t max_instructions);
  std::shared_ptr<RegionJob> NewJob(const Root& root, RegionGraph graph);
  absl::Status Install(const NativeRegion& region, uint64_t base);
  absl::Status Install(RegionJob& job, uint64_t base);

  Predecoder& predecoder_;
  bool observed_;
  BlockTable table_;
  std::unique_ptr<Linker> linker_;
  std::list<Installed> installed_;
  std::shared_ptr<RegionJob> job_;
  uint64_t job_base_ = 0;
};

}  // namespace wavejit::jit
