// Views of an address space that note what is asked of them. Both are thread-safe.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <vector>

#include "lib/machine/address_space.h"
#include "llvm/ADT/DenseSet.h"
#include "runtime/capture/description.h"

namespace wavejit::capture {

// For a Program. It notes where instructions are fetched.
class WatchedCode : public AddressSpace {
 public:
  WatchedCode(const AddressSpace& real, bool watches) : real_(real), watches_(watches) {}

  std::optional<Mapping> Find(uint64_t address) const override;
  // Gives the addresses so far, and notes no more.
  std::vector<uint64_t> Stop();

 private:
  const AddressSpace& real_;
  std::atomic<bool> watches_;
  mutable std::mutex mutex_;
  mutable llvm::DenseSet<uint64_t> fetched_;
};

// For an Executor. It shows each mapping only as far as its pages have been reached, so that it is
// asked about every new page, and can copy that before the launch changes it.
class WatchedMemory : public AddressSpace {
 public:
  explicit WatchedMemory(const AddressSpace& real) : real_(real) {}

  std::optional<Mapping> Find(uint64_t address) const override { return Reach(address, false); }
  std::optional<Mapping> FindToWrite(uint64_t address) const override {
    return Reach(address, true);
  }
  std::string Describe(uint64_t address) const override;

  // The rest are for after the launch. This fills in `regions`, `saved` and `written`.
  absl::Status List(Description& launch) const;
  std::span<const uint8_t> FirstContent(uint64_t page) const { return pages_.at(page); }

 private:
  using Runs = std::map<uint64_t, uint64_t>;  // The end of each run of pages, by its start.
  struct Region {
    Mapping mapping;
    std::string name;
    Runs saved;
    Runs written;
  };

  std::optional<Mapping> Reach(uint64_t address, bool writes) const;
  Region& RegionOf(const Mapping& mapping) const;

  const AddressSpace& real_;
  mutable std::mutex mutex_;
  mutable std::map<uint64_t, Region> regions_;
  mutable std::map<uint64_t, std::array<uint8_t, kPageBytes>> pages_;
  mutable const char* failure_ = nullptr;
};

}  // namespace wavejit::capture
