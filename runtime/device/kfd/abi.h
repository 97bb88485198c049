// The KFD's interface: Linux's header, and what is newer than distributions' copies of it.

#pragma once

#include <linux/kfd_ioctl.h>
#include <array>
#include <cstdint>

namespace wavejit::device::kfd {

inline constexpr uint32_t kMinorVersion = 15;

enum NewerIoctl : uint8_t {
  kAvailableMemory = 0x23,
  kExportDmaBuf = 0x24,
  kRuntimeEnable = 0x25,
  kDebugTrap = 0x26,
  kImportIpcHandle = 0x80,  // These two are only in AMD's own kernels.
  kExportIpcHandle = 0x81,
};

struct AvailableMemory {
  uint64_t bytes;
  uint32_t gpu_id;
};

struct ExportDmaBuf {
  uint64_t handle;
  uint32_t flags, descriptor;
};

struct ImportIpcHandle {
  uint64_t handle, address, mmap_offset;
  std::array<uint32_t, 4> name;
  uint32_t gpu_id, flags;
};

struct ExportIpcHandle {
  uint64_t handle;
  std::array<uint32_t, 4> name;
  uint32_t gpu_id, flags;
};

// kfd_event_data, with the age of a signal event.
union EventPayload {
  kfd_hsa_memory_exception_data memory;
  kfd_hsa_hw_exception_data hardware;
  uint64_t last_age;
};

struct EventData {
  EventPayload payload;
  uint64_t extension;
  uint32_t id, pad;
};
static_assert(sizeof(EventData) == sizeof(kfd_event_data));

}  // namespace wavejit::device::kfd
