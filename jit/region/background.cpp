#include "jit/region/background.h"

#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <mutex>
#include <thread>

#include "jit/code_cache.h"
#include "jit/compiler.h"
#include "lib/machine/stopwatch.h"

namespace wavejit::jit {
namespace {

// A background thread holds `inside` while it is in LLVM. It passes through `turnstile` on its way
// there, so it cannot get back in ahead of a thread that is waiting.
std::mutex turnstile;
std::mutex inside;

void Enter() {
  const std::scoped_lock lock(turnstile);
  inside.lock();
}

// At load, because a fork that has begun ignores new handlers.
[[gnu::constructor]] void GuardFork() {
  const auto resume = [] { inside.unlock(), turnstile.unlock(); };
  pthread_atfork([] { turnstile.lock(), inside.lock(); }, resume, resume);
}

// Does the next part of a job; false when none is left.
bool Advance(RegionJob& job, std::optional<Compiler>& compiler) {
  Stopwatch stopwatch;
  if (!compiler) compiler.emplace(TheHost());
  if (!job.compiler.done()) job.status = job.compiler.CompileNext(*compiler);
  if (job.compiler.done()) WriteCache(job.cache_key, job.compiler.region().Serialize());
  job.seconds += stopwatch.Lap();
  job.finished = job.compiler.done() || !job.status.ok();
  return !job.finished;
}

}  // namespace

void RunNow(RegionJob& job) {
  std::optional<Compiler> compiler;
  while (Advance(job, compiler)) {
  }
}

void RunInBackground(std::shared_ptr<RegionJob> job) {
  job->process = getpid();
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);  // The program's signals are for its own threads.
  std::thread([job = std::move(job)] {
    std::optional<Compiler> compiler;
    for (bool more = true; more;) {
      Enter();
      const std::scoped_lock lock(std::adopt_lock, inside);
      more = !job->abandoned && Advance(*job, compiler);
      if (!more) compiler.reset();
    }
  }).detach();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

}  // namespace wavejit::jit
