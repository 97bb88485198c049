// Compiles all the process's regions. Callers hold TranslationMutex, which guards the queue too.

#pragma once

#include <deque>
#include <memory>

#include "jit/engine/region_compiler.h"

namespace wavejit::jit {

struct CompileJob {
  // Planning comes before any piece.
  static constexpr unsigned kPlanning = UINT_MAX;

  struct Step {
    absl::StatusOr<std::string> object;  // Or the plan's bytes.
    double seconds = 0;
  };

  RegionCompiler compiler;
  std::string plan_key;         // It names the pieces, and is set when the plan is taken.
  std::deque<unsigned> wanted;  // The steps still to do in the background, in order.
  uint64_t heat = 0;            // The hottest job goes first.
  // Runs under the mutex, on the queue's thread, for each step that is still wanted when done.
  std::function<void(unsigned piece, const Step&)> on_done;
};

// A job holds a region's whole IR, and most have pieces that are never wanted. So only the queue
// and this short list of the last ones used keep jobs alive.
void KeepForAWhile(const std::shared_ptr<CompileJob>& job);

// Where the code cache keeps a piece.
std::string KeyOfPiece(std::string_view plan_key, unsigned piece);

// Both put each piece in the code cache as it is done, and take it from there if they can. So a
// process that ends loses one at most.
CompileJob::Step CompileNow(CompileJob& job, unsigned piece);
// A fork waits for one step at most, and the child must call this again. An exit does not wait,
// so LLVM's static objects must never be destroyed.
void CompileInBackground(const std::shared_ptr<CompileJob>& job);

}  // namespace wavejit::jit
