#include "runtime/device/drm/queries.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "absl/strings/str_format.h"
#include "runtime/device/drm/contexts.h"
#include "runtime/device/host_memory.h"

namespace wavejit::device {
namespace {

// Mesa puts everything in the high range. Hardware's has addresses that pointers sign-extend and
// descriptors do not. This one has neither kind, and Linux gives ROCm no host addresses there.
constexpr uint64_t kHighStart = 0x4000'0000'0000;
constexpr uint64_t kHighEnd = 0x5000'0000'0000;
// Queries that older headers lack.
constexpr uint32_t kMostIndirectBuffers = 0x22;
constexpr uint32_t kLastFault = 0x23;

constexpr uint32_t kRenderBackends = 8;  // Mesa needs some.

// In place of drm_amdgpu_info_hw_ip, whose last field is padding in older headers.
struct EngineInfo {
  uint32_t major, minor;
  uint64_t flags;
  uint32_t start_alignment, size_alignment, rings, version;
};

// Older headers end drm_amdgpu_info_device before the caches, whose sizes are in KiB.
struct DeviceInfo {
  std::array<uint8_t, offsetof(drm_amdgpu_info_device, tcc_disabled_mask) + 8> start;
  uint64_t least_engine_clock, least_memory_clock;
  uint32_t vector_cache, scalar_caches_per_pair, scalar_cache, instruction_cache, l1, l2;
};

EngineInfo DescribeEngine(const Model& model, uint32_t type) {
  if (RingCount(model, type) == 0) return {};
  const auto [major, minor, revision] = model.blocks.at("gc");
  return {major,
          minor,
          0,
          32,
          32,
          (1U << RingCount(model, type)) - 1,
          major << 16 | minor << 8 | revision};
}

drm_amdgpu_heap_info DescribeHeap(Device& device, unsigned gpu, bool is_vram) {
  const uint64_t size = is_vram ? device.model.memory_bytes() : HostMemoryBytes();
  return {size, size, size - std::min(size, device.buffers->FreeBytes(gpu, is_vram)), size};
}

DeviceInfo Describe(const Model& model) {
  drm_amdgpu_info_device info = {.device_id = model.device_id,
                                 .external_rev = model.external_revision,
                                 .pci_rev = model.revision,
                                 .family = model.family,
                                 .num_shader_engines = model.shader_engines / model.dies,
                                 .num_shader_arrays_per_engine = model.arrays_per_engine,
                                 .gpu_counter_freq = 100'000,
                                 .max_engine_clock = uint64_t{1000} * model.clock_mhz,
                                 .max_memory_clock = uint64_t{1000} * model.memory_mhz,
                                 .cu_active_number = model.compute_units,
                                 .enabled_rb_pipes_mask = (1U << kRenderBackends) - 1,
                                 .num_rb_pipes = kRenderBackends,
                                 .ids_flags = model.is_integrated ? AMDGPU_IDS_FLAGS_FUSION : 0U,
                                 .virtual_address_offset = 0x200000,
                                 .virtual_address_max = kHighStart,
                                 .virtual_address_alignment = kPageBytes,
                                 .pte_fragment_size = 2 << 20,
                                 .gart_page_size = kPageBytes,
                                 .vram_bit_width = model.memory_bus_bits,
                                 .wave_front_size = model.target->wave_size,
                                 .num_cu_per_sh = model.units_per_array(),
                                 .num_tcc_blocks = model.memory_bus_bits / 16,
                                 .high_va_offset = kHighStart,
                                 .high_va_max = kHighEnd};
  for (unsigned engine = 0; engine < info.num_shader_engines; ++engine) {
    for (unsigned array = 0; array < model.arrays_per_engine; ++array) {
      info.cu_bitmap[engine % 4][array + engine / 4 * model.arrays_per_engine] =
          (1U << model.units_per_array()) - 1;
    }
  }
  DeviceInfo whole = {.l2 = model.l2_kib};
  std::memcpy(whole.start.data(), &info, whole.start.size());
  return whole;
}

}  // namespace

int AnswerQuery(Device& device, unsigned gpu, const drm_amdgpu_info& query) {
  auto* result = std::bit_cast<void*>(query.return_pointer);
  if (result == nullptr) return EFAULT;
  const auto give = [&](const auto& value) {
    std::memset(result, 0, query.return_size);
    std::memcpy(result, &value, std::min<size_t>(query.return_size, sizeof value));
    return 0;
  };
  const auto heap = [&](bool is_vram) { return DescribeHeap(device, gpu, is_vram); };
  switch (query.query) {
    case AMDGPU_INFO_ACCEL_WORKING:
      return give(1);
    case AMDGPU_INFO_HW_IP_COUNT:
      return give(RingCount(device.model, query.query_hw_ip.type) == 0 ? 0 : 1);
    case AMDGPU_INFO_HW_IP_INFO:
      return give(DescribeEngine(device.model, query.query_hw_ip.type));
    case AMDGPU_INFO_MEMORY:
      return give(drm_amdgpu_memory_info{heap(true), heap(true), heap(false)});
    case AMDGPU_INFO_VRAM_GTT:
      return give(drm_amdgpu_info_vram_gtt{heap(true).total_heap_size, heap(true).total_heap_size,
                                           heap(false).total_heap_size});
    case AMDGPU_INFO_VRAM_USAGE:
    case AMDGPU_INFO_VIS_VRAM_USAGE:
    case AMDGPU_INFO_GTT_USAGE:
      return give(heap(query.query != AMDGPU_INFO_GTT_USAGE).heap_usage);
    case AMDGPU_INFO_TIMESTAMP:
      return give(GpuTicks());
    // Clients ask these of every GPU, and need no answer.
    case AMDGPU_INFO_SENSOR:
    case AMDGPU_INFO_VIDEO_CAPS:
    case kMostIndirectBuffers:
      return EINVAL;
    case kLastFault:                // wavejit reports it itself.
    case AMDGPU_INFO_FW_VERSION:    // With none, Mesa uses no packets that came later.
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
