// Compiles the pieces of all the process's regions. Callers hold TranslationMutex, which guards
// the queue too.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>

#include "jit/region/region_compiler.h"

namespace wavejit::jit {

struct CompiledPiece {
  absl::StatusOr<std::string> object;
  double seconds = 0;
};

struct CompileJob {
  RegionCompiler compiler;
  std::string plan_key;
  std::deque<unsigned> wanted;  // The pieces still to do in the background, in order.
  uint64_t heat = 0;            // The hottest job goes first.
  // Runs under the mutex, on the queue's thread, for each piece that is still wanted when done.
  std::function<void(unsigned piece, const CompiledPiece&)> install;
};

// A job holds a whole flow graph, and most have pieces that are never wanted. So only the queue and
// this short list of the last ones used keep jobs alive.
void KeepForAWhile(const std::shared_ptr<CompileJob>& job);

// Where the code cache keeps a piece.
std::string KeyOfPiece(const std::string& plan_key, unsigned piece);

// Both put each piece in the code cache as it is done, so a process that ends loses one at most.
CompiledPiece CompileNow(CompileJob& job, unsigned piece);
// A fork waits for one piece at most, and the child must call this again. An exit does not wait,
// so LLVM's static objects must never be destroyed.
void CompileInBackground(const std::shared_ptr<CompileJob>& job);

}  // namespace wavejit::jit
