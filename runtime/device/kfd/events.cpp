#include "runtime/device/kfd/events.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cerrno>
#include <chrono>
#include <list>

#include "absl/time/time.h"
#include "runtime/device/model.h"

namespace wavejit::device {
namespace {

constexpr uint32_t kSignalEvents = KFD_SIGNAL_EVENT_LIMIT;
constexpr uint32_t kFirstOtherId = 1 << 30;
constexpr uint64_t kEmpty = UINT64_MAX;
constexpr uint32_t kForever = UINT32_MAX;

using Clock = std::chrono::steady_clock;

// ROCr 6.4's event thread forgets the age of the last event in its list, and passes 1 each time.
// Linux answers at once, so the thread spins. A thread that repeats a question gets that answer
// only after this long. No wake-up is lost, since any event that has fired anew ends the delay.
constexpr std::chrono::milliseconds kOldNewsDelay{20};

// Gives an errno, or 0.
int Sleep(sem_t& woken, Clock::time_point deadline) {
  if (deadline == Clock::time_point::max()) return sem_wait(&woken) == 0 ? 0 : errno;
  const timespec end = absl::ToTimespec(absl::FromChrono(deadline.time_since_epoch()));
  return sem_clockwait(&woken, CLOCK_MONOTONIC, &end) == 0 ? 0 : errno;
}

}  // namespace

void Events::UseMailboxes(std::span<uint8_t> page) {
  const std::scoped_lock lock(mutex_);
  mailboxes_ = {reinterpret_cast<uint64_t*>(page.data()),
                std::min<size_t>(page.size() / sizeof(uint64_t), kSignalEvents)};
  std::ranges::fill(mailboxes_, kEmpty);
}

int Events::Create(kfd_ioctl_create_event_args& request) {
  const std::scoped_lock lock(mutex_);
  if (request.event_type == KFD_IOC_EVENT_SIGNAL ||
      request.event_type == KFD_IOC_EVENT_DEBUG_EVENT) {
    while (events_.contains(lowest_free_)) ++lowest_free_;
    if (lowest_free_ >= kSignalEvents) return ENOSPC;
    request.event_id = request.event_slot_index = lowest_free_;
    request.event_page_offset =
        kEmpty;  // Runtimes only test it against 0, having brought their own page.
    EmptyMailbox(request.event_id);
  } else {
    request.event_id = kFirstOtherId + other_events_++;
  }
  request.event_trigger_data = request.event_id;
  events_[request.event_id] = std::make_shared<Event>(request.event_type, request.auto_reset != 0);
  return 0;
}

int Events::Destroy(uint32_t id) {
  const std::scoped_lock lock(mutex_);
  const auto entry = events_.extract(id);
  if (!entry) return EINVAL;
  lowest_free_ = std::min(lowest_free_, id);
  entry.mapped()->destroyed = true;
  Fire(*entry.mapped());
  return 0;
}

void Events::Fire(Event& event) {
  event.signaled = !event.auto_reset || event.waiters.empty();
  ++event.age;
  for (sem_t* waiter : event.waiters) sem_post(waiter);
}

int Events::Set(uint32_t id) {
  const std::scoped_lock lock(mutex_);
  const auto found = events_.find(id);
  if (id >= kSignalEvents || found == events_.end()) return EINVAL;
  Fire(*found->second);
  return 0;
}

int Events::Reset(uint32_t id) {
  const std::scoped_lock lock(mutex_);
  const auto found = events_.find(id);
  if (id >= kSignalEvents || found == events_.end()) return EINVAL;
  found->second->signaled = false;
  return 0;
}

// One event of a wait.
class Events::Watch {
 public:
  Watch(std::shared_ptr<Event> event, kfd::EventPayload& payload, sem_t& woken)
      : event_(std::move(event)), payload_(payload), woken_(woken) {
    if (!event_->signaled) unset_age_ = HasAges() ? payload.last_age : event_->age;
    const bool is_known = !event_->signaled && event_->told == std::this_thread::get_id();
    known_age_ = is_known ? event_->told_age : 0;
    event_->signaled = event_->signaled && !event_->auto_reset;
    event_->waiters.push_back(&woken);
  }
  Watch(const Watch&) = delete;
  ~Watch() { std::erase(event_->waiters, &woken_); }

  bool IsBroken() const { return event_->destroyed; }
  bool IsSet() const { return event_->age != unset_age_; }
  // Whether it is set, and the thread has not been told so before.
  bool IsNews() const { return IsSet() && event_->age != known_age_; }

  void Tell() const {
    if (!IsSet()) return;
    if (event_->type != KFD_IOC_EVENT_SIGNAL) {
      payload_ = event_->payload;
    } else if (HasAges()) {
      payload_.last_age = event_->told_age = event_->age;
      event_->told = std::this_thread::get_id();
    }
  }

  // The next wait must find what this one took.
  void GiveBack() const { event_->signaled |= IsNews(); }

 private:
  bool HasAges() const { return event_->type == KFD_IOC_EVENT_SIGNAL && payload_.last_age != 0; }

  std::shared_ptr<Event> event_;
  kfd::EventPayload& payload_;
  sem_t& woken_;
  uint64_t unset_age_ = 0;  // No event has age 0.
  uint64_t known_age_ = 0;
};

int Events::Wait(kfd_ioctl_wait_events_args& request) {
  request.wait_result = KFD_IOC_WAIT_RESULT_FAIL;
  if (request.events_ptr == 0 && request.num_events != 0) return EFAULT;
  const std::span data(std::bit_cast<kfd::EventData*>(request.events_ptr), request.num_events);
  std::unique_lock lock(mutex_);
  if (!std::ranges::all_of(data, [&](const auto& each) { return events_.contains(each.id); })) {
    return EINVAL;
  }
  sem_t woken;  // A condition variable would sleep through signals.
  sem_init(&woken, 0, 0);
  std::list<Watch> watches;
  for (kfd::EventData& each : data) watches.emplace_back(events_[each.id], each.payload, woken);
  const auto is_over = [&](bool (Watch::*test)() const) {
    return request.wait_for_all != 0 ? std::ranges::all_of(watches, test)
                                     : std::ranges::any_of(watches, test);
  };
  const auto is_broken = [&] { return std::ranges::any_of(watches, &Watch::IsBroken); };

  const Clock::time_point start = Clock::now();
  const Clock::time_point deadline = request.timeout == kForever
                                         ? Clock::time_point::max()
                                         : start + std::chrono::milliseconds(request.timeout);
  int error = 0;
  while (error == 0 && !is_broken() && !is_over(&Watch::IsNews)) {
    const Clock::time_point end =
        is_over(&Watch::IsSet) ? std::min(deadline, start + kOldNewsDelay) : deadline;
    lock.unlock();
    error = Sleep(woken, end);
    lock.lock();
  }
  if (is_broken()) return EIO;
  if (is_over(&Watch::IsSet)) {
    request.wait_result = KFD_IOC_WAIT_RESULT_COMPLETE;
    std::ranges::for_each(watches, &Watch::Tell);
  } else if (error == EINTR) {
    std::ranges::for_each(watches, &Watch::GiveBack);
    // The caller tries again with the same arguments.
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    if (request.timeout != kForever) request.timeout = std::max<int64_t>(left.count(), 0);
    return EINTR;
  } else {
    request.wait_result = KFD_IOC_WAIT_RESULT_TIMEOUT;
  }
  return 0;
}

bool Events::EmptyMailbox(uint32_t id) {
  if (id >= mailboxes_.size()) return false;
  const std::atomic_ref mailbox(mailboxes_[id]);
  return mailbox.load() != kEmpty && mailbox.exchange(kEmpty) != kEmpty;
}

void Events::Interrupt(uint32_t hint) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = events_.find(hint); found != events_.end() && EmptyMailbox(hint)) {
    Fire(*found->second);
    return;
  }
  for (const auto& [id, event] : events_) {
    if (EmptyMailbox(id)) Fire(*event);
  }
}

bool Events::MemoryFault(unsigned gpu, uint64_t address, bool is_read_only) {
  const kfd_memory_exception_failure failure = {.NotPresent = is_read_only ? 0U : 1U,
                                                .ReadOnly = is_read_only ? 1U : 0U};
  return Raise(KFD_IOC_EVENT_MEMORY, {.memory = {failure, address & -uint64_t{4096}, GpuId(gpu)}});
}

void Events::Hang(unsigned gpu) {
  Raise(KFD_IOC_EVENT_HW_EXCEPTION, {.hardware = {.gpu_id = GpuId(gpu)}});
}

bool Events::Raise(uint32_t type, const kfd::EventPayload& payload) {
  const std::scoped_lock lock(mutex_);
  bool heard = false;
  for (const auto& [id, event] : events_) {
    if (event->type != type) continue;
    event->payload = payload;
    Fire(*event);
    heard = true;
  }
  return heard;
}

}  // namespace wavejit::device
