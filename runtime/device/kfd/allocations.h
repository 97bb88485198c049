#pragma once

#include <map>
#include <mutex>

#include "runtime/device/device.h"
#include "runtime/device/kfd/abi.h"

namespace wavejit::device {

// The KFD's handles for buffers. Thread-safe. The functions for ioctls give an errno, or 0.
class Allocations {
 public:
  explicit Allocations(Device& device) : device_(device), buffers_(*device.buffers) {}

  int Allocate(kfd_ioctl_alloc_memory_of_gpu_args& request);
  int Free(uint64_t handle);
  // The request to unmap has the same form.
  int SetMapped(kfd_ioctl_map_memory_to_gpu_args& request, bool mapped);
  int Export(kfd::ExportDmaBuf& request);
  int Describe(kfd_ioctl_get_dmabuf_info_args& request);
  int Import(kfd_ioctl_import_dmabuf_args& request);
  int Export(kfd::ExportIpcHandle& request);
  int Import(kfd::ImportIpcHandle& request);

  // Null if there is no such handle.
  BufferStore::Shared Find(uint64_t handle);

 private:
  struct Allocation {
    BufferStore::Shared buffer;
    uint64_t address;  // 0 for one that only a render node maps.
    bool writable;
    uint32_t mapped_on = 0;  // A bit for each GPU.
  };

  uint64_t Add(Allocation allocation);

  Device& device_;
  BufferStore& buffers_;
  std::mutex mutex_;
  std::map<uint64_t, Allocation> allocations_;
  uint32_t last_handle_ = 0;
};

}  // namespace wavejit::device
