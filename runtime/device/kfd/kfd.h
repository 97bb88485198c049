#pragma once

#include <mutex>
#include <set>

#include "runtime/device/kfd/allocations.h"
#include "runtime/device/kfd/events.h"
#include "runtime/device/kfd/svm.h"

namespace wavejit::device {

// /dev/kfd, as one process sees it. Thread-safe.
class Kfd {
 public:
  explicit Kfd(Device& device) : device_(device), allocations_(device), svm_(device) {}

  // Gives an errno, or 0. The argument must have room for the header's struct.
  int Ioctl(unsigned long request, void* argument);
  Svm& svm() { return svm_; }

 private:
  // Nothing for an ioctl that is not supported.
  std::optional<int> Perform(unsigned number, void* argument);
  int GetApertures(kfd_ioctl_get_process_apertures_new_args& request) const;
  int FreeMemory(uint64_t handle);
  int CreateEvent(kfd_ioctl_create_event_args& request);
  int CreateQueue(kfd_ioctl_create_queue_args& request);
  int UpdateQueue(const kfd_ioctl_update_queue_args& request);
  int GiveWaveSync(kfd_ioctl_alloc_queue_gws_args& request);
  int DestroyQueue(uint32_t id);

  Device& device_;
  Allocations allocations_;
  Svm svm_;
  Events events_;

  std::mutex mutex_;
  std::set<uint32_t> queue_ids_;  // Each is also its queue's place among the doorbells.
  uint64_t mailbox_handle_ = 0;
};

}  // namespace wavejit::device
