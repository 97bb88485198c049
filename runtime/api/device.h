#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "lib/isa/target.h"
#include "lib/machine/address_space.h"
#include "runtime/api/address_plan.h"
#include "runtime/api/fork.h"
#include "runtime/exec/executor.h"
#include "wavejit/wavejit.h"

namespace wavejit {

// A thread may wait for this without end, so a fork does not wait with it.
class RunningMutex {
 public:
  // NOLINTBEGIN(readability-identifier-naming): std::scoped_lock calls these.
  void lock();
  void unlock() { mutex_.unlock(); }
  // NOLINTEND(readability-identifier-naming)

 private:
  std::recursive_mutex mutex_;
};

// What a device's handles share. It lives as long as any of them.
struct DeviceState {
  explicit DeviceState(const Target& device_target) : target(device_target) {}

  const Target& target;
  AddressPlan plan;
  AddressSpace memory;
  Executor executor{memory};
  std::atomic<uint64_t> allocated_bytes = 0;
  // Held while waves run and while memory is unmapped. A launch unmaps its own arguments.
  RunningMutex running;
  // A launch that another thread was running holds these for good in a child.
  InChild unlock{[this] {
    std::construct_at(&running);
    memory.UnlockAfterFork();
  }};
};

// GPU addresses of a device, and what is mapped at them, until this is destroyed.
class AddressRange {
 public:
  explicit AddressRange(std::shared_ptr<DeviceState> device) : device_(std::move(device)) {}
  AddressRange(const AddressRange&) = delete;
  AddressRange& operator=(const AddressRange&) = delete;
  ~AddressRange() { Release(); }

  absl::Status Reserve(uint64_t size);
  // The mapping lies inside the reserved range, or at its host address.
  absl::Status Map(const Mapping& mapping, std::string name);
  // Waits for a running launch.
  void Release();

  DeviceState& device() const { return *device_; }
  uint64_t start() const { return start_; }

 private:
  std::shared_ptr<DeviceState> device_;
  uint64_t start_ = 0;
  std::vector<uint64_t> mapped_;
};

}  // namespace wavejit

struct wavejit_device {
  std::shared_ptr<wavejit::DeviceState> shared;
};
