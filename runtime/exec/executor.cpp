#include "runtime/exec/executor.h"

#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <thread>

#include "absl/strings/str_cat.h"
#include "jit/x86/host.h"
#include "lib/support/background_thread.h"
#include "lib/support/status_macros.h"
#include "lib/support/stopwatch.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Threading.h"
#include "runtime/exec/observer.h"
#include "runtime/exec/scheduler.h"

namespace wavejit {
namespace {

constexpr unsigned kMaxThreads = 1024;

// A model's kernels follow each other within microseconds, and waking a thread takes longer.
template <typename Condition>
void Linger(std::unique_lock<std::mutex>& lock, Condition is_over) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
  lock.unlock();
  while (!is_over() && std::chrono::steady_clock::now() < end) std::this_thread::yield();
  while (!lock.try_lock()) std::this_thread::yield();
}

}  // namespace

// The calling thread starts at once, and does not wait for a helper that wakes too late.
struct Executor::Workers {
  absl::Status Hire(unsigned threads) {
    while (helpers.size() + 1 < threads) {
      std::jthread helper = StartQuietThread([this](const std::stop_token& stop) { Help(stop); });
      if (!helper.joinable()) {
        return absl::ResourceExhaustedError(absl::StrCat("the system refuses thread ",
                                                         helpers.size() + 2, " of ", threads,
                                                         "; launch with fewer"));
      }
      helpers.push_back(std::move(helper));
    }
    while (schedulers.size() < threads) schedulers.emplace_back(memory);
    return absl::OkStatus();
  }

  void Help(const std::stop_token& stop) {
    pthread_setname_np(pthread_self(), "wavejit waves");
    std::unique_lock lock(mutex);
    uint64_t seen = 0;
    const auto is_called = [&] { return shared_jobs != seen; };
    while (called.wait(lock, stop, is_called)) {
      seen = shared_jobs;
      if (job != nullptr && joined + 1 < job->threads) Join(lock);
      Linger(lock, is_called);
    }
  }

  void Join(std::unique_lock<std::mutex>& lock) {
    Job& own_job = *job;
    const unsigned thread = ++joined;
    ++working;
    lock.unlock();
    schedulers[thread].Work(own_job, thread);
    lock.lock();
    if (--working == 0) idle.notify_one();
  }

  void Call(Job& shared) {
    if (shared.threads == 1) return;
    std::unique_lock lock(mutex);
    job = &shared;
    joined = 0;
    ++shared_jobs;
    lock.unlock();
    for (unsigned i = 1; i < shared.threads; ++i) called.notify_one();
  }

  // The job starts on one thread, and stays there if the system refuses more.
  void Observe(Job& shared) {
    shared.observers = {shared.options.observer};
    const unsigned most = std::exchange(shared.threads, 1) - 1;
    if (most == 0) return;
    shared.recruit = [this, &shared, most] {
      llvm::append_range(shared.observers, shared.options.observer->Recruit(most));
      if (!Hire(shared.observers.size()).ok()) return;
      shared.threads = shared.observers.size();
      Call(shared);
    };
  }

  void Run(Job& shared) {
    Call(shared);
    schedulers.front().Work(shared, 0);
    if (shared.threads == 1) return;
    std::unique_lock lock(mutex);
    job = nullptr;
    Linger(lock, [&] { return working == 0; });
    while (!idle.wait_for(lock, Job::kPollInterval, [&] { return working == 0; })) {
      lock.unlock();
      shared.Poll();
      lock.lock();
    }
  }

  const AddressSpace& memory;
  const pid_t process = getpid();
  const unsigned cores = llvm::hardware_concurrency().compute_thread_count();
  std::deque<Scheduler> schedulers;
  std::mutex mutex;
  std::condition_variable idle;
  Job* job = nullptr;
  std::atomic<uint64_t> shared_jobs = 0;
  std::condition_variable_any called;
  unsigned joined = 0;
  std::atomic<unsigned> working = 0;
  std::vector<std::jthread> helpers;  // Last, so that they stop before the rest is destroyed.
};

Executor::Executor(const AddressSpace& memory) : memory_(memory) {}

Executor::~Executor() { AbandonAfterFork(); }

// A child has none of its parent's threads, so it can neither use them nor join them.
void Executor::AbandonAfterFork() {
  if (workers_ != nullptr && workers_->process != getpid()) std::ignore = workers_.release();
}

std::span<const Group> Executor::residents() const {
  if (workers_ == nullptr || workers_->schedulers.empty()) return {};
  return workers_->schedulers.front().residents();
}

absl::StatusOr<LaunchResult> Executor::Launch(const Program& program, const Dispatch& dispatch,
                                              const LaunchOptions& options) {
  const DefaultFloatMode float_mode;  // Checks and timing would set the caller's inexact flag.
  WAVEJIT_RETURN_IF_ERROR(jit::x86::TheHost().status);
  WAVEJIT_RETURN_IF_ERROR(CheckDispatch(program.target(), dispatch));
  if (options.threads > kMaxThreads) {
    return absl::InvalidArgumentError("a launch takes at most " + std::to_string(kMaxThreads) +
                                      " threads");
  }
  AbandonAfterFork();
  if (workers_ == nullptr) workers_ = std::make_unique<Workers>(memory_);

  Job job(program, dispatch, options);
  job.threads = std::clamp<uint64_t>(job.total_groups / dispatch.cluster_groups(), 1,
                                     options.threads == 0 ? workers_->cores : options.threads);
  if (options.observer != nullptr) workers_->Observe(job);
  WAVEJIT_RETURN_IF_ERROR(workers_->Hire(job.threads));

  const Translator& translator = program.translator(dispatch.state.Declared());
  const double waited_before = translator.waited_seconds();
  Stopwatch stopwatch;
  workers_->Run(job);
  const double seconds = stopwatch.Lap() - (translator.waited_seconds() - waited_before);
  if (job.fault && job.fault->kind >= FaultKind::kInstructionLimit) {
    job.fault->SetStanding(std::move(job.standing),
                           [&](uint64_t pc) { return translator.Describe(pc); });
  }
  return LaunchResult{job.instructions, std::max(seconds, 0.0), std::move(job.fault)};
}

}  // namespace wavejit
