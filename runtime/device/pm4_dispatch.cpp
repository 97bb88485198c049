#include "runtime/device/pm4_dispatch.h"

#include <algorithm>

#include "llvm/Support/AMDHSAKernelDescriptor.h"
#include "runtime/device/dispatcher.h"

namespace wavejit::device {
namespace {

using namespace llvm::amdhsa;  // AMDHSA_BITS_GET pastes unqualified names.

enum Register : uint16_t {
  kStartX = 0x204,
  kNumThreadX = 0x207,
  kProgramLow = 0x20c,
  kRsrc1 = 0x212,
  kRsrc2 = 0x213,
  kTmpringSize = 0x218,
  kRsrc3 = 0x228,
  kCdnaRsrc3 = 0x22d,
  kUserData = 0x240,
};

// Bits of COMPUTE_DISPATCH_INITIATOR.
constexpr uint32_t kPartialGroups = 1 << 1;
constexpr uint32_t kStartAtZero = 1 << 2;
constexpr uint32_t kCountsWorkItems = 1 << 5;
constexpr uint32_t kWave32 = 1 << 15;

}  // namespace

Submission DescribeDispatch(const Model& model, const ShaderRegisters& registers,
                            const std::array<uint32_t, 3>& end, uint32_t initiator) {
  const Target& target = *model.target;
  // No published client shows how such a target's registers describe a dispatch.
  if (target.features.clusters)
    throw BadPacket("on " + target.name + ", only AQL packets can dispatch");
  const bool is_cdna = model.generation() == 9;
  KernelDescriptor descriptor = {.rsrc3 = registers[is_cdna ? kCdnaRsrc3 : kRsrc3],
                                 .rsrc1 = registers[kRsrc1],
                                 .rsrc2 = registers[kRsrc2]};
  if (!is_cdna && (initiator & kWave32) != 0) {
    descriptor.properties = KERNEL_CODE_PROPERTY_ENABLE_WAVEFRONT_SIZE32;
  }
  DispatchPacket packet = {
      .kernel_object = (registers[kProgramLow] | uint64_t{registers[kProgramLow + 1]} << 32) << 8};
  DispatchContext context;
  for (size_t i = 0; i < 3; ++i) {
    const uint32_t full = packet.workgroup_size[i] = registers[kNumThreadX + i] & 0xffff;
    const uint32_t last = (initiator & kPartialGroups) != 0 ? registers[kNumThreadX + i] >> 16 : 0;
    uint64_t items = end[i];
    if ((initiator & kCountsWorkItems) == 0) items *= full;
    if ((initiator & kCountsWorkItems) == 0 && items != 0 && last != 0) items -= full - last;
    if ((initiator & kStartAtZero) == 0) context.first_group[i] = registers[kStartX + i];
    items -= std::min(items, uint64_t{context.first_group[i]} * full);
    if (items > UINT32_MAX) throw BadPacket("a dispatch has 2^32 work-items in one dimension");
    packet.grid_size[i] = items;
  }
  // A target with more LDS counts it in larger granules.
  const uint32_t granules =
      AMDHSA_BITS_GET(descriptor.rsrc2, COMPUTE_PGM_RSRC2_GRANULATED_LDS_SIZE);
  packet.group_segment_size = std::min(granules * (target.lds_bytes / 128), target.lds_bytes);
  if ((descriptor.rsrc2 & COMPUTE_PGM_RSRC2_ENABLE_PRIVATE_SEGMENT) != 0) {
    if (!target.features.architected_scratch) {
      throw BadPacket("on " + target.name + ", only an AQL dispatch can have scratch");
    }
    const uint32_t wave_bytes = (registers[kTmpringSize] >> 12 & 0x3ffff) * (is_cdna ? 1024 : 256);
    packet.private_segment_size = std::min(wave_bytes / descriptor.wave_size(), kMaxScratchBytes);
  }
  context.user_sgprs = std::span(registers).subspan(
      kUserData, AMDHSA_BITS_GET(descriptor.rsrc2, COMPUTE_PGM_RSRC2_GFX6_GFX120_USER_SGPR_COUNT));
  return {descriptor, packet, context};
}

}  // namespace wavejit::device
