#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <stdexcept>

#include "lib/machine/address_space.h"
#include "runtime/device/buffer_store.h"

namespace wavejit::device {

inline constexpr uint64_t kAddressEnd = uint64_t{1} << 47;

// Unwinds a packet that names memory which the GPU cannot reach.
struct BadAddress : std::runtime_error {
  BadAddress(const std::string& what, uint64_t at) : runtime_error(what), address(at) {}
  uint64_t address;
};

// What one GPU can reach: buffers, and ranges of the host's memory at their own addresses.
// Thread-safe.
class GpuMemory {
 public:
  // These two give false if the range holds a buffer already.
  bool Map(uint64_t address, uint64_t size, BufferStore::Shared buffer, uint64_t offset,
           bool writable);
  bool MapHost(uint64_t address, uint64_t size, bool writable);
  // Cuts the range out of this buffer's mappings, or of all buffers' if it is null.
  void Unmap(uint64_t address, uint64_t size, const Buffer* buffer);
  void UnmapHost(uint64_t address, uint64_t size);

  // Before any launch. A fault in the peer's memory then says whose it is.
  void AddPeer(unsigned index, const GpuMemory& peer) { space_.peers.emplace(index, &peer.space_); }

  const AddressSpace& space() const { return space_; }
  // The rest throw BadAddress. This gives what lies in one mapping, up to `bytes`.
  std::span<uint8_t> Piece(uint64_t address, uint64_t bytes, bool writes) const;
  template <typename T>
  T* At(uint64_t address, uint64_t count = 1) const {
    return reinterpret_cast<T*>(Whole(address, count * sizeof(T), alignof(T), !std::is_const_v<T>));
  }
  // Reads a dword that another queue or the host may be writing.
  uint32_t Poll(uint64_t address) const {
    return __atomic_load_n(At<const uint32_t>(address), __ATOMIC_ACQUIRE);
  }
  void Copy(uint64_t to, uint64_t from, uint64_t bytes) const;
  // Repeats the four bytes of `pattern`.
  void Fill(uint64_t to, uint32_t pattern, uint64_t bytes) const;

 private:
  struct Mapped {
    uint64_t start;
    BufferStore::Shared buffer;
  };

  struct Space : AddressSpace {
    std::string Describe(uint64_t address) const override;

    std::map<unsigned, const Space*> peers;
  };

  bool HoldsBuffer(uint64_t address, uint64_t size) const;
  uint8_t* Whole(uint64_t address, uint64_t bytes, size_t alignment, bool writes) const;

  Space space_;
  std::mutex mutex_;
  std::map<uint64_t, Mapped> buffers_;  // By their end.
};

}  // namespace wavejit::device
