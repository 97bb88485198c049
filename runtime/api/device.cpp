#include "runtime/api/device.h"

#include <utility>

#include "lib/loader/elf_target.h"
#include "runtime/api/boundary.h"
#include "runtime/device/model.h"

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
  absl::Status status = device_->memory.Map(mapping, std::move(name));
  if (!status.ok()) mapped_.pop_back();  // What lies there is another's.
  return status;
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

wavejit_status wavejit_device_get_properties(const wavejit_device* device,
                                             wavejit_device_properties* properties) {
  return wavejit::Guard([&] {
    WAVEJIT_REQUIRE(device);
    WAVEJIT_REQUIRE(properties);
    WAVEJIT_RETURN_IF_ERROR(wavejit::CheckStructSize(properties->struct_size));
    const wavejit::Target& target = device->shared->target;
    const wavejit::device::Model& model = wavejit::device::NearestModel(target);
    wavejit::WriteSized({.target = target.name.c_str(),
                         .model = model.name.c_str(),
                         .wave_size = target.wave_size,
                         .max_block_size = wavejit::kMaxWorkgroupSize,
                         .lds_bytes = target.lds_bytes,
                         .compute_units = model.compute_units,
                         .waves_per_unit = model.simds_per_unit * model.waves_per_simd,
                         .clock_mhz = model.clock_mhz,
                         .memory_clock_mhz = model.memory_mhz,
                         .memory_bus_bits = model.memory_bus_bits,
                         .memory_bytes = model.memory_bytes(),
                         .l2_bytes = uint64_t{model.l2_kib} << 10},
                        *properties);
    return absl::OkStatus();
  });
}

void wavejit_device_destroy(wavejit_device* device) { delete device; }
