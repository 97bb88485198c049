#pragma once

#include <amdgpu_drm.h>
#include <map>
#include <mutex>
#include <set>

#include "runtime/device/device.h"

namespace wavejit::device {

// One GPU's /dev/dri/renderD*, as one process sees it. Thread-safe.
class RenderNode {
 public:
  RenderNode(Device& device, unsigned gpu) : device_(device), gpu_(gpu) {}

  // Gives an errno, or 0. The argument must have room for the header's struct.
  int Ioctl(unsigned long request, void* argument);

 private:
  struct Object {
    BufferStore::Shared buffer;
    std::set<uint64_t> addresses;  // Where the GPU has it.
  };

  // Calls `use` with the handle's object, under the lock.
  template <typename Use>
  int With(uint32_t handle, Use use);
  int Import(drm_prime_handle& request);
  int Close(uint32_t handle);
  int ChangeMapping(const drm_amdgpu_gem_va& request, Object& object);

  Device& device_;
  unsigned gpu_;
  std::mutex mutex_;
  std::map<uint32_t, Object> objects_;
  std::map<const Buffer*, uint32_t> handles_;
  uint32_t last_handle_ = 0;
};

}  // namespace wavejit::device
