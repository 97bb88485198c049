#pragma once

#include <amdgpu_drm.h>
#include <map>
#include <mutex>

#include "runtime/device/device.h"

namespace wavejit::device {

// A render node's buffers, and their places in the GPU's address space. Each call is an ioctl, and
// gives an errno or 0. Thread-safe.
class BufferObjects {
 public:
  BufferObjects(Device& device, unsigned gpu)
      : device_(device), gpu_(gpu), memory_(device.gpus[gpu].memory) {}

  int Create(drm_amdgpu_gem_create& request);
  int Borrow(drm_amdgpu_gem_userptr& request);
  int Import(drm_prime_handle& request);
  int Export(drm_prime_handle& request);
  int Close(const drm_gem_close& request);
  int FindOffset(drm_amdgpu_gem_mmap& request);
  int ChangeMapping(const drm_amdgpu_gem_va& request);
  int AccessMetadata(drm_amdgpu_gem_metadata& request);
  int Describe(const drm_amdgpu_gem_op& request);

 private:
  struct Object {
    BufferStore::Shared buffer;
    std::map<uint64_t, uint64_t> ranges;  // The sizes that it was mapped with, by address.
  };

  // Calls `use` with the handle's object, under the lock.
  template <typename Use>
  int With(uint32_t handle, Use use);
  uint32_t Add(const BufferStore::Shared& buffer);
  int Map(const drm_amdgpu_gem_va& request, Object& object);

  Device& device_;
  unsigned gpu_;
  GpuMemory& memory_;
  std::mutex mutex_;
  std::map<uint32_t, Object> objects_;
  std::map<const Buffer*, uint32_t> handles_;
  uint32_t last_handle_ = 0;
};

}  // namespace wavejit::device
