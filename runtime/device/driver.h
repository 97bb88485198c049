#pragma once

#include <memory>
#include <mutex>
#include <set>
#include <string>

#include "runtime/device/command_processor.h"

namespace wavejit::device {

// The KFD, as one process sees it. Its threads may outlive `main`, so it is never destroyed.
// Thread-safe.
class Driver {
 public:
  // `folder` is that of `wavejit exec`.
  static absl::StatusOr<Driver*> Create(const std::string& folder);

  // For /dev/kfd and the render nodes alike.
  const DeviceMemory& memory() const { return *memory_; }
  // Gives an errno, or 0.
  int Ioctl(unsigned long request, void* argument);
  bool Await(const SignalWaits::Goal& goal, std::chrono::nanoseconds timeout) {
    return processor_.Await(goal, timeout);
  }
  void Yield(const void* caller) {
    if (runtime_code_.Holds(caller)) processor_.GiveWay();
  }

 private:
  Driver(const std::string& folder, Settings settings, const Model& model,
         std::unique_ptr<DeviceMemory> memory);

  // Nothing for an ioctl that is not supported.
  std::optional<int> KfdIoctl(unsigned number, void* argument);
  // Nothing for an id that no GPU has.
  std::optional<unsigned> IndexOf(uint32_t gpu_id) const;
  int GetApertures(kfd::GetApertures& request) const;
  int MapMemory(kfd::MapMemory& request, bool mapped);
  int AllocateMemory(kfd::AllocMemory& request, unsigned gpu);
  int FreeMemory(uint64_t handle);
  int CreateEvent(kfd::CreateEvent& request);
  int CreateQueue(kfd::CreateQueue& request);
  int UpdateQueue(const kfd::UpdateQueue& request);
  int DestroyQueue(uint32_t id);

  const Settings settings_;
  const Model& model_;
  const std::unique_ptr<DeviceMemory> memory_;
  const RuntimeCode runtime_code_;
  Ledger ledger_;
  Events events_;
  Launcher launcher_;
  CommandProcessor processor_;

  std::mutex mutex_;
  std::set<uint32_t> queue_ids_;  // Each is also its queue's place among the doorbells.
  uint64_t mailbox_handle_ = 0;
};

}  // namespace wavejit::device
