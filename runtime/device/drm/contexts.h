#pragma once

#include <amdgpu_drm.h>
#include <map>
#include <memory>
#include <mutex>

#include "runtime/device/device.h"
#include "runtime/device/drm/sync_objects.h"

namespace wavejit::device {

// `type` is an AMDGPU_HW_IP.
unsigned RingCount(const Model& model, uint32_t type);

// A render node's contexts, and the commands that they submit. Those run inside the call, on its
// thread, so that a fault is its error. Calls give an errno or 0. Thread-safe.
class Contexts {
 public:
  Contexts(Device& device, unsigned gpu, SyncObjects& syncs)
      : device_(device), gpu_(gpu), syncs_(syncs) {}

  int Manage(drm_amdgpu_ctx& request);
  int Submit(drm_amdgpu_cs& request);

 private:
  class CommandRing;
  struct Context {
    std::map<std::pair<uint32_t, uint32_t>, std::shared_ptr<CommandRing>> rings;  // Type, index.
    bool is_lost = false;
  };

  int Run(uint32_t context, const drm_amdgpu_cs_chunk_ib& commands);
  // As a reset of the GPU would.
  void LoseAll();

  Device& device_;
  unsigned gpu_;
  SyncObjects& syncs_;
  std::mutex mutex_;
  std::map<uint32_t, Context> contexts_;
  uint32_t last_context_ = 0;
  std::atomic<uint64_t> last_submission_ = 0;
};

}  // namespace wavejit::device
