#pragma once

#include <drm.h>
#include <chrono>
#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

namespace wavejit::device {

// A render node's binary and timeline sync objects. Work signals one only when it has ended, so no
// fence is ever pending. Calls give an errno or 0. Thread-safe.
class SyncObjects {
 public:
  using Clock = std::chrono::steady_clock;
  struct Point {
    uint32_t handle;
    uint64_t value;  // 0 for a binary object.
  };

  int Signal(std::span<const Point> points);
  // `flags` are DRM_SYNCOBJ_WAIT_FLAGS. `first` gets the index of one that is signalled.
  int Wait(std::span<const Point> points, uint32_t flags, Clock::time_point deadline,
           uint32_t& first);
  // After a fault, waits for the objects that exist now fail where they would block.
  void Abandon();

  // These are ioctls.
  int Create(drm_syncobj_create& request);
  int Destroy(const drm_syncobj_destroy& request);
  int Reset(const drm_syncobj_array& request);
  int SignalBinary(const drm_syncobj_array& request);
  int SignalTimelines(const drm_syncobj_timeline_array& request);
  int WaitBinary(drm_syncobj_wait& request);
  int WaitTimelines(drm_syncobj_timeline_wait& request);
  int Query(const drm_syncobj_timeline_array& request);
  int Transfer(const drm_syncobj_transfer& request);
  int Export(drm_syncobj_handle& request);
  int Import(const drm_syncobj_handle& request);

 private:
  struct State {
    std::optional<uint64_t> reached;
    Clock::time_point fails_at = Clock::time_point::max();
  };
  using States = std::vector<std::shared_ptr<State>>;

  // Under the lock. Empty if any handle is unknown.
  States Find(std::span<const Point> points) const;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<uint32_t, std::shared_ptr<State>> states_;
  uint32_t last_handle_ = 0;
};

}  // namespace wavejit::device
