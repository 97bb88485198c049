#include "jit/engine/compile_queue.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>

#include "jit/engine/code_cache.h"
#include "jit/engine/instruction_set.h"
#include "lib/support/background_thread.h"
#include "lib/support/stopwatch.h"

namespace wavejit::jit {
namespace {

// A thread holds `inside` while it compiles. It passes through `turnstile` on its way there, so it
// cannot get back in ahead of a thread that is waiting.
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

std::vector<std::shared_ptr<CompileJob>>& Jobs() {
  static auto& jobs = *new std::vector<std::shared_ptr<CompileJob>>;
  return jobs;
}

pid_t serving_process = 0;  // The one whose thread is at work.

absl::StatusOr<std::string> TakeStep(CompileJob& job, unsigned piece) {
  const absl::StatusOr<RegionPlan>& plan = job.compiler.Plan();
  if (!plan.ok()) return plan.status();
  if (piece == CompileJob::kPlanning) return plan->Serialize();
  const std::string key = KeyOfPiece(job.plan_key, piece);
  if (std::optional<std::string> cached = ReadCache(key)) return *std::move(cached);
  static x86::Compiler& compiler = *new x86::Compiler(x86::TheHost());
  llvm::LLVMContext context;
  context.setDiscardValueNames(true);
  absl::StatusOr<std::string> object =
      compiler.Compile(*job.compiler.Emit(piece, compiler, context));
  if (object.ok()) WriteCache(key, *object);
  return object;
}

void Serve() {
  pthread_setname_np(pthread_self(), "wavejit compile");
  std::unique_lock lock(TranslationMutex());
  for (;;) {
    std::erase_if(Jobs(), [](const auto& job) { return job->wanted.empty(); });
    if (Jobs().empty()) break;
    const std::shared_ptr<CompileJob> job = std::ranges::max(Jobs(), {}, &CompileJob::heat);
    const unsigned piece = job->wanted.front();
    lock.unlock();
    const CompileJob::Step step = CompileNow(*job, piece);
    lock.lock();
    if (std::erase(job->wanted, piece) != 0) job->on_done(piece, step);
  }
  serving_process = 0;
}

}  // namespace

void KeepForAWhile(const std::shared_ptr<CompileJob>& job) {
  constexpr size_t kKept = 8;
  static auto& recent = *new std::deque<std::shared_ptr<CompileJob>>;
  std::erase(recent, job);
  recent.push_front(job);
  if (recent.size() > kKept) recent.pop_back();
}

std::string KeyOfPiece(std::string_view plan_key, unsigned piece) {
  return CacheKey(("piece " + std::to_string(piece) + " ").append(plan_key));
}

CompileJob::Step CompileNow(CompileJob& job, unsigned piece) {
  Enter();
  const std::scoped_lock lock(std::adopt_lock, inside);
  Stopwatch stopwatch;
  absl::StatusOr<std::string> object = TakeStep(job, piece);
  return {std::move(object), stopwatch.Lap()};
}

void CompileInBackground(const std::shared_ptr<CompileJob>& job) {
  if (!llvm::is_contained(Jobs(), job)) Jobs().push_back(job);
  if (serving_process == getpid()) return;
  // Without a thread, tier 1 goes on.
  if (StartBackgroundThread(Serve)) serving_process = getpid();
}

}  // namespace wavejit::jit
