#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "jit/slot.h"
#include "lib/isa/target.h"
#include "lib/machine/group_registers.h"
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

  uint32_t lds_bytes() const { return first_.lds_bytes; }
  // The most host memory that a wave touches.
  size_t wave_footprint() const {
    return sizeof(Wave) + size_t{lanes_} * (4 * declared_vectors_ + first_.scratch_bytes);
  }

  // Readies Start for the waves of a workgroup, and counts them. The last workgroup in a dimension
  // may have fewer.
  unsigned Enter(const GroupId& group);
  // With `live`, only those registers are set.
  [[gnu::always_inline]] Wave* Start(unsigned index, uint8_t* lds, const jit::LiveIn* live) {
    Wave& wave = spare_ != nullptr ? *std::exchange(spare_, nullptr) : Take();
    if (live == nullptr || IsNearlyAll(*live)) {
      Clear(wave);
    } else {
      // Most launch state lies in the first and last registers.
      std::memcpy(wave.sgprs.data(), first_.sgprs.data(), sizeof(uint32_t) * jit::LiveIn::kFirst);
      std::memcpy(&wave.sgprs[kExecRegister + 2], &first_.sgprs[kExecRegister + 2],
                  sizeof(uint32_t) * (kScalarRegisters - kExecRegister - 2));
      for (const unsigned number : live->scalars) wave.sgprs[number] = first_.sgprs[number];
      for (const unsigned number : live->vectors) CopyRow(wave, number, kZeros.data());
    }
    wave.pc = first_.pc;
    wave.mode = first_.mode;
    wave.lds = lds;
    wave.zeroed_scratch_dwords = 0;
    wave.sgprs[kWaveIndexRegister] = index;
    const unsigned first_item = index * lanes_;
    const uint64_t exec = UINT64_MAX >> (64 - std::min(lanes_, work_items_ - first_item));
    std::memcpy(&wave.sgprs[kExecRegister], &exec, sizeof exec);
    if (numbers_waves_) Number(wave, index);
    CopyRow(wave, 0, &ids_->rows[WorkItemIds::kPacked][first_item]);
    return &wave;
  }

  // Whether the workgroup has its shape, and the waves start alike but for their ids and EXEC.
  bool SuitsShortcut(const jit::LiveIn& live) const {
    const auto [shape, barriers] = live.shortcut_needs;
    if (barriers != 0 && dispatch_->scratch_bytes != 0) return false;  // They would share it.
    const unsigned last_wave = ((work_items_ - 1) & (lanes_ - 1)) + 1;
    const bool has_shape = shape.is_ragged() ? ids_->most_pieces <= shape.pieces
                                             : HasRuns(shape) && last_wave == shape.lanes &&
                                                   std::min(work_items_, lanes_) == shape.lanes;
    return has_shape && (!numbers_waves_ || !ReadsWaveNumber(live));
  }

  // For a wave that entered a shortcut as one of its workgroup's and leaves it as another.
  void Renumber(Wave& wave, unsigned from, unsigned to, const jit::LiveIn& live) const;

  bool FollowsRow(const jit::GroupShape& shape) const { return shape.id_register == row_register_; }
  // Enters a workgroup of the same shape, further along the row.
  void MoveAlongRow(uint32_t groups) {
    if (row_register_ < kScalarRegisters) first_.sgprs[row_register_] += groups;
  }

  // Gives a shortcut somewhere to leave each of `count` waves at a barrier.
  void ReadyParking(unsigned count) {
    for (Wave*& wave : std::span(parked_).first(count)) {
      if (wave == nullptr) wave = &Take();
    }
  }
  // Such a wave goes on by itself.
  Wave* Unpark(unsigned index, uint8_t* lds, const jit::LiveIn& live);

  void Free(Wave* wave) {
    if (spare_ != nullptr) free_.push_back(spare_);
    spare_ = wave;
  }

 private:
  static constexpr std::array<uint32_t, kMaxLanes> kZeros = {};

  // A call makes every register live, even those that the kernel does not declare.
  bool IsNearlyAll(const jit::LiveIn& live) const {
    return live.vectors.size() >= declared_vectors_;
  }
  bool HasRuns(const jit::GroupShape& shape) const {
    return (layout_.lengths[shape.axis] & (shape.run - 1)) == 0 &&
           shape.axis < layout_.dimensions &&
           std::ranges::count(std::span(layout_.lengths).first(shape.axis), 1U) == shape.axis;
  }
  void Shape(const GroupId& group);
  bool ReadsWaveNumber(const jit::LiveIn& live) const;
  Wave& Take();
  void Clear(Wave& wave) const;
  void Number(Wave& wave, unsigned index) const;
  [[gnu::always_inline]] void CopyRow(Wave& wave, unsigned number, const uint32_t* from) const {
    uint32_t* row = wave.vgprs() + size_t{number} * lanes_;
    std::memcpy(row, from, 128);
    if (lanes_ == 64) std::memcpy(row + 32, from + 32, 128);
  }

  const Dispatch* dispatch_ = nullptr;
  Wave first_ = {};  // What all waves of the workgroup start with.
  unsigned lanes_ = 0;
  unsigned declared_vectors_ = 0;
  unsigned row_register_ = 0;
  bool numbers_waves_ = false;
  size_t register_bytes_ = 0;
  size_t wave_bytes_ = 0;
  std::vector<AlignedBytes> memory_;
  size_t used_ = 0;
  std::vector<Wave*> free_;
  Wave* spare_ = nullptr;  // The one freed last.
  std::array<Wave*, WorkItemIds::kMaxItems / 32> parked_ = {};

  WorkItemIds::Layout layout_ = {};
  unsigned work_items_ = 0;
  std::unique_ptr<WorkItemIds> ids_ = std::make_unique<WorkItemIds>();  // For `layout_`.
};

}  // namespace wavejit
