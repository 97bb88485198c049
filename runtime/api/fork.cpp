#include "runtime/api/fork.h"

#include <pthread.h>

#include <mutex>
#include <set>
#include <utility>

#include "jit/engine/instruction_set.h"

namespace wavejit {
namespace {

// Fences read and a fork writes. If readers came first, busy threads could starve the fork.
constexpr pthread_rwlock_t kUnlocked = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
pthread_rwlock_t fence_lock = kUnlocked;
thread_local unsigned fences = 0;

std::mutex actions_mutex;  // Held only inside a fence.

std::set<const InChild*>& Actions() {
  static auto& actions = *new std::set<const InChild*>;
  return actions;
}

// The library forks too, from inside a fence, and must not wait for itself.
void PrepareFork() {
  if (fences != 0) pthread_rwlock_unlock(&fence_lock);
  pthread_rwlock_wrlock(&fence_lock);
}

void ResumeParent() {
  pthread_rwlock_unlock(&fence_lock);
  if (fences != 0) pthread_rwlock_rdlock(&fence_lock);
}

void StartChild() {
  fence_lock = kUnlocked;
  if (fences != 0) pthread_rwlock_rdlock(&fence_lock);
  for (const InChild* action : Actions()) action->Run();
}

[[gnu::constructor]] void WatchForks() {
  // A fork prepares in the reverse of this order. It must take the translator's lock second,
  // because a thread inside a fence may be waiting for it.
  jit::TranslationMutex();
  pthread_atfork(PrepareFork, ResumeParent, StartChild);
}

}  // namespace

ForkFence::ForkFence() {
  if (fences++ == 0) pthread_rwlock_rdlock(&fence_lock);
}

ForkFence::~ForkFence() {
  if (--fences == 0) pthread_rwlock_unlock(&fence_lock);
}

ForkAllowed::ForkAllowed() : suspended_(std::exchange(fences, 0)) {
  if (suspended_ != 0) pthread_rwlock_unlock(&fence_lock);
}

ForkAllowed::~ForkAllowed() {
  if (suspended_ != 0) pthread_rwlock_rdlock(&fence_lock);
  fences = suspended_;
}

InChild::InChild(std::function<void()> action) : action_(std::move(action)) {
  const ForkFence fence;
  const std::scoped_lock lock(actions_mutex);
  Actions().insert(this);
}

InChild::~InChild() {
  const ForkFence fence;
  const std::scoped_lock lock(actions_mutex);
  Actions().erase(this);
}

}  // namespace wavejit
