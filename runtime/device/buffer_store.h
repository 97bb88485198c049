#pragma once

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "runtime/device/memory_file.h"
#include "runtime/device/model.h"

namespace wavejit::device {

// What other processes learn of a buffer. It lies in the page before the buffer's bytes.
struct BufferLabel {
  uint64_t magic;
  uint64_t size;
  uint32_t serial;  // Tells it from an earlier buffer in the same place.
  uint32_t gpu;
  bool is_vram;
  uint32_t flags;  // These are the program's own.
  uint32_t metadata_bytes;
  std::array<uint32_t, 64> metadata;
};

// Memory that GPUs can map. It lasts while anything in any process refers to it.
struct Buffer {
  BufferLabel& label() const { return *reinterpret_cast<BufferLabel*>(bytes.data() - kPageBytes); }

  std::span<uint8_t> bytes;
  unsigned gpu = 0;
  bool is_vram = false;
  std::shared_ptr<const MemoryFile> file;  // Null for the program's own memory.
  uint64_t offset = 0;                     // Of the bytes in that file.
};

// Names a buffer to the user's other processes, for as long as the first has it.
struct BufferName {
  uint32_t process, descriptor, page, serial;
};

// A process's buffers. They lie in one sparse file, which the program maps as it would /dev/kfd and
// the render nodes. It is never destroyed. Thread-safe.
class BufferStore {
 public:
  using Shared = std::shared_ptr<const Buffer>;

  static constexpr uint64_t kDoorbellBytes = 0x2000;  // For each GPU.

  static absl::StatusOr<std::unique_ptr<BufferStore>> Create(const Model& model, unsigned gpus);

  const MemoryFile& file() const { return *file_; }

  // `size` is whole pages. Null if there is no room.
  Shared Allocate(uint64_t size, unsigned gpu, bool is_vram);
  // The program's own pages, from the one that holds `address`. Null if any is not mapped.
  static Shared Borrow(uint64_t address, uint64_t size, unsigned gpu);
  Shared Doorbells(unsigned gpu) const;
  uint64_t FreeBytes(unsigned gpu, bool is_vram);
  uint64_t VramInUse();  // On all GPUs.

  // A descriptor in place of a dma-buf, or -1.
  int Export(const Shared& buffer, int flags);
  std::optional<BufferName> Name(const Shared& buffer);
  // These give null for what is no buffer, or is one no more.
  Shared Import(int descriptor);
  Shared Import(const BufferName& name);

  // What the program passes to mmap, with a render node, to reach a buffer.
  uint64_t MmapOffset(const Shared& buffer) const;
  // The buffer of another file that lies at such an offset, which becomes one into that file.
  Shared FindMapped(uint64_t& offset);

 private:
  struct Extent {
    uint64_t offset, size;  // With the label.
    unsigned gpu;
    bool is_vram;
  };

  BufferStore(const Model& model, unsigned gpus) : model_(model), vram_used_(gpus) {}
  bool Publish(const Shared& buffer);
  Shared Import(std::shared_ptr<const MemoryFile> file, uint64_t label_offset);
  uint64_t Room(unsigned gpu, bool is_vram) const;
  void Free(const Buffer& buffer);
  void Release(const Extent& extent);
  void ReleaseWhatOthersLeft();
  void AddHole(uint64_t offset, uint64_t size);
  void RemoveHole(uint64_t offset, uint64_t size);

  const Model& model_;
  std::shared_ptr<const MemoryFile> file_;
  uint8_t* view_ = nullptr;
  uint64_t file_limit_ = 0;  // From `ulimit -f`, if that made the file smaller.

  std::recursive_mutex mutex_;          // A buffer may lose its last reference inside.
  std::map<uint64_t, uint64_t> holes_;  // The size of each unused range of the file, by offset.
  std::set<std::pair<uint64_t, uint64_t>> holes_by_size_;
  std::vector<Extent> held_by_others_;
  size_t sweep_at_ = 1;
  uint64_t host_left_ = 0;
  std::vector<uint64_t> vram_used_;
  uint32_t last_serial_ = 0;

  // Those that were exported or imported, by their file and offset.
  std::map<std::pair<std::optional<MemoryFile::Identity>, uint64_t>, std::weak_ptr<const Buffer>>
      shared_;
  std::map<std::optional<MemoryFile::Identity>, std::weak_ptr<const MemoryFile>> other_files_;
  std::map<uint64_t, std::weak_ptr<const Buffer>> imported_;  // By their address in this process.
};

}  // namespace wavejit::device
