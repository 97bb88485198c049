// How buffers pass between processes.

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <bit>

#include "runtime/device/buffer_store.h"

namespace wavejit::device {
namespace {

constexpr uint64_t kMagic = 0x3166'7562'6a76'6177;
// With this bit, an offset for mmap is an imported buffer's address in this process.
constexpr uint64_t kImported = uint64_t{1} << 60;

}  // namespace

bool BufferStore::Publish(const Shared& buffer) {
  if (buffer->file == nullptr || !buffer->file->IsOpen()) return false;
  const std::scoped_lock lock(mutex_);
  if (shared_.try_emplace({buffer->file->identity(), buffer->offset}, buffer).second)
    buffer->label() = {kMagic, buffer->bytes.size(), ++last_serial_, buffer->gpu, buffer->is_vram};
  return true;
}

int BufferStore::Export(const Shared& buffer, int flags) {
  if (!Publish(buffer)) return -1;
  MemoryFile own(getpid(), buffer->file->descriptor());
  return own.Lock(F_RDLCK, buffer->offset - kPageBytes, kPageBytes) ? own.Release(flags) : -1;
}

std::optional<BufferName> BufferStore::Name(const Shared& buffer) {
  if (!Publish(buffer)) return std::nullopt;
  return BufferName{static_cast<uint32_t>(getpid()),
                    static_cast<uint32_t>(buffer->file->descriptor()),
                    static_cast<uint32_t>(buffer->offset / kPageBytes - 1), buffer->label().serial};
}

BufferStore::Shared BufferStore::Import(int descriptor) {
  const std::optional<uint64_t> held = MemoryFile::HeldBy(descriptor);
  return held ? Import(std::make_shared<MemoryFile>(getpid(), descriptor), *held) : nullptr;
}

BufferStore::Shared BufferStore::Import(const BufferName& name) {
  const Shared buffer =
      Import(std::make_shared<MemoryFile>(name.process, name.descriptor), name.page * kPageBytes);
  return buffer != nullptr && buffer->label().serial == name.serial ? buffer : nullptr;
}

BufferStore::Shared BufferStore::Import(std::shared_ptr<const MemoryFile> file,
                                        uint64_t label_offset) {
  const std::scoped_lock lock(mutex_);
  const std::pair key(file->identity(), label_offset + kPageBytes);
  if (const auto known = shared_.find(key); known != shared_.end()) {
    if (Shared buffer = known->second.lock()) return buffer;
  }
  // One description holds all the buffers from a process, since descriptors are few.
  std::erase_if(other_files_, [](const auto& each) { return each.second.expired(); });
  if (auto known = other_files_.try_emplace(key.first, file).first->second.lock())
    file = std::move(known);
  if (!file->Lock(F_RDLCK, label_offset, kPageBytes)) return nullptr;
  BufferLabel label = {};
  void* view = MAP_FAILED;
  const auto at = static_cast<off_t>(label_offset);
  if (pread(file->descriptor(), &label, sizeof label, at) == sizeof label &&
      label.magic == kMagic && label.gpu < vram_used_.size())
    view = MapUnseen(nullptr, kPageBytes + label.size, PROT_READ | PROT_WRITE, MAP_SHARED,
                     file->descriptor(), label_offset);
  if (view == MAP_FAILED) {
    file->Lock(F_UNLCK, label_offset, kPageBytes);
    return nullptr;
  }
  madvise(view, kPageBytes + label.size, MADV_DONTFORK);
  const std::span bytes(static_cast<uint8_t*>(view) + kPageBytes, label.size);
  const auto forget = [this, key, view](const Buffer* buffer) {
    const std::scoped_lock forgetting(mutex_);
    imported_.erase(std::bit_cast<uint64_t>(buffer->bytes.data()));
    munmap(view, kPageBytes + buffer->bytes.size());
    // Another thread may have imported it again meanwhile.
    if (const auto found = shared_.find(key); found != shared_.end() && found->second.expired()) {
      shared_.erase(found);
      buffer->file->Lock(F_UNLCK, key.second - kPageBytes, kPageBytes);
    }
    delete buffer;
  };
  const Shared buffer(new Buffer{bytes, label.gpu, label.is_vram, std::move(file), key.second},
                      forget);
  shared_[key] = imported_[std::bit_cast<uint64_t>(bytes.data())] = buffer;
  return buffer;
}

uint64_t BufferStore::MmapOffset(const Shared& buffer) const {
  const bool is_imported = buffer->file != nullptr && buffer->file != file_;
  return is_imported ? kImported | std::bit_cast<uint64_t>(buffer->bytes.data()) : buffer->offset;
}

BufferStore::Shared BufferStore::FindMapped(uint64_t& offset) {
  if ((offset & kImported) == 0) return nullptr;
  const std::scoped_lock lock(mutex_);
  const auto above = imported_.upper_bound(offset - kImported);
  if (above == imported_.begin()) return nullptr;
  const uint64_t into = offset - kImported - std::prev(above)->first;
  Shared buffer = std::prev(above)->second.lock();
  if (buffer == nullptr || into >= buffer->bytes.size()) return nullptr;
  offset = buffer->offset + into;
  return buffer;
}

}  // namespace wavejit::device
