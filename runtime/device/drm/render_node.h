#pragma once

#include "runtime/device/drm/buffer_objects.h"
#include "runtime/device/drm/contexts.h"
#include "runtime/device/drm/sync_objects.h"

namespace wavejit::device {

// One GPU's /dev/dri/renderD*, as one process sees it. Thread-safe.
class RenderNode {
 public:
  RenderNode(Device& device, unsigned gpu)
      : device_(device), gpu_(gpu), objects_(device, gpu), contexts_(device, gpu, syncs_) {}

  // Gives an errno, or 0. The argument must have room for the header's struct.
  int Ioctl(unsigned long request, void* bytes);

 private:
  Device& device_;
  unsigned gpu_;
  BufferObjects objects_;
  SyncObjects syncs_;
  Contexts contexts_;
};

}  // namespace wavejit::device
