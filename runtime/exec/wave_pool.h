#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "lib/isa/target.h"

#include "lib/machine/memory_port.h"
#include "lib/machine/wave.h"
#include "lib/machine/work_item_ids.h"
#include "runtime/exec/dispatch.h"

namespace wavejit {

using GroupId = std::array<uint32_t, 3>;

// Uninitialised memory on a cache line's boundary, which only grows.
class AlignedBytes {
 public:
  uint8_t* Reserve(size_t bytes);
  uint8_t* Zeros(size_t bytes) {
    uint8_t* start = Reserve(bytes);
    if (bytes != 0) std::memset(start, 0, bytes);
    return start;
  }
  uint8_t* data() const { return reinterpret_cast<uint8_t*>(lines_.get()); }

 private:
  struct alignas(64) Line {
    uint8_t bytes[64];
  };
  std::unique_ptr<Line[]> lines_;
  size_t count_ = 0;
};

// Starts the waves of a dispatch, in the memory of those that have ended. Not thread-safe.
class WavePool {
 public:
  // Frees every wave. The arguments must last until the next call.
  void Begin(const Target& target, const Dispatch& dispatch, MemoryPort& port);

  uint32_t lds_bytes() const { return first_.lds_allocation; }
  // The most host memory that a wave touches.
  size_t wave_footprint() const {
    return sizeof(Wave) + size_t{lanes_} * (4 * declared_vectors_ + first_.scratch_bytes);
  }

  // Readies Start for the waves of a workgroup, and counts them. The last workgroup in a dimension
  // may have fewer.
  unsigned Enter(const GroupId& group, uint64_t number);
  // The scalars that the workgroup's waves start with, but for what tells them apart.
  const std::array<uint32_t, kScalarRegisters>& first_scalars() const { return first_.sgprs; }
  unsigned work_items() const { return work_items_; }
  const WorkItemIds& ids() const { return *ids_; }

  Wave* Start(unsigned index, uint8_t* lds, GroupRegisters* registers);
  // The same without its registers, for a kernel's region to go on with.
  Wave* StartBlank(unsigned index, uint8_t* lds, GroupRegisters* registers);

  void Free(Wave* wave) {
    if (spare_ != nullptr) free_.push_back(spare_);
    spare_ = wave;
  }

 private:
  void Shape(const GroupId& group);
  uint32_t IdInClusters(const GroupId& group, unsigned dimension) const;
  Wave& Take();
  void Number(Wave& wave, unsigned index) const;

  const Dispatch* dispatch_ = nullptr;
  Wave first_ = {};  // What all waves of the workgroup start with.
  bool is_clustered_ = false;
  unsigned lanes_ = 0;
  unsigned declared_vectors_ = 0;
  size_t frame_bytes_ = 0;
  size_t register_bytes_ = 0;
  size_t wave_bytes_ = 0;
  std::vector<AlignedBytes> memory_;
  size_t used_ = 0;
  std::vector<Wave*> free_;
  Wave* spare_ = nullptr;  // The one freed last.

  WorkItemIds::Layout layout_ = {};
  unsigned work_items_ = 0;
  std::unique_ptr<WorkItemIds> ids_ = std::make_unique<WorkItemIds>();  // For `layout_`.
};

}  // namespace wavejit
