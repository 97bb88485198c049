#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "jit/region/region_compiler.h"

namespace wavejit::jit {

// Compiles a region and puts it in the code cache.
struct RegionJob {
  RegionJob(RegionGraph graph, std::string name, std::string cache_key)
      : compiler(std::move(graph), std::move(name)), cache_key(std::move(cache_key)) {}

  RegionCompiler compiler;
  std::string cache_key;
  int process = 0;  // The one whose thread runs it.
  std::atomic<bool> abandoned = false;
  std::atomic<bool> finished = false;  // The rest is set by then.
  absl::Status status;
  double seconds = 0;
};

void RunNow(RegionJob& job);
// On a thread of its own. A fork waits for one function at most. An exit does not wait, so LLVM's
// static objects must never be destroyed.
void RunInBackground(std::shared_ptr<RegionJob> job);

}  // namespace wavejit::jit
