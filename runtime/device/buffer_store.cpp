#include "runtime/device/buffer_store.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#include <algorithm>
#include <bit>
#include <numeric>

#include "absl/strings/str_format.h"
#include "runtime/device/host_memory.h"
#include "runtime/device/ledger.h"

namespace wavejit::device {
namespace {

constexpr uint64_t kFirstOffset = 1 << 20;  // Past the doorbells.

std::string AboutFileLimit(uint64_t limit) {
  return absl::StrFormat("GPU memory lies in a file, and `ulimit -f` limits that to %d KiB",
                         limit >> 10);
}

}  // namespace

absl::StatusOr<std::unique_ptr<BufferStore>> BufferStore::Create(const Model& model,
                                                                 unsigned gpus) {
  std::unique_ptr<BufferStore> store(new BufferStore(model, gpus));
  store->host_left_ = HostMemoryBytes();
  uint64_t size = 3 * store->host_left_ / kPageBytes * kPageBytes;  // Labels and holes take room.
  rlimit limit = {};
  getrlimit(RLIMIT_FSIZE, &limit);
  if (limit.rlim_cur < size) {
    store->file_limit_ = limit.rlim_cur;
    size = limit.rlim_cur / kPageBytes * kPageBytes;
    if (size <= kFirstOffset) return absl::ResourceExhaustedError(AboutFileLimit(limit.rlim_cur));
  }
  const int file = memfd_create("wavejit GPU memory", MFD_CLOEXEC);
  void* view = MAP_FAILED;
  if (file >= 0 && ftruncate(file, static_cast<off_t>(size)) == 0)
    view = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, file, 0);
  const int error = errno;
  store->file_ = std::make_shared<MemoryFile>(file);
  if (view == MAP_FAILED) return absl::ErrnoToStatus(error, "cannot make the GPU's memory");
  madvise(view, size, MADV_DONTFORK);
  madvise(view, size, MADV_DONTDUMP);
  store->view_ = static_cast<uint8_t*>(view);
  store->AddHole(kFirstOffset, size - kFirstOffset);
  return store;
}

void BufferStore::AddHole(uint64_t offset, uint64_t size) {
  holes_[offset] = size;
  holes_by_size_.emplace(size, offset);
}

void BufferStore::RemoveHole(uint64_t offset, uint64_t size) {
  holes_.erase(offset);
  holes_by_size_.erase({size, offset});
}

// Linux grants more than it has, and then kills the process that uses it.
uint64_t BufferStore::Room(unsigned gpu, bool is_vram) const {
  return is_vram ? std::min(host_left_, model_.memory_bytes() - vram_used_[gpu]) : host_left_;
}

uint64_t BufferStore::FreeBytes(unsigned gpu, bool is_vram) {
  const std::scoped_lock lock(mutex_);
  ReleaseWhatOthersLeft();
  return Room(gpu, is_vram);
}

uint64_t BufferStore::VramInUse() {
  const std::scoped_lock lock(mutex_);
  return std::reduce(vram_used_.begin(), vram_used_.end());
}

BufferStore::Shared BufferStore::Allocate(uint64_t size, unsigned gpu, bool is_vram) {
  const std::scoped_lock lock(mutex_);
  if (size > Room(gpu, is_vram)) ReleaseWhatOthersLeft();
  if (size > Room(gpu, is_vram)) return nullptr;
  const uint64_t taken = kPageBytes + size;
  const auto hole = holes_by_size_.lower_bound({taken, 0});
  if (hole == holes_by_size_.end()) {
    if (file_limit_ != 0) Warn(AboutFileLimit(file_limit_));
    return nullptr;
  }
  const auto [room, start] = *hole;
  RemoveHole(start, room);
  if (room > taken) AddHole(start + taken, room - taken);
  host_left_ -= size;
  if (is_vram) vram_used_[gpu] += size;
  const uint64_t offset = start + kPageBytes;
  return {new Buffer{{view_ + offset, size}, gpu, is_vram, file_, offset},
          [this](const Buffer* buffer) {
            Free(*buffer);
            delete buffer;
          }};
}

BufferStore::Shared BufferStore::Borrow(uint64_t address, uint64_t size, unsigned gpu) {
  auto* host = std::bit_cast<uint8_t*>(address & -kPageBytes);
  if (msync(host, size, MS_ASYNC) != 0) return nullptr;
  return std::make_shared<Buffer>(std::span(host, size), gpu, false, nullptr, address);
}

BufferStore::Shared BufferStore::Doorbells(unsigned gpu) const {
  const uint64_t offset = (gpu + 1) * kDoorbellBytes;
  return std::make_shared<Buffer>(std::span(view_ + offset, kDoorbellBytes), gpu, false, nullptr,
                                  offset);
}

void BufferStore::Free(const Buffer& buffer) {
  const std::scoped_lock lock(mutex_);
  const Extent extent = {buffer.offset - kPageBytes, buffer.bytes.size() + kPageBytes, buffer.gpu,
                         buffer.is_vram};
  const auto found = shared_.find({file_->identity(), buffer.offset});
  if (found == shared_.end()) {
    Release(extent);
    return;
  }
  if (found->second.expired()) shared_.erase(found);
  held_by_others_.push_back(extent);
  if (held_by_others_.size() >= sweep_at_) ReleaseWhatOthersLeft();
}

// The write lock keeps a late importer out until the label has gone.
void BufferStore::ReleaseWhatOthersLeft() {
  std::erase_if(held_by_others_, [&](const Extent& extent) {
    if (!file_->Lock(F_WRLCK, extent.offset, extent.size)) return false;
    Release(extent);
    file_->Lock(F_UNLCK, extent.offset, extent.size);
    return true;
  });
  sweep_at_ = held_by_others_.size() + held_by_others_.size() / 8 + 1;
}

void BufferStore::Release(const Extent& extent) {
  auto [offset, size, gpu, is_vram] = extent;
  madvise(view_ + offset, size, MADV_REMOVE);
  host_left_ += size - kPageBytes;
  if (is_vram) vram_used_[gpu] -= size - kPageBytes;
  if (const auto after = holes_.find(offset + size); after != holes_.end()) {
    size += after->second;
    RemoveHole(after->first, after->second);
  }
  if (const auto above = holes_.lower_bound(offset); above != holes_.begin()) {
    if (const auto [start, room] = *std::prev(above); start + room == offset) {
      RemoveHole(start, room);
      offset = start, size += room;
    }
  }
  AddHole(offset, size);
}

}  // namespace wavejit::device
