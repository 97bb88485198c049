#include "runtime/device/drm/sync_objects.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <algorithm>
#include <bit>

#include "runtime/device/ledger.h"

namespace wavejit::device {
namespace {

using Point = SyncObjects::Point;

// Mesa learns of a fault from the submission, on another thread. A wait that fails after that gives
// VK_ERROR_DEVICE_LOST, and one that fails before it gives VK_ERROR_UNKNOWN.
constexpr std::chrono::milliseconds kTimeToLearnOfFault(250);

// The addresses are those of arrays. With no values, the objects are binary.
std::vector<Point> PointsAt(uint32_t count, uint64_t handles, uint64_t values = 0) {
  std::vector<Point> points(handles == 0 ? 0 : count);
  for (size_t i = 0; i < points.size(); ++i) {
    points[i] = {std::bit_cast<const uint32_t*>(handles)[i],
                 values == 0 ? 0 : std::bit_cast<const uint64_t*>(values)[i]};
  }
  return points;
}

SyncObjects::Clock::time_point Deadline(int64_t nanoseconds) {
  return SyncObjects::Clock::time_point(std::chrono::nanoseconds(nanoseconds));
}

int RefuseSharing() {
  Warn("sharing a semaphore or a fence is supported only as a sync file");
  return EINVAL;
}

}  // namespace

SyncObjects::States SyncObjects::Find(std::span<const Point> points) const {
  States states;
  for (const Point& point : points) {
    const auto found = states_.find(point.handle);
    if (found == states_.end()) return {};
    states.push_back(found->second);
  }
  return states;
}

int SyncObjects::Signal(std::span<const Point> points) {
  const std::scoped_lock lock(mutex_);
  const States states = Find(points);
  if (states.size() != points.size()) return ENOENT;
  for (size_t i = 0; i < states.size(); ++i)
    states[i]->reached = std::max(states[i]->reached.value_or(0), points[i].value);
  changed_.notify_all();
  return 0;
}

int SyncObjects::Wait(std::span<const Point> points, uint32_t flags, Clock::time_point deadline,
                      uint32_t& first) {
  std::unique_lock lock(mutex_);
  const States states = Find(points);
  if (states.size() != points.size()) return ENOENT;
  const size_t needed = (flags & DRM_SYNCOBJ_WAIT_FLAGS_WAIT_ALL) != 0 ? states.size() : 1;
  const bool awaits_submission =
      (flags & (DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT | DRM_SYNCOBJ_WAIT_FLAGS_WAIT_AVAILABLE)) !=
      0;
  for (;;) {
    size_t signalled = 0;
    Clock::time_point fails_at = Clock::time_point::max();
    for (size_t i = 0; i < states.size(); ++i) {
      if (states[i]->reached < points[i].value) {
        fails_at = std::min(fails_at, states[i]->fails_at);
      } else if (signalled++ == 0) {
        first = i;
      }
    }
    if (signalled < states.size() && !awaits_submission) return EINVAL;
    if (signalled >= needed || states.empty()) return 0;
    const Clock::time_point now = Clock::now();
    if (now >= fails_at) return ECANCELED;
    if (now >= deadline) return ETIME;
    changed_.wait_until(lock, std::min(deadline, fails_at));
  }
}

void SyncObjects::Abandon() {
  const std::scoped_lock lock(mutex_);
  for (const auto& [handle, state] : states_)
    state->fails_at = std::min(state->fails_at, Clock::now() + kTimeToLearnOfFault);
  changed_.notify_all();
}

int SyncObjects::Create(drm_syncobj_create& request) {
  auto state = std::make_shared<State>();
  if ((request.flags & DRM_SYNCOBJ_CREATE_SIGNALED) != 0) state->reached = 0;
  const std::scoped_lock lock(mutex_);
  states_[request.handle = ++last_handle_] = std::move(state);
  return 0;
}

int SyncObjects::Destroy(const drm_syncobj_destroy& request) {
  const std::scoped_lock lock(mutex_);
  return states_.erase(request.handle) == 0 ? EINVAL : 0;
}

int SyncObjects::Reset(const drm_syncobj_array& request) {
  const std::scoped_lock lock(mutex_);
  const States states = Find(PointsAt(request.count_handles, request.handles));
  for (const auto& state : states) state->reached.reset();
  return states.empty() ? ENOENT : 0;
}

int SyncObjects::SignalBinary(const drm_syncobj_array& request) {
  return Signal(PointsAt(request.count_handles, request.handles));
}

int SyncObjects::SignalTimelines(const drm_syncobj_timeline_array& request) {
  return Signal(PointsAt(request.count_handles, request.handles, request.points));
}

int SyncObjects::WaitBinary(drm_syncobj_wait& request) {
  return Wait(PointsAt(request.count_handles, request.handles), request.flags,
              Deadline(request.timeout_nsec), request.first_signaled);
}

int SyncObjects::WaitTimelines(drm_syncobj_timeline_wait& request) {
  return Wait(PointsAt(request.count_handles, request.handles, request.points), request.flags,
              Deadline(request.timeout_nsec), request.first_signaled);
}

int SyncObjects::Query(const drm_syncobj_timeline_array& request) {
  if (request.points == 0) return EFAULT;
  const std::scoped_lock lock(mutex_);
  const States states = Find(PointsAt(request.count_handles, request.handles));
  for (size_t i = 0; i < states.size(); ++i)
    std::bit_cast<uint64_t*>(request.points)[i] = states[i]->reached.value_or(0);
  return states.empty() ? ENOENT : 0;
}

int SyncObjects::Transfer(const drm_syncobj_transfer& request) {
  uint32_t first = 0;
  const int error = Wait({{{request.src_handle, request.src_point}}}, request.flags,
                         Clock::time_point::max(), first);
  return error != 0 ? error : Signal({{{request.dst_handle, request.dst_point}}});
}

// A descriptor that polls as ready passes for a sync file that has been signalled.
int SyncObjects::Export(drm_syncobj_handle& request) {
  if (request.flags != DRM_SYNCOBJ_HANDLE_TO_FD_FLAGS_EXPORT_SYNC_FILE) return RefuseSharing();
  uint32_t first = 0;
  if (const int error = Wait({{{request.handle, 0}}}, 0, {}, first)) return error;
  request.fd = eventfd(1, EFD_CLOEXEC);
  return request.fd < 0 ? errno : 0;
}

int SyncObjects::Import(const drm_syncobj_handle& request) {
  if (request.flags != DRM_SYNCOBJ_FD_TO_HANDLE_FLAGS_IMPORT_SYNC_FILE) return RefuseSharing();
  if (request.fd < 0) return EINVAL;
  pollfd file = {request.fd, POLLIN};
  if (poll(&file, 1, -1) < 0) return errno;
  return (file.revents & POLLIN) == 0 ? EINVAL : Signal({{{request.handle, 0}}});
}

}  // namespace wavejit::device
