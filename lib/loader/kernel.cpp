#include "lib/loader/kernel.h"

#include <cstddef>

#include "llvm/Support/AMDHSAKernelDescriptor.h"

namespace wavejit {

namespace hsa = llvm::amdhsa;

static_assert(sizeof(KernelDescriptor) == sizeof(hsa::kernel_descriptor_t));
static_assert(offsetof(KernelDescriptor, rsrc1) == hsa::COMPUTE_PGM_RSRC1_OFFSET);

unsigned KernelDescriptor::wave_size() const {
  return (properties & hsa::KERNEL_CODE_PROPERTY_ENABLE_WAVEFRONT_SIZE32) != 0 ? 32 : 64;
}

bool KernelDescriptor::uses_dynamic_stack() const {
  return (properties & hsa::KERNEL_CODE_PROPERTY_USES_DYNAMIC_STACK) != 0;
}

bool KernelDescriptor::enables_group_id(unsigned dimension) const {
  return (rsrc2 & (hsa::COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_X << dimension)) != 0;
}

std::optional<unsigned> KernelDescriptor::FindUserSgpr(UserSgpr value) const {
  // Each value's bit in `properties` is its place in the order.
  constexpr std::array<unsigned, 7> kWidths = {4, 2, 2, 2, 2, 2, 1};
  const auto enabled = [&](unsigned index) { return ((properties >> index) & 1) != 0; };
  const auto place = static_cast<unsigned>(value);
  const bool wanted = value == UserSgpr::kPreloadedArguments
                          ? (kernarg_preload & hsa::KERNARG_PRELOAD_SPEC_LENGTH) != 0
                          : enabled(place);
  if (!wanted) return std::nullopt;
  unsigned first = 0;
  for (unsigned index = 0; index < place; ++index) first += enabled(index) ? kWidths[index] : 0;
  return first;
}

}  // namespace wavejit
