#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "lib/machine/address_space.h"
#include "lib/support/host_fault.h"

namespace wavejit {

enum class Space : uint8_t { kGlobal, kFlat, kLds, kScratch };
enum class Access : uint8_t { kLoad, kStore, kAtomic };

// The mapping that an instruction used last. Native code reads it.
struct Site {
  uint64_t address = 0;
  uint64_t size = 0;
  uint8_t* host = nullptr;
  uint64_t backed_size = 0;  // `size` if any of its bytes may be read, and otherwise 0.
  uintptr_t fetched = 0;     // How far gathers have prefetched.

  bool Holds(uint64_t start, uint64_t bytes) const {
    return start - address < size && bytes <= size - (start - address);
  }
  uint8_t* HostOf(uint64_t start) const { return host + (start - address); }
};

// The page of global wave sync, if a cooperative queue has mapped it.
inline constexpr uint64_t kWaveSyncAperture = uint64_t{3} << 48;

// Instructions whose site numbers agree modulo this share a site.
inline constexpr unsigned kSitesPerDirection = 128;

// The place in MemoryPort::sites.
constexpr unsigned SiteIndex(unsigned number, Access access) {
  return number % kSitesPerDirection + (access == Access::kLoad ? 0 : kSitesPerDirection);
}

inline constexpr unsigned kMaxApproximations = 256;

// How often the guard of an access has failed. It has a Site's size, so as to share its offset.
struct Misses {
  uint64_t pc = 0;
  uint64_t irregular = 0;  // The lanes did not lie as was assumed.
  uint64_t outside = 0;    // They did, but not all within the site's mapping or LDS.
  std::array<uint64_t, 2> unused = {};
};
static_assert(sizeof(Misses) == sizeof(Site));

struct BadAccess {
  Space space = Space::kGlobal;
  Access access = Access::kLoad;
  uint64_t address = 0;
  unsigned bytes = 0;
  std::optional<uint32_t> lane;
  bool misaligned = false;
  std::optional<HostFault> host_fault;  // Then only the address is known.
};

struct Wave;

// Holds a launch to the bytes that it asked for, where hardware lets it reach more. Native code
// knows only those, so a stray access takes the slow path, which notes it and carries it out.
class Bounds {
 public:
  virtual ~Bounds() = default;

  // Shrinks the mapping to the bytes around `address` that may be reached; false if that may not.
  virtual bool Narrow(Mapping& mapping, uint64_t address) const = 0;
  // On the wave's thread. False if it is no finding.
  virtual bool NoteStray(const Wave& wave, const BadAccess& access) = 0;
};

// One host thread's view of an address space.
class MemoryPort {
 public:
  explicit MemoryPort(const AddressSpace& memory) : memory_(&memory) {}

  // Forgets the mappings if any has been removed.
  void Refresh() {
    if (memory_->version() != version_) Forget();
  }
  void Forget();
  // For a launch. `bounds` may be null.
  void HoldTo(Bounds* bounds) {
    if (std::exchange(bounds_, bounds) != nullptr || bounds != nullptr) Forget();
  }
  Bounds* bounds() const { return bounds_; }
  // The mapping of a global access that only the bounds forbid.
  std::optional<Site> FindStray(const BadAccess& access) const;
  // Whether global memory has been loaded from, or else stored to, since Forget.
  bool HasReached(Access access) const;
  // Points `site` at the mapping that holds `address`; false if none allows the access.
  bool Aim(Site& site, uint64_t address, Access access);
  // The bytes of a scalar load, or null after a bad access.
  const uint8_t* FindScalar(Site& site, uint64_t address, uint64_t bytes);
  bool IsReadOnly(uint64_t address) const;
  // Makes the host's refusal of memory that this port has reached the last bad access.
  void Blame(const HostFault& fault);
  // Words the last bad access, of a wave with this much scratch.
  std::string DescribeBadAccess(uint32_t scratch_bytes) const;

  // The sites of loads, then those of stores and atomics. It is first, for native code to find.
  std::array<Site, size_t{2} * kSitesPerDirection> sites;
  // Native code counts in these two, and sets a flag for each approximate instruction that it runs.
  static constexpr size_t kMissesOffset = sizeof sites;
  std::array<Misses, size_t{2} * kSitesPerDirection> misses;
  static constexpr size_t kTotalMissesOffset = kMissesOffset + sizeof misses;
  uint64_t total_misses = 0;
  static constexpr size_t kApproximationsOffset = kTotalMissesOffset + sizeof total_misses;
  std::array<uint8_t, kMaxApproximations> approximations = {};
  BadAccess bad_access;
  HostGuard* guard = nullptr;         // Of the thread that uses the port now.
  std::array<uint8_t, 64> line = {};  // A scalar load that runs past its mapping reads this copy.
  std::array<uint64_t, 64> sinks =
      {};  // For each lane, what an atomic past the end of LDS changes.

 private:
  const AddressSpace* memory_;
  Bounds* bounds_ = nullptr;
  uint64_t version_ = 0;
  // Spares the address space's lock.
  struct Recent {
    std::array<Mapping, 16> mappings = {};
    unsigned oldest = 0;
  };
  std::array<Recent, 2> recent_;  // For loads, then for stores and atomics.
};

}  // namespace wavejit
