#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lib/isa/target.h"
#include "lib/machine/declared_registers.h"
#include "lib/machine/wave.h"

namespace wavejit {

inline constexpr uint32_t kMaxScratchBytes = 256 << 10;  // For each lane.
inline constexpr uint32_t kMaxClusterGroups = 16;

// The registers that a wave finds at its first instruction. The rest are zero. Scalar registers
// are numbered as operands are, so ttmp0 is 108.
struct EntryState {
  // Adds (an id << shift) to a scalar register. Dimensions 0 to 2 are those of the cluster in the
  // grid, and 3 to 5 those of the workgroup in the cluster. A workgroup in none counts as one.
  struct GroupId {
    uint8_t dimension;
    uint8_t sgpr;
    uint8_t shift = 0;
  };
  // Adds (the wave's index in its workgroup << shift) to a scalar register.
  struct WaveIndex {
    uint8_t sgpr;
    uint8_t shift = 0;
  };

  DeclaredRegisters Declared() const {
    return {wave_size, vector_registers, accumulation_registers};
  }

  unsigned wave_size = 32;
  uint32_t mode = kDefaultMode;
  unsigned vector_registers = 256;      // How many the kernel declares.
  unsigned accumulation_registers = 0;  // Likewise; they start at kFirstAgpr.
  std::array<uint32_t, 128> sgprs = {};
  unsigned given_sgprs = 128;  // Hardware leaves the numbered ones after these as they were.
  std::vector<GroupId> group_ids;
  std::vector<WaveIndex> wave_indices;
  std::optional<uint8_t> first_wave_sgpr;  // Gets bit 31 in the first wave of a workgroup.
  unsigned work_item_dimensions = 3;       // How many ids are packed into v0.
  unsigned named_barriers = 0;
  bool bare = false;  // Whether the code has no descriptor.
  // A bit for each SGPR that starts a pointer to the arguments, the packet or the queue.
  uint32_t constant_pointers = 0;
  uint64_t fixed_sgprs = 0;  // A bit for each that is the same in every launch of the kernel.
};

// What a wave can learn of the GPU that runs it.
struct Chip {
  uint32_t compute_units = 1;
  uint32_t clock_mhz = 100;
};

// One kernel launch, as the hardware's command processor sees it.
struct Dispatch {
  // Workgroups that follow each other differ in this dimension, and form a row.
  unsigned RowAxis() const {
    if (grid[0] > block[0]) return 0;
    if (grid[1] > block[1]) return 1;
    return 2;
  }
  uint32_t cluster_groups() const { return cluster[0] * cluster[1] * cluster[2]; }
  uint64_t GroupsAlong(size_t axis) const { return (grid[axis] + block[axis] - 1) / block[axis]; }
  // The id of a workgroup, by its place in the order in which they start.
  std::array<uint32_t, 3> GroupAt(uint64_t number) const {
    std::array<uint32_t, 3> id = {};
    uint64_t rank = number % cluster_groups();
    uint64_t place = number / cluster_groups();
    for (size_t i = 0; i < 3; ++i) {
      const uint64_t clusters = GroupsAlong(i) / cluster[i];
      id[i] = place % clusters * cluster[i] + rank % cluster[i];
      place /= clusters;
      rank /= cluster[i];
    }
    return id;
  }
  // The value of kBarriersRegister.
  uint32_t barriers() const { return state.named_barriers | (cluster_groups() > 1 ? 1U << 8 : 0); }

  std::string kernel;  // Its name, for faults.
  uint64_t entry = 0;
  EntryState state;
  Chip chip;
  std::array<uint64_t, 3> grid = {1, 1, 1};  // In work-items; the last workgroups may be partial.
  std::array<uint32_t, 3> block = {1, 1, 1};
  std::array<uint32_t, 3> cluster = {1, 1, 1};  // In workgroups. It divides the grid.
  uint32_t lds_bytes = 0;                       // As declared. The workgroup gets whole granules.
  uint32_t static_lds_bytes = 0;                // Of those, what every launch of the kernel has.
  uint32_t scratch_bytes = 0;                   // For each lane.
  bool is_cooperative = false;  // Whether all its workgroups must be resident at once.
};

}  // namespace wavejit
