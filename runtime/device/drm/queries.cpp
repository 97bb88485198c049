#include "runtime/device/drm/queries.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "absl/strings/str_format.h"

namespace wavejit::device {
namespace {

drm_amdgpu_info_device Describe(const Model& model) {
  drm_amdgpu_info_device info = {.device_id = model.device_id,
                                 .pci_rev = model.revision,
                                 .family = model.family,
                                 .num_shader_engines = model.shader_engines / model.dies,
                                 .num_shader_arrays_per_engine = model.arrays_per_engine,
                                 .gpu_counter_freq = 100'000,
                                 .max_engine_clock = uint64_t{1000} * model.clock_mhz,
                                 .max_memory_clock = uint64_t{1000} * model.memory_mhz,
                                 .cu_active_number = model.compute_units,
                                 .ids_flags = model.is_integrated ? AMDGPU_IDS_FLAGS_FUSION : 0U,
                                 .virtual_address_offset = 0x200000,
                                 .virtual_address_max = kAddressEnd,
                                 .virtual_address_alignment = kPageBytes,
                                 .pte_fragment_size = 2 << 20,
                                 .gart_page_size = kPageBytes,
                                 .vram_bit_width = model.memory_bus_bits};
  for (unsigned engine = 0; engine < info.num_shader_engines; ++engine) {
    for (unsigned array = 0; array < model.arrays_per_engine; ++array) {
      info.cu_bitmap[engine % 4][array + engine / 4 * model.arrays_per_engine] =
          (1U << model.units_per_array()) - 1;
    }
  }
  return info;
}

}  // namespace

int AnswerQuery(Device& device, unsigned /*gpu*/, const drm_amdgpu_info& query) {
  auto* result = std::bit_cast<void*>(query.return_pointer);
  if (result == nullptr) return EFAULT;
  const auto give = [&](const auto& value) {
    std::memset(result, 0, query.return_size);
    std::memcpy(result, &value, std::min<size_t>(query.return_size, sizeof value));
    return 0;
  };
  switch (query.query) {
    case AMDGPU_INFO_ACCEL_WORKING:
      return give(1);
    case AMDGPU_INFO_HW_IP_COUNT:   // Work comes only through the KFD's queues.
    case AMDGPU_INFO_READ_MMR_REG:  // Only the layout of images depends on them.
      return give(0);
    case AMDGPU_INFO_DEV_INFO:
      return give(Describe(device.model));
    case AMDGPU_INFO_VBIOS:
      if (query.vbios_info.type == AMDGPU_INFO_VBIOS_INFO)
        return give(drm_amdgpu_info_vbios{.name = "wavejit"});
      [[fallthrough]];
    default:
      Warn(absl::StrFormat("the AMDGPU_INFO query %#04x is not supported", query.query));
      return EINVAL;
  }
}

}  // namespace wavejit::device
