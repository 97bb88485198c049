#include "runtime/api/address_plan.h"

#include <algorithm>
#include <bit>
#include <iterator>

#include "absl/strings/str_cat.h"

namespace wavejit {
namespace {

constexpr uint64_t kFirstAddress = uint64_t{1} << 32;  // A truncated pointer is a fault.
// Linux puts heaps and mappings above this, so they can keep their addresses on the device.
constexpr uint64_t kAddressLimit = uint64_t{1} << 46;
constexpr uint64_t kMinGap = uint64_t{1} << 20;
constexpr uint64_t kMaxAlignment = uint64_t{1} << 32;
constexpr uint64_t kMaxStray = uint64_t{1} << 36;  // A 32-bit index into 16-byte elements.

}  // namespace

AddressPlan::AddressPlan()
    : ends_{{kFirstAddress, kFirstAddress}, {kAddressLimit, kAddressLimit}},
      holes_{{kAddressLimit - kFirstAddress, kFirstAddress}} {}

absl::StatusOr<uint64_t> AddressPlan::Reserve(uint64_t size) {
  const std::scoped_lock lock(mutex_);
  const auto [width, hole] = *holes_.rbegin();
  const uint64_t gap = (width - std::min(size, width)) / 2;
  if (gap < kMinGap) {
    return absl::ResourceExhaustedError(
        absl::StrCat("out of memory: no GPU addresses are left for ", size, " bytes"));
  }
  const uint64_t alignment = std::min(std::bit_floor(gap / 16), kMaxAlignment);
  const uint64_t start = (hole + gap) & ~(alignment - 1);
  const uint64_t end = start + size;

  // Every node is allocated before the plan changes, so running out of memory leaves it whole.
  std::set<Hole> halves = {{start - hole, hole}, {hole + width - end, end}};
  ends_.emplace(start, end);
  holes_.erase({width, hole});
  holes_.merge(halves);
  return start;
}

void AddressPlan::Release(uint64_t start) {
  const std::scoped_lock lock(mutex_);
  const auto range = ends_.find(start);
  const uint64_t below = std::prev(range)->second;
  const uint64_t above = std::next(range)->first;
  holes_.erase({above - range->second, range->second});
  auto joined = holes_.extract({start - below, below});
  joined.value().first = above - below;
  holes_.insert(std::move(joined));
  ends_.erase(range);
}

std::optional<uint64_t> AddressPlan::Nearest(uint64_t address) const {
  if (address < kFirstAddress || address >= kAddressLimit) return std::nullopt;
  const std::scoped_lock lock(mutex_);
  const auto above = ends_.upper_bound(address);
  const auto below = std::prev(above);
  const uint64_t past = address - std::min(address, below->second);
  const uint64_t before = above->first - address;
  if (std::min(past, before) > kMaxStray) return std::nullopt;
  return past <= before ? below->first : above->first;
}

}  // namespace wavejit
