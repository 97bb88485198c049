#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "lib/isa/target.h"
#include "lib/loader/kernel.h"
#include "runtime/exec/dispatch.h"

namespace wavejit {

inline constexpr uint8_t kTtmp0 = 108;
// Where a target with "group_ids_in_ttmp" has them.
inline constexpr std::array<EntryState::GroupId, 3> kTtmpIds = {
    {{0, kTtmp0 + 9, 0}, {1, kTtmp0 + 7, 0}, {2, kTtmp0 + 7, 16}}};

// The stack of each lane of a kernel that recurses or calls through pointers.
inline constexpr uint32_t kDynamicStackBytes = 16 << 10;
// The most that PreparedLaunch::memory holds.
inline constexpr uint32_t kMaxLaunchMemoryBytes = 1 << 20;

// hsa_kernel_dispatch_packet_t.
struct DispatchPacket {
  uint16_t header = 0;
  uint16_t setup = 0;  // The number of dimensions.
  std::array<uint16_t, 3> workgroup_size = {1, 1, 1};
  uint16_t reserved0 = 0;
  std::array<uint32_t, 3> grid_size = {1, 1, 1};  // In work-items.
  uint32_t private_segment_size = 0;
  uint32_t group_segment_size = 0;
  uint64_t kernel_object = 0;  // The descriptor's address.
  uint64_t kernarg_address = 0;
  uint64_t reserved1 = 0;
  uint64_t completion_signal = 0;
};

// What a queue adds to a packet.
struct DispatchContext {
  uint64_t packet_address = 0;
  uint64_t queue_address = 0;
  uint64_t dispatch_id = 0;
  std::span<const uint8_t> kernarg;      // The memory at kernarg_address, for preloading.
  std::span<const uint32_t> user_sgprs;  // A PM4 dispatch gives them, and has no packet_address.
  std::array<uint32_t, 3> cluster = {1, 1, 1};  // In workgroups.
  bool is_cooperative = false;
  std::array<uint32_t, 3> first_group = {};  // The ids that the workgroups count from.
};

// All that the command processor is told of one launch.
struct Submission {
  KernelDescriptor descriptor;
  DispatchPacket packet;
  DispatchContext context;
};

// Does the command processor's work, from the descriptor alone. Dispatch::kernel is left empty.
absl::StatusOr<Dispatch> MakeDispatch(const Target& target, const KernelDescriptor& descriptor,
                                      const DispatchPacket& packet, const DispatchContext& context);

struct LaunchShape {
  std::array<uint32_t, 3> groups = {1, 1, 1};
  std::array<uint32_t, 3> block = {1, 1, 1};
  uint32_t dynamic_lds_bytes = 0;
  unsigned dimensions = 0;       // For get_work_dim. 0 counts up to the last that is longer than 1.
  uint64_t hostcall_buffer = 0;  // For a kernel that prints.
  uint64_t printf_buffer = 0;
  std::optional<std::array<uint32_t, 3>> cluster;  // Otherwise the kernel's own, if it has one.
};

// The bytes of one explicit argument: a value, a buffer's 8-byte GPU address, or for a __local
// pointer the size of its memory as an integer.
using ArgumentBytes = std::span<const uint8_t>;

struct PreparedLaunch {
  Dispatch dispatch;
  // The packet, the queue and the kernel's arguments. Map it, read-only, for the launch.
  std::vector<uint8_t> memory;
};

// Does a runtime's work: checks the shape and the arguments, and fills in the hidden ones.
// `image_base` is where the kernel's code object is loaded, and `memory_address`, a multiple of
// 256, is where the caller will map PreparedLaunch::memory.
absl::StatusOr<PreparedLaunch> PrepareLaunch(const Target& target, const Kernel& kernel,
                                             uint64_t image_base, const LaunchShape& shape,
                                             std::span<const ArgumentBytes> arguments,
                                             uint64_t memory_address);

}  // namespace wavejit
