#include "runtime/exec/kernel_launch.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "lib/machine/address_space.h"
#include "lib/support/status_macros.h"
#include "llvm/Support/AMDHSAKernelDescriptor.h"
#include "llvm/Support/MathExtras.h"

namespace wavejit {
namespace {

using namespace llvm::amdhsa;  // AMDHSA_BITS_GET pastes unqualified names.

static_assert(sizeof(DispatchPacket) == 64);

// Firmware that preloads arguments skips the prologue that would load them.
constexpr uint64_t kPreloadPrologueBytes = 256;

constexpr std::array<uint32_t, 3> kNoCluster = {1, 1, 1};

// The layout of PreparedLaunch::memory. Of amd_queue_t, kernels read only the apertures.
constexpr uint32_t kQueueOffset = 256;
constexpr uint32_t kQueueLdsAperture = kQueueOffset + 64;
constexpr uint32_t kQueueScratchAperture = kQueueOffset + 68;
constexpr uint32_t kKernargOffset = 512;
// Compilers widen scalar loads past the last argument.
constexpr uint32_t kKernargSlack = 64;
static_assert(kKernargOffset + (kMaxKernargBytes * 3 / 2) <= kMaxLaunchMemoryBytes);

template <typename... Parts>
absl::Status Refuse(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

uint64_t AlignUp(uint64_t value, uint64_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

template <typename T>
std::string Extent(const std::array<T, 3>& size) {
  return absl::StrJoin(size, "x");
}

template <typename T>
absl::Status CheckWorkgroup(const std::array<T, 3>& block, uint32_t most) {
  if (std::ranges::min(block) == 0) return Refuse("a workgroup of ", Extent(block), " is empty");
  if (std::ranges::max(block) > most || uint64_t{block[0]} * block[1] * block[2] > most) {
    return Refuse("a workgroup of ", Extent(block), " is larger than the limit of ", most,
                  " work-items");
  }
  return absl::OkStatus();
}

absl::Status CheckCluster(const Target& target, const Dispatch& dispatch) {
  const std::array<uint32_t, 3>& cluster = dispatch.cluster;
  if (cluster == kNoCluster) return absl::OkStatus();
  if (!target.features.clusters) return Refuse(target.name, " has no clusters of workgroups");
  if (std::ranges::min(cluster) == 0) return Refuse("a cluster of ", Extent(cluster), " is empty");
  if (std::ranges::max(cluster) > kMaxClusterGroups ||
      dispatch.cluster_groups() > kMaxClusterGroups) {
    return Refuse("a cluster of ", Extent(cluster), " is larger than ", target.name, "'s limit of ",
                  kMaxClusterGroups, " workgroups");
  }
  std::array<uint64_t, 3> groups = {};
  for (size_t i = 0; i < 3; ++i) groups[i] = llvm::divideCeil(dispatch.grid[i], dispatch.block[i]);
  for (size_t i = 0; i < 3; ++i) {
    if (groups[i] % cluster[i] == 0) continue;
    return Refuse("a cluster of ", Extent(cluster), " does not divide the grid of ", Extent(groups),
                  " workgroups");
  }
  return absl::OkStatus();
}

absl::Status CheckSegments(const Target& target, uint64_t lds_bytes, uint64_t scratch_bytes) {
  if (lds_bytes > target.lds_bytes) {
    return Refuse("a workgroup needs ", lds_bytes, " bytes of LDS, but ", target.name, " has ",
                  target.lds_bytes);
  }
  if (scratch_bytes > kMaxScratchBytes) {
    return Refuse("a work-item needs ", scratch_bytes, " bytes of scratch, but the limit is ",
                  kMaxScratchBytes);
  }
  return absl::OkStatus();
}

uint32_t InitialMode(const Target& target, const KernelDescriptor& descriptor) {
  const uint32_t rsrc1 = descriptor.rsrc1;
  // Rounding and denormals are eight bits in the same order in both registers.
  uint32_t mode = (rsrc1 >> COMPUTE_PGM_RSRC1_FLOAT_ROUND_MODE_32_SHIFT) & 0xff;
  if (target.features.ieee_mode) {
    mode |= AMDHSA_BITS_GET(rsrc1, COMPUTE_PGM_RSRC1_GFX6_GFX11_ENABLE_DX10_CLAMP) << 8;
    mode |= AMDHSA_BITS_GET(rsrc1, COMPUTE_PGM_RSRC1_GFX6_GFX11_ENABLE_IEEE_MODE) << 9;
  }
  return mode | (AMDHSA_BITS_GET(rsrc1, COMPUTE_PGM_RSRC1_GFX9_PLUS_FP16_OVFL) << 23);
}

// On CDNA one allocation holds both kinds, with the AGPRs from accum_offset on.
unsigned AccumOffset(const KernelDescriptor& descriptor) {
  return 4 * (AMDHSA_BITS_GET(descriptor.rsrc3, COMPUTE_PGM_RSRC3_GFX90A_ACCUM_OFFSET) + 1);
}

// A VGPR from there on would be another name for an AGPR, which here is a register of its own.
void EndVgprsAtAgprs(const KernelDescriptor& descriptor, EntryState& state) {
  if (state.accumulation_registers != 0) state.vector_registers = AccumOffset(descriptor);
}

void CountVectorRegisters(const Target& target, const KernelDescriptor& descriptor,
                          EntryState& state) {
  const uint32_t granules =
      AMDHSA_BITS_GET(descriptor.rsrc1, COMPUTE_PGM_RSRC1_GRANULATED_WORKITEM_VGPR_COUNT) + 1;
  if (target.features.vgpr_granule_16) {
    state.vector_registers = 16 * granules;
    return;
  }
  const unsigned count = granules * (target.features.agprs || descriptor.wave_size() == 32 ? 8 : 4);
  state.vector_registers = std::min(count, kFirstAgpr);
  state.accumulation_registers = std::min(count - std::min(count, AccumOffset(descriptor)),
                                          target.vector_registers - kFirstAgpr);
  // For a kernel with no AGPRs, tinygrad gives its queue the least offset, and uses VGPRs past it.
  if (AccumOffset(descriptor) > 4) EndVgprsAtAgprs(descriptor, state);
}

// A buffer resource over the wave's own scratch: swizzled by lane, with the lane's id added. Its
// base has 48 bits, so it holds the offset in the scratch aperture, which is 0.
std::array<uint32_t, 4> ScratchResource(unsigned wave_size) {
  constexpr uint32_t kSwizzle = 1U << 31;
  constexpr uint32_t kSelectXyzw = 0xfac;
  constexpr uint32_t kAddLaneId = 1U << 23;
  const uint32_t index_stride = (wave_size == 64 ? 3U : 2U) << 21;
  return {0, kSwizzle, UINT32_MAX, kSelectXyzw | index_stride | kAddLaneId};
}

absl::Status SetUserSgprs(const Target& target, const KernelDescriptor& descriptor,
                          const DispatchPacket& packet, const DispatchContext& context,
                          Dispatch& dispatch) {
  EntryState& state = dispatch.state;
  const auto set = [&](UserSgpr which, const auto& value) {
    if (const auto first = descriptor.FindUserSgpr(which)) {
      std::memcpy(&state.sgprs[*first], &value, sizeof(value));
    }
  };
  std::copy_n(context.user_sgprs.begin(), std::min(context.user_sgprs.size(), state.sgprs.size()),
              state.sgprs.begin());
  // Flat scratch starts at 0, as the registers do.
  set(UserSgpr::kPrivateSegmentBuffer, ScratchResource(state.wave_size));
  set(UserSgpr::kDispatchPointer, context.packet_address);
  set(UserSgpr::kQueuePointer, context.queue_address);
  set(UserSgpr::kKernargPointer, packet.kernarg_address);
  set(UserSgpr::kDispatchId, context.dispatch_id);
  set(UserSgpr::kPrivateSegmentSize, dispatch.scratch_bytes);
  for (const UserSgpr pointer :
       {UserSgpr::kDispatchPointer, UserSgpr::kQueuePointer, UserSgpr::kKernargPointer}) {
    if (const auto first = descriptor.FindUserSgpr(pointer))
      state.constant_pointers |= 1U << *first;
  }
  if (const auto first = descriptor.FindUserSgpr(UserSgpr::kPrivateSegmentBuffer))
    state.fixed_sgprs |= 15U << *first;

  const auto first = descriptor.FindUserSgpr(UserSgpr::kPreloadedArguments);
  if (!first) return absl::OkStatus();
  const size_t count = AMDHSA_BITS_GET(descriptor.kernarg_preload, KERNARG_PRELOAD_SPEC_LENGTH);
  const size_t start = AMDHSA_BITS_GET(descriptor.kernarg_preload, KERNARG_PRELOAD_SPEC_OFFSET);
  if (*first + count > 32 || 4 * (start + count) > context.kernarg.size()) {
    return Refuse("the descriptor preloads ", count, " words from word ", start,
                  ", which the arguments or the user SGPRs cannot hold");
  }
  std::memcpy(&state.sgprs[*first], &context.kernarg[4 * start], 4 * count);
  if (target.features.preload_prologue) dispatch.entry += kPreloadPrologueBytes;
  return absl::OkStatus();
}

// ttmp6 has four bits for each of the workgroup's ids in its cluster, and then for their limits.
void PlaceInCluster(Dispatch& dispatch) {
  constexpr uint8_t kTtmp6 = kTtmp0 + 6;
  EntryState& state = dispatch.state;
  state.sgprs[kTtmp6] = (dispatch.cluster_groups() - 1) << 24;
  for (unsigned i = 0; i < 3; ++i) {
    state.group_ids.push_back({static_cast<uint8_t>(3 + i), kTtmp6, static_cast<uint8_t>(4 * i)});
    state.sgprs[kTtmp6] |= (dispatch.cluster[i] - 1) << (12 + 4 * i);
  }
}

absl::Status SetSystemSgprs(const Target& target, const KernelDescriptor& descriptor,
                            Dispatch& dispatch) {
  EntryState& state = dispatch.state;
  const uint32_t rsrc2 = descriptor.rsrc2;
  uint8_t next = target.features.wide_user_sgpr_count
                     ? AMDHSA_BITS_GET(rsrc2, COMPUTE_PGM_RSRC2_GFX125_USER_SGPR_COUNT)
                     : AMDHSA_BITS_GET(rsrc2, COMPUTE_PGM_RSRC2_GFX6_GFX120_USER_SGPR_COUNT);
  // The command processor gives the wave only that many.
  std::fill(state.sgprs.begin() + next, state.sgprs.end(), 0);

  const bool in_ttmp = target.features.group_ids_in_ttmp;
  const bool is_clustered = dispatch.cluster != kNoCluster;
  state.group_ids.reserve(3);
  for (uint8_t dimension = 0; dimension < 3; ++dimension) {
    if (!descriptor.enables_group_id(dimension) && !(in_ttmp && dimension == 0)) continue;
    if (in_ttmp && dimension > 0 &&
        dispatch.grid[dimension] >
            (uint64_t{dispatch.block[dimension]} * dispatch.cluster[dimension] << 16)) {
      return Refuse(target.name, " has at most 65536 ", is_clustered ? "clusters" : "workgroups",
                    " in y and in z");
    }
    state.group_ids.push_back(in_ttmp ? kTtmpIds[dimension]
                                      : EntryState::GroupId{dimension, next++});
  }
  if (in_ttmp) {
    state.wave_indices.push_back({kTtmp0 + 8, 25});
    // Bit 30 says that ttmp7 holds the ids in y and z.
    state.sgprs[kTtmp0 + 8] = state.group_ids.size() > 1 ? 1U << 30 : 0;
  }
  if (is_clustered) PlaceInCluster(dispatch);

  if ((rsrc2 & COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_INFO) != 0) {
    const uint32_t items = dispatch.block[0] * dispatch.block[1] * dispatch.block[2];
    state.sgprs[next] = (items + state.wave_size - 1) / state.wave_size;
    state.first_wave_sgpr = next;
    // With no ordered append, its term is the wave's index. LLVM's table leaves out the other.
    state.wave_indices.push_back({next, 6});
    if (target.features.wave_index_in_group_info) state.wave_indices.push_back({next, 20});
  }
  // The scratch offset of the wave, which may come next, is 0.
  state.given_sgprs =
      next + (state.first_wave_sgpr ? 1 : 0) + (target.features.architected_scratch ? 0 : 1);
  if (!target.features.architected_scratch && state.given_sgprs <= 64)
    state.fixed_sgprs |= uint64_t{1} << (state.given_sgprs - 1);
  return absl::OkStatus();
}

absl::Status CheckShape(const Kernel& kernel, const LaunchShape& shape) {
  if (kernel.required_workgroup_size && *kernel.required_workgroup_size != shape.block) {
    return Refuse("it requires a workgroup of ", Extent(*kernel.required_workgroup_size), ", not ",
                  Extent(shape.block));
  }
  if (kernel.required_cluster_size && shape.cluster &&
      kernel.required_cluster_size != shape.cluster) {
    return Refuse("it requires a cluster of ", Extent(*kernel.required_cluster_size), ", not ",
                  Extent(*shape.cluster));
  }
  WAVEJIT_RETURN_IF_ERROR(CheckWorkgroup(shape.block, kernel.max_workgroup_size));
  if (shape.dimensions > 3) return Refuse("a grid has at most 3 dimensions");
  for (unsigned i = 0; i < 3; ++i) {
    if (shape.groups[i] == 0) return Refuse("a grid of ", Extent(shape.groups), " is empty");
    if (uint64_t{shape.groups[i]} * shape.block[i] > UINT32_MAX) {
      return Refuse(Extent(shape.groups), " workgroups of ", Extent(shape.block),
                    " pass the limit of ", UINT32_MAX, " work-items in one dimension");
    }
  }
  return absl::OkStatus();
}

// Writes PreparedLaunch::memory.
class LaunchMemory {
 public:
  LaunchMemory(const Kernel& kernel, uint64_t lds_bytes) : kernel_(kernel), lds_bytes_(lds_bytes) {
    Grow(kKernargOffset + std::min(kernel.descriptor.kernarg_size, kMaxKernargBytes));
  }

  uint64_t lds_bytes() const { return lds_bytes_; }
  std::span<const uint8_t> kernarg() const { return std::span(bytes_).subspan(kKernargOffset); }
  std::vector<uint8_t> Take() { return std::move(bytes_); }

  void Write(uint64_t offset, const void* data, size_t size) {
    Grow(offset + size);
    std::copy_n(static_cast<const uint8_t*>(data), size, &bytes_[offset]);
  }

  void WriteNumber(uint64_t offset, uint64_t number, size_t size) {
    Grow(offset + size);
    Write(offset, &number, std::min(size, sizeof(number)));
  }

  absl::Status WriteArguments(std::span<const ArgumentBytes> values) {
    if (!kernel_.declares_arguments) return Pack(values);
    if (values.size() != kernel_.arguments.size()) {
      return Refuse("it takes ", kernel_.arguments.size(),
                    kernel_.arguments.size() == 1 ? " argument" : " arguments", ", but got ",
                    values.size());
    }
    for (size_t i = 0; i < values.size(); ++i) WAVEJIT_RETURN_IF_ERROR(WriteArgument(i, values[i]));
    return absl::OkStatus();
  }

 private:
  void Grow(uint64_t end) {
    if (end + kKernargSlack > bytes_.size()) bytes_.resize(AlignUp(end, 64) + kKernargSlack);
  }

  absl::Status Pack(std::span<const ArgumentBytes> values) {
    uint64_t offset = 0;
    for (const ArgumentBytes value : values) {
      offset = AlignUp(offset, uint64_t{1} << std::countr_zero(value.size() | 16));
      if (offset + value.size() > kMaxKernargBytes) {
        return Refuse("its arguments pass the limit of ", kMaxKernargBytes, " bytes");
      }
      Write(kKernargOffset + offset, value.data(), value.size());
      offset += value.size();
    }
    return absl::OkStatus();
  }

  absl::Status WriteArgument(size_t index, ArgumentBytes value) {
    const KernelArgument& argument = kernel_.arguments[index];
    const auto refuse = [&](const auto&... parts) {
      const std::string label = absl::StrCat(
          argument.type_name, argument.type_name.empty() || argument.name.empty() ? "" : " ",
          argument.name);
      return Refuse("argument ", index, label.empty() ? "" : " (" + label + ")", parts...);
    };
    if (argument.kind == ArgumentKind::kLocal) {
      uint64_t size = 0;
      std::copy_n(value.data(), std::min(value.size(), sizeof(size)),
                  reinterpret_cast<uint8_t*>(&size));
      if (value.empty() || value.size() > sizeof(size) || size > UINT32_MAX) {
        return refuse(" is a __local pointer: give the size of its memory as an integer");
      }
      lds_bytes_ = AlignUp(lds_bytes_, argument.pointee_alignment);
      WriteNumber(kKernargOffset + argument.offset, lds_bytes_, argument.size);
      lds_bytes_ += size;
    } else if (value.size() == argument.size) {
      Write(kKernargOffset + argument.offset, value.data(), value.size());
    } else {
      return refuse(" has ", argument.size, " bytes, but got ", value.size());
    }
    return absl::OkStatus();
  }

  const Kernel& kernel_;
  uint64_t lds_bytes_;
  std::vector<uint8_t> bytes_;
};

uint64_t HiddenNumber(const KernelArgument& argument, const Kernel& kernel,
                      const LaunchShape& shape, const DispatchPacket& packet,
                      uint64_t queue_address) {
  const unsigned dimension = argument.dimension;
  switch (argument.hidden_value) {
    case HiddenValue::kZero:
      break;
    case HiddenValue::kGroupCount:
      return packet.grid_size[dimension] / packet.workgroup_size[dimension];
    case HiddenValue::kGroupSize:
      return packet.workgroup_size[dimension];
    case HiddenValue::kDimensions:
      return packet.setup;
    case HiddenValue::kDynamicLdsBytes:
      return packet.group_segment_size - kernel.descriptor.group_segment_size;
    case HiddenValue::kScratchApertureHigh:
      return kScratchAperture >> 32;
    case HiddenValue::kLdsApertureHigh:
      return kLdsAperture >> 32;
    case HiddenValue::kQueueAddress:
      return queue_address;
    case HiddenValue::kHostcallBuffer:
      return shape.hostcall_buffer;
    case HiddenValue::kPrintfBuffer:
      return shape.printf_buffer;
  }
  return 0;
}

DispatchPacket PacketFor(const LaunchShape& shape) {
  // A kernel dispatch, with system-scope acquire and release fences.
  DispatchPacket packet{.header = 2 | (2 << 9) | (2 << 11), .setup = 1};
  for (unsigned i = 0; i < 3; ++i) {
    packet.workgroup_size[i] = shape.block[i];
    packet.grid_size[i] = shape.groups[i] * shape.block[i];
    if (packet.grid_size[i] > 1 || i < shape.dimensions) packet.setup = i + 1;
  }
  return packet;
}

absl::StatusOr<PreparedLaunch> Prepare(const Target& target, const Kernel& kernel,
                                       uint64_t image_base, const LaunchShape& shape,
                                       std::span<const ArgumentBytes> arguments, uint64_t address) {
  if (!kernel.obstacle.empty()) return Refuse(kernel.obstacle);
  WAVEJIT_RETURN_IF_ERROR(CheckShape(kernel, shape));
  const KernelDescriptor& descriptor = kernel.descriptor;
  LaunchMemory memory(kernel, uint64_t{descriptor.group_segment_size} + shape.dynamic_lds_bytes);
  WAVEJIT_RETURN_IF_ERROR(memory.WriteArguments(arguments));
  const uint64_t scratch_bytes = uint64_t{descriptor.private_segment_size} +
                                 (descriptor.uses_dynamic_stack() ? kDynamicStackBytes : 0);
  WAVEJIT_RETURN_IF_ERROR(CheckSegments(target, memory.lds_bytes(), scratch_bytes));

  DispatchPacket packet = PacketFor(shape);
  packet.private_segment_size = scratch_bytes;
  packet.group_segment_size = memory.lds_bytes();
  packet.kernel_object = image_base + kernel.descriptor_offset;
  packet.kernarg_address = address + kKernargOffset;
  memory.Write(0, &packet, sizeof(packet));
  memory.WriteNumber(kQueueLdsAperture, kLdsAperture >> 32, 4);
  memory.WriteNumber(kQueueScratchAperture, kScratchAperture >> 32, 4);
  for (const KernelArgument& hidden : kernel.hidden_arguments) {
    memory.WriteNumber(kKernargOffset + hidden.offset,
                       HiddenNumber(hidden, kernel, shape, packet, address + kQueueOffset),
                       hidden.size);
  }
  const DispatchContext context = {
      .packet_address = address,
      .queue_address = address + kQueueOffset,
      .kernarg = memory.kernarg(),
      .cluster = shape.cluster.value_or(kernel.required_cluster_size.value_or(kNoCluster))};
  WAVEJIT_ASSIGN_OR_RETURN(Dispatch dispatch, MakeDispatch(target, descriptor, packet, context));
  dispatch.kernel = kernel.name;
  EndVgprsAtAgprs(descriptor, dispatch.state);
  return PreparedLaunch{std::move(dispatch), memory.Take()};
}

}  // namespace

// AMDGPUUsage, "Initial Kernel Execution State".
absl::StatusOr<Dispatch> MakeDispatch(const Target& target, const KernelDescriptor& descriptor,
                                      const DispatchPacket& packet,
                                      const DispatchContext& context) {
  WAVEJIT_RETURN_IF_ERROR(CheckWorkgroup(packet.workgroup_size, kMaxWorkgroupSize));
  if (descriptor.wave_size() < target.wave_size) {
    return Refuse("the descriptor asks for wave32, which ", target.name, " does not have");
  }
  Dispatch dispatch;
  dispatch.lds_bytes = std::max(packet.group_segment_size, descriptor.group_segment_size);
  const uint64_t scratch_bytes =
      AlignUp(std::max(packet.private_segment_size, descriptor.private_segment_size), 4);
  WAVEJIT_RETURN_IF_ERROR(CheckSegments(target, dispatch.lds_bytes, scratch_bytes));
  dispatch.static_lds_bytes = descriptor.group_segment_size;
  dispatch.scratch_bytes = scratch_bytes;
  dispatch.entry = packet.kernel_object + static_cast<uint64_t>(descriptor.entry_offset);
  std::ranges::copy(packet.grid_size, dispatch.grid.begin());
  std::ranges::copy(packet.workgroup_size, dispatch.block.begin());
  dispatch.cluster = context.cluster;
  dispatch.is_cooperative = context.is_cooperative;
  WAVEJIT_RETURN_IF_ERROR(CheckCluster(target, dispatch));

  EntryState& state = dispatch.state;
  state.wave_size = descriptor.wave_size();
  state.mode = InitialMode(target, descriptor);
  CountVectorRegisters(target, descriptor, state);
  if (target.features.named_barriers) {
    state.named_barriers =
        std::min(kMaxNamedBarriers,
                 4 * AMDHSA_BITS_GET(descriptor.rsrc3, COMPUTE_PGM_RSRC3_GFX125_NAMED_BAR_CNT));
  }
  state.work_item_dimensions = std::min(
      3U, AMDHSA_BITS_GET(descriptor.rsrc2, COMPUTE_PGM_RSRC2_ENABLE_VGPR_WORKITEM_ID) + 1);
  WAVEJIT_RETURN_IF_ERROR(SetUserSgprs(target, descriptor, packet, context, dispatch));
  WAVEJIT_RETURN_IF_ERROR(SetSystemSgprs(target, descriptor, dispatch));
  for (const EntryState::GroupId& id : state.group_ids) {
    if (id.dimension < 3) state.sgprs[id.sgpr] += context.first_group[id.dimension] << id.shift;
  }
  return dispatch;
}

absl::StatusOr<PreparedLaunch> PrepareLaunch(const Target& target, const Kernel& kernel,
                                             uint64_t image_base, const LaunchShape& shape,
                                             std::span<const ArgumentBytes> arguments,
                                             uint64_t memory_address) {
  absl::StatusOr<PreparedLaunch> launch =
      Prepare(target, kernel, image_base, shape, arguments, memory_address);
  if (launch.ok()) return launch;
  return Refuse("cannot launch kernel ", kernel.name, ": ", launch.status().message());
}

}  // namespace wavejit
