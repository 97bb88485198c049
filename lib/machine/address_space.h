#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"

namespace wavejit {

// Flat addresses in these 4 GiB windows reach LDS and scratch.
inline constexpr uint64_t kLdsAperture = uint64_t{1} << 48;
inline constexpr uint64_t kScratchAperture = uint64_t{2} << 48;
// The specs reach the scratch of any lane of the wave from here, with its number at bit 32.
inline constexpr uint64_t kLaneScratch = kScratchAperture + (uint64_t{1} << 40);
constexpr bool IsLaneScratch(uint64_t flat) { return flat >> 37 == kLaneScratch >> 37; }

// Host memory that kernels see at a GPU address.
struct Mapping {
  uint64_t address = 0;
  uint64_t size = 0;
  uint8_t* host = nullptr;
  bool writable = true;
  bool trusted = false;  // Then only the bytes that a kernel names are known to exist.
};

// Translates and checks GPU addresses. It owns no memory. Thread-safe; a mapping must outlive the
// launches that use it.
class AddressSpace {
 public:
  virtual ~AddressSpace() = default;

  // `name` appears in faults, as in "argument 2". Fails if the range overlaps another.
  absl::Status Map(const Mapping& mapping, std::string name);
  // Removes the mapping that starts at `address`; false if there is none.
  bool Unmap(uint64_t address);
  // These two cut other mappings out of a range, in one step that no launch sees half done.
  void Remap(const Mapping& mapping, std::string name);
  void UnmapRange(uint64_t address, uint64_t size);
  // Makes every GPU address outside the mappings the same host address, unchecked.
  void TrustHostAddresses();

  // These three are all that a launch asks, so a subclass can watch which memory it reaches.
  virtual std::optional<Mapping> Find(uint64_t address) const;
  virtual std::optional<Mapping> FindToWrite(uint64_t address) const { return Find(address); }
  // Places an address for a person, as in "4 bytes past the end of argument 2 (1024 bytes)".
  virtual std::string Describe(uint64_t address) const;

  // By address.
  std::vector<Mapping> Mappings() const;
  // Of the mapping that starts at `address`; empty if there is none.
  std::string NameOf(uint64_t address) const;
  // Grows with each removal, so that cached translations can be dropped.
  uint64_t version() const { return version_.load(std::memory_order_acquire); }

  // For a child after fork. The parent's other threads may have been reading, but not writing.
  void UnlockAfterFork() { std::construct_at(&mutex_); }

 private:
  struct Entry {
    Mapping mapping;
    std::string name;
  };

  void Cut(uint64_t start, uint64_t end);

  mutable std::mutex mutex_;
  std::map<uint64_t, Entry> entries_;
  bool trusting_ = false;
  std::atomic<uint64_t> version_ = 0;
};

}  // namespace wavejit
