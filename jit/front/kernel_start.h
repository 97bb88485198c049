#pragma once

#include <array>
#include <cstdint>

#include "jit/ir/builder.h"

namespace wavejit::jit {

// What a kernel's region assumes of its launches. Other launches get a region of their own. Its
// bytes are part of a key.
struct KernelStart {
  static constexpr unsigned kNone = kScalarRegisters;
  static constexpr unsigned kFixedScalars = 64;

  // Adds (the wave's index in its workgroup << shift) to a scalar register.
  struct WaveIndex {
    bool operator==(const WaveIndex&) const = default;

    uint32_t sgpr = kNone;
    uint32_t shift = 0;
  };

  uint32_t items() const { return block[0] * block[1] * block[2]; }
  bool IsFull(unsigned wave_size) const { return is_whole != 0 && items() % wave_size == 0; }
  bool operator==(const KernelStart&) const = default;

  std::array<uint32_t, 3> block = {1, 1, 1};
  uint32_t is_whole = 1;    // Whether no workgroup is smaller than that.
  uint32_t dimensions = 3;  // How many ids are packed into v0.
  uint32_t lds_bytes = 0;   // At least.
  uint32_t barriers = 0;    // The value of kBarriersRegister.
  // They hold the ids of the workgroup and its cluster.
  std::array<uint32_t, 6> group_sgprs = {kNone, kNone, kNone, kNone, kNone, kNone};
  std::array<WaveIndex, 3> wave_indices;
  uint32_t first_wave_sgpr = kNone;  // Gets bit 31 in the first wave.
  // A bit for each SGPR that starts a pointer to the arguments, the packet or the queue.
  uint32_t constant_pointers = 0;
  uint32_t given_sgprs = kOperandRegisters;  // The numbered ones after these are 0.
  uint64_t fixed_sgprs = 0;                  // A bit for each that `fixed_values` has.
  std::array<uint32_t, kFixedScalars> fixed_values = {};
};
static_assert(std::has_unique_object_representations_v<KernelStart>);

// What a wave finds in its registers. The other vector registers are 0.
struct FirstValues {
  std::array<ir::Node*, kScalarRegisters> scalars;
  ir::Node* ids;
  ir::Node* ids_of_items;  // The same, in the lanes that stand for work-items.
};

FirstValues MakeFirstValues(ir::Builder& builder, const KernelStart& start);

}  // namespace wavejit::jit
