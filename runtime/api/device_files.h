#pragma once

#include <sys/stat.h>
#include <deque>
#include <optional>

#include "runtime/device/drm/render_node.h"
#include "runtime/device/kfd/kfd.h"

namespace wavejit {

// A process's descriptors for the GPUs. Each is one for the file of GPU memory, and a render node's
// position in that file says whose it is. It is never destroyed. Thread-safe.
class DeviceFiles {
 public:
  explicit DeviceFiles(device::Device& gpus);

  // `path` is /dev/kfd or a render node. Gives -1 and sets errno if it fails.
  int Open(std::string_view path, int flags);
  // Gives an errno or 0, or nothing for a descriptor that is not ours.
  std::optional<int> Ioctl(int descriptor, unsigned long request, void* argument);
  // Makes a render node a character device, and gives a dma-buf its buffer's size. False for
  // others.
  bool Describe(int descriptor, struct stat& status) const;
  // Sends an mmap to the file and the place where its buffer lies.
  void* Map(void* address, size_t size, int protection, int flags, int descriptor,
            uint64_t offset) const;

  device::Device& device;
  device::Kfd kfd;

 private:
  bool IsOurs(int descriptor) const;
  std::optional<unsigned> RenderNodeOf(int descriptor) const;

  std::deque<device::RenderNode> render_nodes_;
  std::atomic<bool> has_met_radv_ = false;
};

}  // namespace wavejit
