#include "runtime/device/gpu_memory.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "absl/strings/str_format.h"

namespace wavejit::device {

std::string GpuMemory::Space::Describe(uint64_t address) const {
  for (const auto& [index, peer] : peers) {
    if (!Find(address) && peer->Find(address)) {
      return absl::StrFormat("%s, which is mapped for GPU %d but not for this one",
                             peer->AddressSpace::Describe(address), index);
    }
  }
  return AddressSpace::Describe(address);
}

bool GpuMemory::HoldsBuffer(uint64_t address, uint64_t size) const {
  const auto next = buffers_.upper_bound(address);
  return next != buffers_.end() && next->second.start < address + size;
}

// It replaces host ranges, which the program may have freed unannounced.
bool GpuMemory::Map(uint64_t address, uint64_t size, BufferStore::Shared buffer, uint64_t offset,
                    bool writable) {
  const std::scoped_lock lock(mutex_);
  if (HoldsBuffer(address, size)) return false;
  space_.Remap(
      {address, size, &buffer->bytes[offset], writable},
      absl::StrFormat("the %s memory at %#x", buffer->is_vram ? "device" : "host", address));
  buffers_.emplace(address + size, Mapped{address, std::move(buffer)});
  return true;
}

bool GpuMemory::MapHost(uint64_t address, uint64_t size, bool writable) {
  const std::scoped_lock lock(mutex_);
  if (HoldsBuffer(address, size)) return false;
  const std::optional<Mapping> old = space_.Find(address);
  if (!old || old->address + old->size < address + size || old->writable != writable) {
    space_.Remap({address, size, std::bit_cast<uint8_t*>(address), writable},
                 absl::StrFormat("the host memory at %#x", address));
  }
  return true;
}

void GpuMemory::Unmap(uint64_t address, uint64_t size, const Buffer* buffer) {
  const std::scoped_lock lock(mutex_);
  const uint64_t end = address + size;
  for (auto next = buffers_.upper_bound(address);
       next != buffers_.end() && next->second.start < end;) {
    const auto entry = next++;
    auto& [old_end, mapped] = *entry;
    if (buffer != nullptr && mapped.buffer.get() != buffer) continue;
    const uint64_t from = std::max(address, mapped.start);
    space_.UnmapRange(from, std::min(end, old_end) - from);
    if (mapped.start < address) buffers_.emplace(address, mapped);
    if (old_end > end) {
      mapped.start = end;
    } else {
      buffers_.erase(entry);
    }
  }
}

void GpuMemory::UnmapHost(uint64_t address, uint64_t size) {
  const std::scoped_lock lock(mutex_);
  const uint64_t end = address + size;
  for (auto next = buffers_.upper_bound(address);
       next != buffers_.end() && next->second.start < end; ++next) {
    if (next->second.start > address) space_.UnmapRange(address, next->second.start - address);
    address = next->first;
  }
  if (address < end) space_.UnmapRange(address, end - address);
}

std::span<uint8_t> GpuMemory::Piece(uint64_t address, uint64_t bytes, bool writes) const {
  const std::optional<Mapping> mapping = space_.Find(address);
  if (!mapping || (writes && !mapping->writable)) {
    throw BadAddress(absl::StrFormat("it cannot %s address %#x, %s", writes ? "write" : "read",
                                     address, space_.Describe(address)),
                     address);
  }
  const uint64_t offset = address - mapping->address;
  return {mapping->host + offset, std::min(bytes, mapping->size - offset)};
}

uint8_t* GpuMemory::Whole(uint64_t address, uint64_t bytes, size_t alignment, bool writes) const {
  const std::span<uint8_t> piece = Piece(address, bytes, writes);
  if (piece.size() == bytes && address % alignment == 0) return piece.data();
  throw BadAddress(absl::StrFormat("its %d bytes at %#x are misaligned or pass the end of their "
                                   "allocation",
                                   bytes, address),
                   address + piece.size());
}

void GpuMemory::Copy(uint64_t to, uint64_t from, uint64_t bytes) const {
  for (uint64_t done = 0; done < bytes;) {
    const std::span<uint8_t> source = Piece(from + done, bytes - done, false);
    const std::span<uint8_t> destination = Piece(to + done, source.size(), true);
    std::memmove(destination.data(), source.data(), destination.size());
    done += destination.size();
  }
}

void GpuMemory::Fill(uint64_t to, uint32_t pattern, uint64_t bytes) const {
  for (uint64_t done = 0; done < bytes;) {
    const std::span<uint8_t> piece = Piece(to + done, bytes - done, true);
    const uint32_t turned = std::rotr(pattern, static_cast<int>(done % 4 * 8));
    const size_t whole = piece.size() / 4 * 4;
    for (size_t i = 0; i < whole; i += 4) std::memcpy(&piece[i], &turned, 4);
    std::memcpy(piece.data() + whole, &turned, piece.size() - whole);
    done += piece.size();
  }
}

}  // namespace wavejit::device
