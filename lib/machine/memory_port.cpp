#include "lib/machine/memory_port.h"

#include <algorithm>

#include "absl/strings/str_format.h"

namespace wavejit {

void MemoryPort::Forget() {
  version_ = memory_->version();
  sites.fill({});
  recent_.fill({});
}

bool MemoryPort::HasReached(Access access) const {
  const auto* first = sites.begin() + (access == Access::kLoad ? 0 : kSitesPerDirection);
  return std::any_of(first, first + kSitesPerDirection,
                     [](const Site& site) { return site.size != 0; });
}

bool MemoryPort::Aim(Site& site, uint64_t address, Access access) {
  const bool writes = access != Access::kLoad;
  auto& [mappings, oldest] = recent_[writes ? 1 : 0];
  auto* found = std::ranges::find_if(
      mappings, [&](const Mapping& mapping) { return address - mapping.address < mapping.size; });
  if (found == mappings.end()) {
    std::optional<Mapping> mapping =
        writes ? memory_->FindToWrite(address) : memory_->Find(address);
    if (!mapping || (bounds_ != nullptr && !bounds_->Narrow(*mapping, address))) return false;
    found = &mappings[oldest++ % mappings.size()];
    *found = *mapping;
  }
  if (writes && !found->writable) return false;
  site = {found->address, found->size, found->host, found->trusted ? 0 : found->size};
  return true;
}

std::optional<Site> MemoryPort::FindStray(const BadAccess& access) const {
  if (bounds_ == nullptr || access.space != Space::kGlobal || access.misaligned)
    return std::nullopt;
  const bool writes = access.access != Access::kLoad;
  const std::optional<Mapping> mapping =
      writes ? memory_->FindToWrite(access.address) : memory_->Find(access.address);
  if (!mapping || (writes && !mapping->writable)) return std::nullopt;
  const Site whole = {mapping->address, mapping->size, mapping->host};
  return whole.Holds(access.address, access.bytes) ? std::optional(whole) : std::nullopt;
}

const uint8_t* MemoryPort::FindScalar(Site& site, uint64_t address, uint64_t bytes) {
  if (Aim(site, address, Access::kLoad) && site.Holds(address, bytes)) {
    return site.HostOf(address);
  }
  // Compilers widen scalar loads, trusting that the rest of a cache line can be read.
  uint64_t readable_end = 0;
  for (uint64_t i = 0; i < bytes; ++i) {
    const uint64_t next = address + i;
    if (site.Holds(next, 1) || Aim(site, next, Access::kLoad)) {
      line[i] = *site.HostOf(next);
    } else if (next < readable_end) {
      line[i] = 0;
    } else {
      bad_access = {Space::kGlobal, Access::kLoad, address, static_cast<unsigned>(bytes)};
      return nullptr;
    }
    readable_end = (next | 63) + 1;
  }
  return line.data();
}

bool MemoryPort::IsReadOnly(uint64_t address) const {
  const std::optional<Mapping> mapping = memory_->Find(address);
  return mapping && !mapping->writable;
}

void MemoryPort::Blame(const HostFault& fault) {
  const auto holds = [&](const auto& mapping) {
    const uint64_t offset = fault.address - reinterpret_cast<uintptr_t>(mapping.host);
    bad_access = {.address = mapping.address + offset, .host_fault = fault};
    return offset < mapping.size;
  };
  if (std::ranges::any_of(sites, holds)) return;
  for (const Recent& recent : recent_) {
    if (std::ranges::any_of(recent.mappings, holds)) return;
  }
  if (std::ranges::any_of(memory_->Mappings(), holds)) return;
  // No kernel's mistake leads here.
  absl::FPrintF(stderr, "wavejit: internal error: native code reached %#x\n", fault.address);
  std::abort();
}

std::string MemoryPort::DescribeBadAccess(uint32_t scratch_bytes) const {
  constexpr const char* kVerbs[] = {"load", "store", "atomic"};
  const BadAccess& bad = bad_access;
  if (bad.host_fault) {
    const std::string what =
        absl::StrFormat("access to %s", std::string(bad.host_fault->Describe()));
    const Mapping mapping = memory_->Find(bad.address).value_or(Mapping());
    const bool is_buffer = !memory_->NameOf(mapping.address).empty();
    return is_buffer ? what + ", " + memory_->Describe(bad.address) : what;
  }
  const std::string what =
      absl::StrFormat("%s of %d bytes", kVerbs[static_cast<int>(bad.access)], bad.bytes);
  if (bad.misaligned) return "misaligned " + what;
  if (bad.space == Space::kScratch) {
    return absl::StrFormat("out-of-bounds scratch %s at offset %d; each lane has %d bytes", what,
                           bad.address, scratch_bytes);
  }
  const std::optional<Mapping> mapping = memory_->Find(bad.address);
  if (!mapping && bad.address >> 8 == kWaveSyncAperture >> 8) {
    return "global wave sync needs a cooperative launch";
  }
  if (mapping && !mapping->writable && bad.access != Access::kLoad) {
    return what + " to read-only memory, " + memory_->Describe(bad.address);
  }
  return "out-of-bounds " + what + ", " + memory_->Describe(bad.address);
}

}  // namespace wavejit
