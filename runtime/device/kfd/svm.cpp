#include "runtime/device/kfd/svm.h"

#include <sys/mman.h>
#include <algorithm>
#include <bit>

namespace wavejit::device {
namespace {

uint32_t BitOf(uint32_t gpu_id) { return 1U << (gpu_id - GpuId(0)); }

}  // namespace

bool Svm::IsValid(const kfd_ioctl_svm_attribute& attribute, bool sets) const {
  const bool is_gpu = GpuIndex(attribute.value, device_.gpus.size()).has_value();
  const bool is_place = !sets || is_gpu || attribute.value == KFD_IOCTL_SVM_LOCATION_SYSMEM;
  switch (attribute.type) {
    case KFD_IOCTL_SVM_ATTR_PREFERRED_LOC:
      return is_place || attribute.value == KFD_IOCTL_SVM_LOCATION_UNDEFINED;
    case KFD_IOCTL_SVM_ATTR_PREFETCH_LOC:
      return is_place;
    case KFD_IOCTL_SVM_ATTR_ACCESS:
      return is_gpu;
    case KFD_IOCTL_SVM_ATTR_ACCESS_IN_PLACE:
    case KFD_IOCTL_SVM_ATTR_NO_ACCESS:
      return is_gpu && sets;
    default:
      return attribute.type <= KFD_IOCTL_SVM_ATTR_GRANULARITY;
  }
}

int Svm::Ioctl(kfd_ioctl_svm_args& request, size_t bytes) {
  if (bytes < sizeof request + request.nattr * sizeof *request.attrs) return EINVAL;
  const std::span attributes(request.attrs, request.nattr);
  const bool sets = request.op == KFD_IOCTL_SVM_OP_SET_ATTR;
  if ((request.start_addr | request.size) % kPageBytes != 0 || request.start_addr == 0 ||
      request.size == 0 || (!sets && request.op != KFD_IOCTL_SVM_OP_GET_ATTR) ||
      !std::ranges::all_of(attributes, [&](const auto& each) { return IsValid(each, sets); }))
    return EINVAL;
  // It fails if any page is not mapped.
  if (msync(std::bit_cast<void*>(request.start_addr), request.size, MS_ASYNC) != 0) return EFAULT;
  const std::scoped_lock lock(mutex_);
  const uint64_t end = request.start_addr + request.size;
  if (sets) return Set(request.start_addr, end, attributes);
  for (kfd_ioctl_svm_attribute& attribute : attributes) Get(request.start_addr, end, attribute);
  return 0;
}

void Svm::Apply(const kfd_ioctl_svm_attribute& attribute, Attributes& to) {
  const auto [type, value] = attribute;
  switch (type) {
    case KFD_IOCTL_SVM_ATTR_PREFERRED_LOC:
      to.preferred = value;
      break;
    case KFD_IOCTL_SVM_ATTR_PREFETCH_LOC:
      to.prefetched = value;
      break;
    case KFD_IOCTL_SVM_ATTR_SET_FLAGS:
      to.flags |= value;
      break;
    case KFD_IOCTL_SVM_ATTR_CLR_FLAGS:
      to.flags &= ~value;
      break;
    case KFD_IOCTL_SVM_ATTR_GRANULARITY:
      to.granularity = std::min(value, 63U);
      break;
    default:
      to.accessible =
          (to.accessible & ~BitOf(value)) | (type == KFD_IOCTL_SVM_ATTR_ACCESS ? BitOf(value) : 0);
      to.in_place = (to.in_place & ~BitOf(value)) |
                    (type == KFD_IOCTL_SVM_ATTR_ACCESS_IN_PLACE ? BitOf(value) : 0);
  }
}

Svm::Ranges::iterator Svm::SplitAt(uint64_t address) {
  return ranges_.try_emplace(address, std::prev(ranges_.upper_bound(address))->second).first;
}

void Svm::Join(uint64_t start, uint64_t end) {
  for (auto range = ranges_.lower_bound(std::max<uint64_t>(start, 1));
       range != ranges_.end() && range->first <= end;)
    range = std::prev(range)->second == range->second ? ranges_.erase(range) : std::next(range);
}

int Svm::Set(uint64_t start, uint64_t end, std::span<const kfd_ioctl_svm_attribute> attributes) {
  for (auto range = SplitAt(start), last = SplitAt(end); range != last; ++range) {
    for (const kfd_ioctl_svm_attribute& attribute : attributes) Apply(attribute, range->second);
  }
  Join(start, end);
  bool is_free = true;
  for (auto range = std::prev(ranges_.upper_bound(start)); range->first < end;) {
    const uint64_t from = std::max(range->first, start);
    const Attributes& now = range->second;
    const uint64_t to = ++range == ranges_.end() ? end : std::min(range->first, end);
    for (unsigned gpu = 0; gpu < device_.gpus.size(); ++gpu) {
      GpuMemory& memory = device_.gpus[gpu].memory;
      if (((now.accessible | now.in_place) >> gpu & 1) == 0) {
        memory.UnmapHost(from, to - from);
      } else {
        is_free &= memory.MapHost(from, to - from, (now.flags & KFD_IOCTL_SVM_FLAG_GPU_RO) == 0);
      }
    }
    if (range == ranges_.end()) break;
  }
  return is_free ? 0 : EADDRINUSE;
}

// Each answer holds for the whole range.
void Svm::Get(uint64_t start, uint64_t end, kfd_ioctl_svm_attribute& attribute) const {
  const auto first = std::prev(ranges_.upper_bound(start));
  Attributes common = first->second;
  uint32_t any_flags = 0;
  for (auto range = first; range != ranges_.end() && range->first < end; ++range) {
    const Attributes& each = range->second;
    if (each.preferred != common.preferred) common.preferred = KFD_IOCTL_SVM_LOCATION_UNDEFINED;
    if (each.prefetched != common.prefetched) common.prefetched = KFD_IOCTL_SVM_LOCATION_UNDEFINED;
    common.flags &= each.flags;
    any_flags |= each.flags;
    common.granularity = std::min(common.granularity, each.granularity);
    common.accessible &= each.accessible;
    common.in_place &= each.in_place;
  }
  switch (attribute.type) {
    case KFD_IOCTL_SVM_ATTR_PREFERRED_LOC:
      attribute.value = common.preferred;
      break;
    case KFD_IOCTL_SVM_ATTR_PREFETCH_LOC:
      attribute.value = common.prefetched;
      break;
    case KFD_IOCTL_SVM_ATTR_SET_FLAGS:
      attribute.value = common.flags;
      break;
    case KFD_IOCTL_SVM_ATTR_CLR_FLAGS:
      attribute.value = ~any_flags;
      break;
    case KFD_IOCTL_SVM_ATTR_GRANULARITY:
      attribute.value = common.granularity;
      break;
    default:
      if ((common.accessible & BitOf(attribute.value)) != 0) break;
      attribute.type = (common.in_place & BitOf(attribute.value)) != 0
                           ? KFD_IOCTL_SVM_ATTR_ACCESS_IN_PLACE
                           : KFD_IOCTL_SVM_ATTR_NO_ACCESS;
  }
}

void Svm::Forget(uint64_t address, uint64_t size) {
  size = (size + kPageBytes - 1) / kPageBytes * kPageBytes;
  if (size == 0 || size > kAddressEnd || address > kAddressEnd - size) return;
  const std::scoped_lock lock(mutex_);
  for (auto range = SplitAt(address), last = SplitAt(address + size); range != last; ++range)
    range->second = {};
  Join(address, address + size);
  for (Device::Unit& gpu : device_.gpus) gpu.memory.UnmapHost(address, size);
}

}  // namespace wavejit::device
