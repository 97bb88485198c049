#include "jit/region/background.h"

#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <mutex>
#include <thread>

#include "jit/code_cache.h"
#include "jit/compiler.h"
#include "lib/machine/stopwatch.h"
#include "llvm/IR/IRBuilder.h"

namespace wavejit::jit {
namespace {

// A background thread holds `inside` while it is in LLVM. It passes through `turnstile` on its way
// there, so it cannot get back in ahead of a thread that is waiting.
std::mutex turnstile;
std::mutex inside;
bool exiting = false;

void Enter() {
  const std::scoped_lock lock(turnstile);
  inside.lock();
}

// At load, because a fork that has begun ignores new handlers.
[[gnu::constructor]] void GuardFork() {
  const auto resume = [] { inside.unlock(), turnstile.unlock(); };
  pthread_atfork([] { turnstile.lock(), inside.lock(); }, resume, resume);
}

void GuardExit() {
  // Exit handlers run in reverse order, so LLVM must make its static objects before this one is
  // set.
  Compiler compiler(TheHost());
  llvm::LLVMContext context;
  const std::unique_ptr<llvm::Module> module = compiler.NewModule(context);
  llvm::IRBuilder<> ir(llvm::BasicBlock::Create(context, "", NewSlotFunction(*module, "first")));
  ir.CreateRet(ir.getInt8(0));
  compiler.Compile(*module).IgnoreError();
  std::atexit([] {
    Enter();
    exiting = true;
    inside.unlock();
  });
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
  static std::once_flag guarded;
  std::call_once(guarded, GuardExit);
  job->process = getpid();
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);  // The program's signals are for its own threads.
  std::thread([job = std::move(job)] {
    auto compiler = std::make_unique<std::optional<Compiler>>();
    for (bool more = true; more;) {
      Enter();
      const std::scoped_lock lock(std::adopt_lock, inside);
      if (exiting) {
        std::ignore = compiler.release();
        return;
      }
      more = !job->abandoned && Advance(*job, *compiler);
      if (!more) compiler.reset();
    }
  }).detach();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

}  // namespace wavejit::jit
