#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace wavejit {

inline constexpr uint32_t kMaxKernargBytes = 1 << 19;
inline constexpr uint32_t kMaxWorkgroupSize = 1024;

// The values that a kernel can ask to find in its first scalar registers, in their order.
enum class UserSgpr : uint8_t {
  kPrivateSegmentBuffer,
  kDispatchPointer,
  kQueuePointer,
  kKernargPointer,
  kDispatchId,
  kFlatScratchInit,
  kPrivateSegmentSize,
  kPreloadedArguments,
};

// The 64 bytes that tell the command processor how to start a kernel, as they lie in memory.
struct KernelDescriptor {
  uint32_t group_segment_size = 0;    // Static LDS.
  uint32_t private_segment_size = 0;  // Fixed scratch, for each lane.
  uint32_t kernarg_size = 0;
  std::array<uint8_t, 4> reserved0 = {};
  int64_t entry_offset = 0;  // From the descriptor.
  std::array<uint8_t, 20> reserved1 = {};
  uint32_t rsrc3 = 0;
  uint32_t rsrc1 = 0;
  uint32_t rsrc2 = 0;
  uint16_t properties = 0;
  uint16_t kernarg_preload = 0;
  std::array<uint8_t, 4> reserved2 = {};

  unsigned wave_size() const;
  bool uses_dynamic_stack() const;
  bool enables_group_id(unsigned dimension) const;
  // The first register of a value, if the kernel asks for it.
  std::optional<unsigned> FindUserSgpr(UserSgpr value) const;
};

enum class ArgumentKind : uint8_t {
  kValue,
  kBuffer,  // A pointer to global or constant memory.
  kLocal,   // A __local pointer. The caller gives the size of its memory.
  kOpaque,  // An image, sampler, pipe or queue.
  kHidden,
};

// What a runtime puts in a hidden argument.
enum class HiddenValue : uint8_t {
  kZero,  // Offsets, remainders, padding, and the buffers of services that are not offered.
  kGroupCount,
  kGroupSize,
  kDimensions,
  kDynamicLdsBytes,
  kScratchApertureHigh,
  kLdsApertureHigh,
  kQueueAddress,
  kHostcallBuffer,
  kPrintfBuffer,
};

struct KernelArgument {
  ArgumentKind kind = ArgumentKind::kValue;
  std::string value_kind;  // As the metadata spells it, such as "hidden_block_count_x".
  std::string name;        // Often empty.
  std::string type_name;   // Often empty.
  std::string element;     // NumPy's name for its numbers, or those that it points at; or empty.
  uint32_t lanes = 1;      // Of a vector.
  uint32_t offset = 0;
  uint32_t size = 0;
  uint32_t pointee_alignment = 1;  // For kLocal.
  bool read_only = false;          // For kBuffer: declared const or constant, or never written.
  HiddenValue hidden_value = HiddenValue::kZero;
  uint8_t dimension = 0;  // For kGroupCount and kGroupSize.
};

enum class KernelRole : uint8_t { kNormal, kConstructors, kDestructors };

struct Kernel {
  std::string name;
  std::string language;  // As in "OpenCL C"; often empty.
  KernelRole role = KernelRole::kNormal;
  std::string obstacle;            // Why it cannot be launched; empty if it can.
  uint64_t descriptor_offset = 0;  // In the image.
  KernelDescriptor descriptor;
  // False for hand-written code whose metadata lists no arguments. It takes any that it is given,
  // each at its natural alignment.
  bool declares_arguments = false;
  std::vector<KernelArgument> arguments;  // The explicit ones, in order.
  std::vector<KernelArgument> hidden_arguments;
  uint32_t max_workgroup_size = kMaxWorkgroupSize;
  std::optional<std::array<uint32_t, 3>> required_workgroup_size;
  std::optional<std::array<uint32_t, 3>> required_cluster_size;  // In workgroups.
  uint32_t sgpr_count = 0;                                       // 0 without metadata.
  uint32_t vgpr_count = 0;

  uint64_t entry_offset() const {
    return descriptor_offset + static_cast<uint64_t>(descriptor.entry_offset);
  }
};

}  // namespace wavejit
