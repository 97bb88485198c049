#include "lib/machine/address_space.h"

#include <algorithm>
#include <iterator>

#include "absl/strings/str_format.h"

namespace wavejit {
namespace {

// Even a trusted address cannot be in the null page or outside the process.
constexpr uint64_t kFirstHostAddress = 4096;
constexpr uint64_t kHostAddressEnd = uint64_t{1} << 47;
// Further than this from a mapping, an address has probably nothing to do with it.
constexpr uint64_t kNearby = uint64_t{1} << 32;

uint64_t EndOf(const Mapping& mapping) { return mapping.address + mapping.size; }

}  // namespace

absl::Status AddressSpace::Map(const Mapping& mapping, std::string name) {
  if (EndOf(mapping) < mapping.address) {
    return absl::InvalidArgumentError(name + " runs past the last address");
  }
  const std::scoped_lock lock(mutex_);
  auto clash = entries_.lower_bound(mapping.address);
  if (clash != entries_.begin() && EndOf(std::prev(clash)->second.mapping) > mapping.address) {
    --clash;
  }
  if (clash != entries_.end() &&
      (clash->first < EndOf(mapping) || clash->first == mapping.address)) {
    return absl::InvalidArgumentError(name + " overlaps " + clash->second.name);
  }
  entries_.emplace(mapping.address, Entry{mapping, std::move(name)});
  if (trusting_) ++version_;  // The mapping hides host addresses.
  return absl::OkStatus();
}

bool AddressSpace::Unmap(uint64_t address) {
  const std::scoped_lock lock(mutex_);
  if (entries_.erase(address) == 0) return false;
  ++version_;
  return true;
}

void AddressSpace::Cut(uint64_t start, uint64_t end) {
  auto next = entries_.lower_bound(start);
  if (next != entries_.begin() && EndOf(std::prev(next)->second.mapping) > start) --next;
  if (next == entries_.end() || next->first >= end) return;
  while (next != entries_.end() && next->first < end) {
    Entry after = next->second;
    if (next->first < start) {
      next->second.mapping.size = start - next->first;
      ++next;
    } else {
      next = entries_.erase(next);
    }
    Mapping& rest = after.mapping;
    if (EndOf(rest) <= end) continue;
    rest.host += end - rest.address;
    rest.size -= end - rest.address;
    rest.address = end;
    next = entries_.emplace(end, std::move(after)).first;
  }
  ++version_;
}

void AddressSpace::Remap(const Mapping& mapping, std::string name) {
  const std::scoped_lock lock(mutex_);
  Cut(mapping.address, EndOf(mapping));
  entries_.emplace(mapping.address, Entry{mapping, std::move(name)});
}

void AddressSpace::UnmapRange(uint64_t address, uint64_t size) {
  const std::scoped_lock lock(mutex_);
  Cut(address, address + size);
}

void AddressSpace::TrustHostAddresses() {
  const std::scoped_lock lock(mutex_);
  trusting_ = true;
}

std::optional<Mapping> AddressSpace::Find(uint64_t address) const {
  const std::scoped_lock lock(mutex_);
  const auto above = entries_.upper_bound(address);
  uint64_t gap_start = kFirstHostAddress;
  if (above != entries_.begin()) {
    const Mapping& below = std::prev(above)->second.mapping;
    if (address < EndOf(below)) return below;
    gap_start = std::max(gap_start, EndOf(below));
  }
  const uint64_t gap_end =
      above == entries_.end() ? kHostAddressEnd : std::min(above->first, kHostAddressEnd);
  if (!trusting_ || address < gap_start || address >= gap_end) return std::nullopt;
  auto* host = reinterpret_cast<uint8_t*>(gap_start);  // NOLINT(performance-no-int-to-ptr)
  return Mapping{.address = gap_start, .size = gap_end - gap_start, .host = host, .trusted = true};
}

std::vector<Mapping> AddressSpace::Mappings() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Mapping> mappings;
  mappings.reserve(entries_.size());
  for (const auto& [address, entry] : entries_) mappings.push_back(entry.mapping);
  return mappings;
}

std::string AddressSpace::NameOf(uint64_t address) const {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(address);
  return found == entries_.end() ? "" : found->second.name;
}

std::string AddressSpace::Describe(uint64_t address) const {
  const std::scoped_lock lock(mutex_);
  const auto name = [](const Entry& entry) {
    return absl::StrFormat("%s (%d bytes)", entry.name, entry.mapping.size);
  };
  const auto above = entries_.upper_bound(address);
  const uint64_t before = above == entries_.end() ? UINT64_MAX : above->first - address;
  if (above != entries_.begin()) {
    const Entry& below = std::prev(above)->second;
    if (address < EndOf(below.mapping)) {
      return absl::StrFormat("at offset %d of %s", address - below.mapping.address, name(below));
    }
    const uint64_t past = address - EndOf(below.mapping);
    if (past <= before && past < kNearby) {
      return absl::StrFormat("%d bytes past the end of %s", past, name(below));
    }
  }
  if (before < kNearby && address >= kFirstHostAddress) {
    return absl::StrFormat("%d bytes before %s", before, name(above->second));
  }
  return "in no buffer";
}

}  // namespace wavejit
