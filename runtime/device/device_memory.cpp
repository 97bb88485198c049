#include "runtime/device/device_memory.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "absl/strings/str_format.h"
#include "runtime/device/ledger.h"
#include "runtime/device/topology.h"

namespace wavejit::device {
namespace {

constexpr uint64_t kPageBytes = 4096;
constexpr uint64_t kFirstOffset = 1 << 20;  // Past the doorbells.
constexpr uint64_t kAddressEnd = uint64_t{1} << 47;

std::string AboutFileLimit(uint64_t limit) {
  return absl::StrFormat("GPU memory lies in a file, and `ulimit -f` limits that to %d KiB",
                         limit >> 10);
}

}  // namespace

absl::StatusOr<std::unique_ptr<DeviceMemory>> DeviceMemory::Create(const Model& model,
                                                                   unsigned gpus) {
  std::unique_ptr<DeviceMemory> memory(new DeviceMemory(model, gpus));
  memory->host_left_ = HostMemoryBytes();
  uint64_t size = 2 * memory->host_left_ / kPageBytes * kPageBytes;  // Holes may not fit.
  rlimit limit = {};
  getrlimit(RLIMIT_FSIZE, &limit);
  if (limit.rlim_cur < size) {
    memory->file_limit_ = limit.rlim_cur;
    size = limit.rlim_cur / kPageBytes * kPageBytes;
    if (size <= kFirstOffset) return absl::ResourceExhaustedError(AboutFileLimit(limit.rlim_cur));
  }
  const int file = memory->file_ = memfd_create("wavejit GPU memory", MFD_CLOEXEC);
  void* view = MAP_FAILED;
  if (file >= 0 && ftruncate(file, static_cast<off_t>(size)) == 0 &&
      fstat(file, &memory->identity_) == 0) {
    view = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, file, 0);
  }
  if (view == MAP_FAILED) {
    absl::Status error = absl::ErrnoToStatus(errno, "cannot make the GPU's memory");
    close(file);
    return error;
  }
  madvise(view, size, MADV_DONTFORK);
  madvise(view, size, MADV_DONTDUMP);
  memory->view_ = static_cast<uint8_t*>(view);
  memory->holes_[kFirstOffset] = size - kFirstOffset;
  return memory;
}

int DeviceMemory::Open(int flags) const {
  if (IsOurs(file_)) return fcntl(file_, (flags & O_CLOEXEC) != 0 ? F_DUPFD_CLOEXEC : F_DUPFD, 0);
  errno = EBADF;  // The program has closed descriptors that it did not open.
  return -1;
}

bool DeviceMemory::IsOurs(int descriptor) const {
  struct stat status = {};
  return fstat(descriptor, &status) == 0 && status.st_ino == identity_.st_ino &&
         status.st_dev == identity_.st_dev;
}

// Linux grants more than it has, and then kills the process that uses it.
uint64_t DeviceMemory::Room(unsigned gpu, bool is_vram) const {
  return is_vram ? std::min(host_left_, model_.memory_bytes() - vram_used_[gpu]) : host_left_;
}

uint64_t DeviceMemory::Available(unsigned gpu) const {
  const std::scoped_lock lock(mutex_);
  return Room(gpu, true);
}

int DeviceMemory::Place(Allocation& allocation) {
  const uint64_t size = allocation.mapping.size;
  const bool is_vram = (allocation.flags & kfd::kVram) != 0;
  if (size > Room(allocation.gpu, is_vram)) return ENOMEM;
  const auto hole = std::ranges::find_if(holes_, [&](auto& each) { return each.second >= size; });
  if (hole == holes_.end()) {
    if (file_limit_ != 0) Warn(AboutFileLimit(file_limit_));
    return ENOMEM;
  }
  const auto [offset, room] = *hole;
  holes_.erase(hole);
  if (room > size) holes_[offset + size] = room - size;
  allocation.mapping.host = view_ + offset;
  host_left_ -= size;
  if (is_vram) vram_used_[allocation.gpu] += size;
  return 0;
}

void DeviceMemory::Release(const Allocation& allocation) {
  uint64_t offset = allocation.mapping.host - view_;
  uint64_t size = allocation.mapping.size;
  madvise(allocation.mapping.host, size, MADV_REMOVE);
  host_left_ += size;
  if ((allocation.flags & kfd::kVram) != 0) vram_used_[allocation.gpu] -= size;
  if (const auto after = holes_.extract(offset + size)) size += after.mapped();
  if (const auto above = holes_.lower_bound(offset); above != holes_.begin()) {
    const auto [start, room] = *std::prev(above);
    if (start + room == offset) offset = start, size += room;
  }
  holes_[offset] = size;
}

int DeviceMemory::Allocate(kfd::AllocMemory& request, unsigned gpu) {
  if (request.size == 0 || request.address % kPageBytes != 0) return EINVAL;
  if (request.size > kAddressEnd) return ENOMEM;
  const uint64_t size = (request.size + kPageBytes - 1) / kPageBytes * kPageBytes;
  if (request.address > kAddressEnd - size) return EINVAL;
  Allocation allocation = {
      {request.address, size, nullptr, (request.flags & kfd::kWritable) != 0}, request.flags, gpu};
  const std::scoped_lock lock(mutex_);
  if ((request.flags & kfd::kUserPointer) != 0) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    allocation.mapping.host = reinterpret_cast<uint8_t*>(request.mmap_offset & -kPageBytes);
    // It fails if any page is not mapped.
    if (msync(allocation.mapping.host, size, MS_ASYNC) != 0) return EFAULT;
  } else if ((request.flags & kfd::kDoorbell) != 0) {
    if (size != kDoorbellBytes) return EINVAL;
    request.mmap_offset = DoorbellOffset(gpu);
    allocation.mapping.host = view_ + request.mmap_offset;
  } else if ((request.flags & (kfd::kVram | kfd::kGtt | kfd::kMmio)) != 0) {
    if (const int error = Place(allocation)) return error;
    request.mmap_offset = allocation.mapping.host - view_;
  } else {
    return EINVAL;
  }
  request.handle = uint64_t{GpuId(gpu)} << 32 | ++last_handle_;
  allocations_.emplace(request.handle, allocation);
  return 0;
}

int DeviceMemory::Free(uint64_t handle) {
  const std::scoped_lock lock(mutex_);
  const auto entry = allocations_.extract(handle);
  if (!entry) return EINVAL;
  const Allocation& allocation = entry.mapped();
  if (allocation.mapped_on != 0) space_.Unmap(allocation.mapping.address);
  if ((allocation.flags & (kfd::kUserPointer | kfd::kDoorbell)) == 0) Release(allocation);
  return 0;
}

int DeviceMemory::SetMapped(uint64_t handle, unsigned gpu, bool mapped) {
  const std::scoped_lock lock(mutex_);
  const auto found = allocations_.find(handle);
  if (found == allocations_.end()) return EINVAL;
  Allocation& allocation = found->second;
  const uint32_t after =
      mapped ? allocation.mapped_on | 1U << gpu : allocation.mapped_on & ~(1U << gpu);
  if (allocation.mapped_on == 0 && after != 0) {
    const std::string name = absl::StrFormat(
        "the %s memory at %#x", (allocation.flags & kfd::kVram) != 0 ? "device" : "host",
        allocation.mapping.address);
    if (!space_.Map(allocation.mapping, name).ok()) return EINVAL;
  } else if (allocation.mapped_on != 0 && after == 0) {
    space_.Unmap(allocation.mapping.address);
  }
  allocation.mapped_on = after;
  return 0;
}

std::span<uint8_t> DeviceMemory::BytesOf(uint64_t handle) const {
  const std::scoped_lock lock(mutex_);
  const auto found = allocations_.find(handle);
  if (found == allocations_.end()) return {};
  return {found->second.mapping.host, found->second.mapping.size};
}

std::span<uint8_t> DeviceMemory::Piece(uint64_t address, uint64_t bytes, bool writes) const {
  const std::optional<Mapping> mapping = space_.Find(address);
  if (!mapping || (writes && !mapping->writable)) {
    throw BadAddress(absl::StrFormat("it cannot %s address %#x, %s", writes ? "write" : "read",
                                     address, space_.Describe(address)),
                     address);
  }
  const uint64_t offset = address - mapping->address;
  return {mapping->host + offset, std::min(bytes, mapping->size - offset)};
}

uint8_t* DeviceMemory::Whole(uint64_t address, uint64_t bytes, size_t alignment,
                             bool writes) const {
  const std::span<uint8_t> piece = Piece(address, bytes, writes);
  if (piece.size() == bytes && address % alignment == 0) return piece.data();
  throw BadAddress(absl::StrFormat("its %d bytes at %#x are misaligned or pass the end of their "
                                   "allocation",
                                   bytes, address),
                   address + piece.size());
}

void DeviceMemory::Copy(uint64_t to, uint64_t from, uint64_t bytes) const {
  for (uint64_t done = 0; done < bytes;) {
    const std::span<uint8_t> source = Piece(from + done, bytes - done, false);
    const std::span<uint8_t> destination = Piece(to + done, source.size(), true);
    std::memmove(destination.data(), source.data(), destination.size());
    done += destination.size();
  }
}

}  // namespace wavejit::device
