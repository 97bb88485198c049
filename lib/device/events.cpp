#include "lib/device/events.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>

namespace wavejit::device {
namespace {

constexpr uint32_t kSignalEvents = 4096;
constexpr uint32_t kFirstOtherId = 1 << 30;
constexpr uint64_t kEmpty = UINT64_MAX;
constexpr uint32_t kForever = UINT32_MAX;

}  // namespace

void Events::UseMailboxes(std::span<uint8_t> page) {
  const std::scoped_lock lock(mutex_);
  mailboxes_ = {reinterpret_cast<uint64_t*>(page.data()),
                std::min<size_t>(page.size() / sizeof(uint64_t), kSignalEvents)};
  std::ranges::fill(mailboxes_, kEmpty);
}

int Events::Create(kfd::CreateEvent& request) {
  const std::scoped_lock lock(mutex_);
  if (request.type == kfd::kSignal || request.type == kfd::kDebug) {
    while (events_.contains(lowest_free_)) ++lowest_free_;
    if (lowest_free_ >= kSignalEvents) return ENOSPC;
    request.id = request.slot = lowest_free_;
    request.page = kEmpty;  // Runtimes only test it against 0, having brought their own page.
    EmptyMailbox(request.id);
  } else {
    request.id = kFirstOtherId + other_events_++;
  }
  request.trigger_data = request.id;
  events_[request.id] = std::make_shared<Event>(request.type, request.auto_reset != 0);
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
  for (std::condition_variable* waiter : event.waiters) waiter->notify_one();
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

int Events::Wait(kfd::WaitEvents& request) {
  struct Watch {
    std::shared_ptr<Event> event;
    uint64_t unset_age;  // No event has age 0.

    bool IsSet() const { return event->age != unset_age; }
  };
  request.result = kfd::kFailed;
  if (request.events == nullptr && request.count != 0) return EFAULT;
  const std::span data(request.events, request.count);
  std::unique_lock lock(mutex_);
  std::vector<Watch> watches;
  for (const kfd::EventData& each : data) {
    const auto found = events_.find(each.id);
    if (found == events_.end()) return EINVAL;
    watches.push_back({found->second, 0});
  }
  std::condition_variable woken;
  for (size_t i = 0; i < data.size(); ++i) {
    Event& event = *watches[i].event;
    const bool by_age = event.type == kfd::kSignal && data[i].payload.last_age != 0;
    if (!event.signaled) watches[i].unset_age = by_age ? data[i].payload.last_age : event.age;
    event.signaled = event.signaled && !event.auto_reset;
    event.waiters.push_back(&woken);
  }
  const auto is_broken = [&] {
    return std::ranges::any_of(watches, [](const Watch& watch) { return watch.event->destroyed; });
  };
  const auto is_over = [&] {
    return is_broken() || (request.for_all != 0 ? std::ranges::all_of(watches, &Watch::IsSet)
                                                : std::ranges::any_of(watches, &Watch::IsSet));
  };
  if (request.timeout_ms == kForever) {
    woken.wait(lock, is_over);
  } else {
    woken.wait_for(lock, std::chrono::milliseconds(request.timeout_ms), is_over);
  }
  for (const Watch& watch : watches) std::erase(watch.event->waiters, &woken);
  if (is_broken()) return EIO;
  request.result = is_over() ? kfd::kComplete : kfd::kTimeout;
  for (size_t i = 0; request.result == kfd::kComplete && i < data.size(); ++i) {
    const Event& event = *watches[i].event;
    if (!watches[i].IsSet()) continue;
    if (event.type != kfd::kSignal) {
      data[i].payload = event.payload;
    } else if (data[i].payload.last_age != 0) {
      data[i].payload.last_age = event.age;
    }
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

bool Events::Raise(kfd::EventType type, const kfd::EventPayload& payload) {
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
