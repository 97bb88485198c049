#include "runtime/debug/journal.h"

#include <algorithm>
#include <cstring>
#include <ranges>

namespace wavejit::debug {
namespace {

// A captured launch may write a few bytes of a mapping of many gigabytes.
constexpr uint64_t kChunkBytes = 64 << 20;
// An access that starts in a chunk must lie within it.
constexpr uint64_t kOverlapBytes = 64;

}  // namespace

std::optional<Mapping> Journal::FindToWrite(uint64_t address) const {
  std::optional<Mapping> part = real_.FindToWrite(address);
  if (!part || !part->writable) return part;
  const uint64_t start = (address - part->address) / kChunkBytes * kChunkBytes;
  part->address += start;
  part->host += start;
  part->size = std::min(part->size - start, kChunkBytes + kOverlapBytes);
  if (copied_.emplace(part->address, part->size).second)
    copies_.push_back({*part, {part->host, part->host + part->size}});
  return part;
}

// Where copies overlap, the oldest is right.
void Journal::Undo() const {
  for (const auto& [part, bytes] : std::views::reverse(copies_)) {
    // A program may have freed a buffer since.
    const std::optional<Mapping> now = real_.Find(part.address);
    if (now && now->host + (part.address - now->address) == part.host &&
        now->address + now->size >= part.address + part.size) {
      std::memcpy(part.host, bytes.data(), bytes.size());
    }
  }
}

}  // namespace wavejit::debug
