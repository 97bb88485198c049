#include "runtime/api/device.h"

#include <utility>

#include "lib/loader/elf_target.h"
#include "runtime/api/boundary.h"

namespace wavejit {

void RunningMutex::lock() {
  if (mutex_.try_lock()) return;
  const ForkAllowed waiting;
  mutex_.lock();
}

absl::Status AddressRange::Reserve(uint64_t size) {
  WAVEJIT_ASSIGN_OR_RETURN(start_, device_->plan.Reserve(size));
  return absl::OkStatus();
}

absl::Status AddressRange::Map(const Mapping& mapping, std::string name) {
  if (mapping.size == 0) return absl::OkStatus();
  mapped_.push_back(mapping.address);
  return device_->memory.Map(mapping, std::move(name));
}

void AddressRange::Release() {
  if (start_ == 0) return;
  const ForkFence fence;
  const std::scoped_lock lock(device_->running);
  for (const uint64_t address : std::exchange(mapped_, {})) device_->memory.Unmap(address);
  device_->plan.Release(std::exchange(start_, 0));
}

}  // namespace wavejit

wavejit_status wavejit_device_create(const char* target, wavejit_device** device) {
  return wavejit::GuardNew(device, [&]() -> wavejit::New<wavejit_device> {
    WAVEJIT_REQUIRE(target);
    WAVEJIT_ASSIGN_OR_RETURN(const wavejit::Target* found, wavejit::FindTargetToRun(target));
    return std::make_unique<wavejit_device>(std::make_shared<wavejit::DeviceState>(*found));
  });
}

void wavejit_device_destroy(wavejit_device* device) { delete device; }
