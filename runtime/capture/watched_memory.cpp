#include "runtime/capture/watched_memory.h"

#include <algorithm>
#include <cstring>

#include "lib/support/host_fault.h"

namespace wavejit::capture {
namespace {

// Gives the run that then holds the page.
Range AddPage(std::map<uint64_t, uint64_t>& runs, uint64_t page) {
  const auto after = runs.upper_bound(page);
  auto run = after == runs.begin() ? runs.end() : std::prev(after);
  if (run == runs.end() || run->second < page) run = runs.emplace_hint(after, page, page);
  run->second = std::max(run->second, page + kPageBytes);
  if (after != runs.end() && after->first == run->second) {
    run->second = after->second;
    runs.erase(after);
  }
  return {run->first, run->second - run->first};
}

}  // namespace

std::optional<Mapping> WatchedCode::Find(uint64_t address) const {
  std::optional<Mapping> mapping = real_.Find(address);
  if (mapping && watches_) {
    const std::scoped_lock lock(mutex_);
    fetched_.insert(address);
  }
  return mapping;
}

std::vector<uint64_t> WatchedCode::Stop() {
  const std::scoped_lock lock(mutex_);
  watches_ = false;
  const llvm::DenseSet<uint64_t> fetched = std::exchange(fetched_, {});
  return {fetched.begin(), fetched.end()};
}

WatchedMemory::Region& WatchedMemory::RegionOf(const Mapping& mapping) const {
  const auto [entry, is_new] = regions_.try_emplace(mapping.address, Region{mapping});
  if (is_new) entry->second.name = real_.NameOf(mapping.address);
  if (entry->second.mapping.size != mapping.size) failure_ = "its memory was remapped while it ran";
  return entry->second;
}

std::optional<Mapping> WatchedMemory::Reach(uint64_t address, bool writes) const {
  std::optional<Mapping> mapping = real_.Find(address);
  const std::scoped_lock lock(mutex_);
  if (!mapping || failure_ != nullptr) return mapping;
  const uint64_t page = address & -kPageBytes;
  try {
    Region& region = RegionOf(*mapping);
    if (const auto [copy, is_new] = pages_.try_emplace(page); is_new) {
      uint8_t* kept = copy->second.data();
      const uint8_t* host = mapping->host + (page - mapping->address);
      if (TryHostAccess([&] { std::memcpy(kept, host, kPageBytes); }))
        failure_ = "it reaches memory that the host refuses";
    }
    Range run = AddPage(region.saved, page);
    if (writes && mapping->writable) run = AddPage(region.written, page);
    mapping = {run.address, run.size, mapping->host + (run.address - mapping->address),
               mapping->writable};
    if (pages_.size() * kPageBytes > kMaxSavedBytes)
      failure_ = "it reaches more than the limit of 4 GiB";
  } catch (const std::bad_alloc&) {
    // Nothing may unwind through native code.
    failure_ = "out of memory";
  }
  if (failure_ != nullptr) pages_.clear();
  return mapping;
}

// A replay can word the same fault only if it has the mappings on either side.
std::string WatchedMemory::Describe(uint64_t address) const {
  const std::vector<Mapping> all = real_.Mappings();
  const auto above = std::ranges::upper_bound(all, address, {}, &Mapping::address);
  const std::scoped_lock lock(mutex_);
  if (above != all.end()) RegionOf(*above);
  if (above != all.begin()) RegionOf(*std::prev(above));
  return real_.Describe(address);
}

absl::Status WatchedMemory::List(Description& launch) const {
  if (failure_ != nullptr) return absl::ResourceExhaustedError(failure_);
  for (const auto& [address, region] : regions_) {
    launch.regions.push_back(
        {{address, region.mapping.size}, region.mapping.writable, region.name});
    for (const auto [start, end] : region.saved) launch.saved.push_back({start, end - start});
    for (const auto [start, end] : region.written) launch.written.push_back({start, end - start});
  }
  return absl::OkStatus();
}

}  // namespace wavejit::capture
