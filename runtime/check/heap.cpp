#include "runtime/check/heap.h"

#include "absl/strings/str_format.h"

namespace wavejit::check {
namespace {

// Runtimes place blocks at multiples of this, so the padding leaves no gap before the next.
constexpr uint64_t kPadding = 4096;
constexpr uint64_t kMostHeldBytes = 256 << 20;

}  // namespace

uint64_t Heap::Padded(uint64_t size) {
  return size == 0 || size > UINT64_MAX / 2 ? size : (size + 2 * kPadding - 1) & -kPadding;
}

void Heap::Add(uint64_t address, uint64_t size) {
  const std::scoped_lock lock(mutex_);
  // Blocks that the runtime freed by another call, or when it shut down.
  auto stale = blocks_.upper_bound(address);
  while (stale != blocks_.end() && stale->second.start < address + Padded(size)) {
    if (std::erase(freed_, stale->first) != 0) freed_bytes_ -= stale->first - stale->second.start;
    stale = blocks_.erase(stale);
  }
  blocks_[address + Padded(size)] = {address, size};
}

Heap::Blocks::const_iterator Heap::FindStart(uint64_t address) const {
  const auto found = blocks_.upper_bound(address);
  return found != blocks_.end() && found->second.start == address ? found : blocks_.end();
}

uint64_t Heap::SizeInRuntime(uint64_t address, uint64_t size) const {
  const std::scoped_lock lock(mutex_);
  const auto found = FindStart(address);
  return found == blocks_.end() ? size : found->first - address;
}

uint64_t Heap::Retire(uint64_t address) {
  const std::scoped_lock lock(mutex_);
  if (address != 0) {
    const auto found = FindStart(address);
    if (found == blocks_.end()) return address;
    if (!std::exchange(blocks_.at(found->first).is_freed, true)) {
      freed_.push_back(found->first);
      freed_bytes_ += found->first - address;
    }
  }
  if (freed_bytes_ <= kMostHeldBytes) return 0;
  const auto oldest = blocks_.extract(freed_.front());
  freed_.pop_front();
  freed_bytes_ -= oldest.key() - oldest.mapped().start;
  return oldest.mapped().start;
}

Heap::Blocks::const_iterator Heap::FindViolated(uint64_t start, uint64_t end) const {
  const auto found = blocks_.upper_bound(start);
  if (found == blocks_.end() || found->second.start >= end) return blocks_.end();
  const Block& block = found->second;
  return block.is_freed || end > block.start + block.size ? found : blocks_.end();
}

bool Heap::Narrow(Mapping& mapping, uint64_t address) const {
  const std::scoped_lock lock(mutex_);
  if (FindViolated(address, address + 1) != blocks_.end()) return false;
  const auto next = blocks_.upper_bound(address);
  uint64_t start = next == blocks_.begin() ? 0 : std::prev(next)->first;
  uint64_t end = next == blocks_.end() ? UINT64_MAX : next->second.start;
  if (end <= address) {
    start = end;
    end += next->second.size;
  }
  start = std::max(start, mapping.address);
  mapping.size = std::min(end, mapping.address + mapping.size) - start;
  mapping.host += start - mapping.address;
  mapping.address = start;
  return true;
}

std::optional<Heap::Violation> Heap::Judge(uint64_t start, uint64_t end) const {
  const std::scoped_lock lock(mutex_);
  const auto found = FindViolated(start, end);
  if (found == blocks_.end()) return std::nullopt;
  const auto name = [](const Block& block) {
    return absl::StrFormat("the %sallocation at %#x (%d bytes)", block.is_freed ? "freed " : "",
                           block.start, block.size);
  };
  const Block& block = found->second;
  const uint64_t block_end = block.start + block.size;
  if (block.is_freed && start < block_end) {
    return Violation{"memory is used after it was freed",
                     absl::StrFormat("at offset %d of %s",
                                     static_cast<int64_t>(start - block.start), name(block))};
  }
  const uint64_t past = std::max(start, block_end) - block_end;
  const auto next = std::next(found);
  const bool is_before = next != blocks_.end() && next->second.start - start < past;
  return Violation{"an access is out of bounds",
                   is_before ? absl::StrFormat("%d bytes before %s", next->second.start - start,
                                               name(next->second))
                             : absl::StrFormat("%d bytes past the end of %s", past, name(block))};
}

}  // namespace wavejit::check
