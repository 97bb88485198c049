// The arguments of the KFD's ioctls, version 1.14. Distributions ship older copies of the kernel's
// header, or none.
#pragma once

#include <array>
#include <cstdint>

namespace wavejit::device::kfd {

enum Ioctl : uint8_t {
  kGetVersion = 0x01,
  kCreateQueue = 0x02,
  kDestroyQueue = 0x03,
  kSetMemoryPolicy = 0x04,
  kGetClockCounters = 0x05,
  kUpdateQueue = 0x07,
  kCreateEvent = 0x08,
  kDestroyEvent = 0x09,
  kSetEvent = 0x0a,
  kResetEvent = 0x0b,
  kWaitEvents = 0x0c,
  kSetScratchBackingVa = 0x11,
  kGetTileConfig = 0x12,
  kSetTrapHandler = 0x13,
  kGetProcessApertures = 0x14,
  kAcquireVm = 0x15,
  kAllocMemory = 0x16,
  kFreeMemory = 0x17,
  kMapMemory = 0x18,
  kUnmapMemory = 0x19,
  kSetCuMask = 0x1a,
  kSvm = 0x20,
  kSetXnackMode = 0x21,
  kAvailableMemory = 0x23,
  kRuntimeEnable = 0x25,
  kDebugTrap = 0x26,
};

struct Version {
  uint32_t major, minor;
};

enum QueueType : uint8_t { kPm4, kSdma, kAql, kSdmaXgmi };

struct CreateQueue {
  uint64_t ring, write_pointer, read_pointer, doorbell_offset;
  uint32_t ring_bytes, gpu_id, type, percentage, priority, queue_id;
};

struct UpdateQueue {
  uint64_t ring;
  uint32_t queue_id, ring_bytes, percentage, priority;
};

struct ClockCounters {
  uint64_t gpu, cpu, system, system_hertz;
};

struct Apertures {
  uint64_t lds_base, lds_limit, scratch_base, scratch_limit, gpuvm_base, gpuvm_limit;
  uint32_t gpu_id, pad;
};

struct GetApertures {
  Apertures* apertures;
  uint32_t count;
};

struct TileConfig {
  uint64_t tiles, macro_tiles;
  uint32_t tile_count, macro_tile_count;
};

enum MemoryFlags : uint32_t {
  kVram = 1,
  kGtt = 2,
  kUserPointer = 4,
  kDoorbell = 8,
  kMmio = 16,
  kWritable = 1U << 31,
};

struct AllocMemory {
  uint64_t address, size, handle;
  uint64_t mmap_offset;  // Brings in the host address of a user pointer.
  uint32_t gpu_id, flags;
};

struct MapMemory {
  uint64_t handle;
  const uint32_t* gpu_ids;
  uint32_t count, succeeded;
};

struct AvailableMemory {
  uint64_t bytes;
  uint32_t gpu_id;
};

enum EventType : uint8_t { kSignal = 0, kHardwareException = 3, kDebug = 5, kMemoryException = 8 };

struct CreateEvent {
  uint64_t page;  // Brings in the handle of the page of mailboxes.
  uint32_t trigger_data, type, auto_reset, node, id, slot;
};

struct MemoryException {
  uint32_t not_present, read_only, no_execute, imprecise;
  uint64_t address;
  uint32_t gpu_id, error_type;
};

struct HardwareException {
  uint32_t reset_type, reset_cause, memory_lost, gpu_id;
};

union EventPayload {
  MemoryException memory;
  HardwareException hardware;
  uint64_t last_age;
};

struct EventData {
  EventPayload payload;
  uint64_t extension;
  uint32_t id, pad;
};

enum WaitResult : uint8_t { kComplete, kTimeout, kFailed };

struct WaitEvents {
  EventData* events;
  uint32_t count, for_all, timeout_ms, result;
};

}  // namespace wavejit::device::kfd
