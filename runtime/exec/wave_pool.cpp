#include "runtime/exec/wave_pool.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "lib/machine/services.h"

namespace wavejit {

uint8_t* AlignedBytes::Reserve(size_t bytes) {
  const size_t count = bytes / sizeof(Line) + 1;
  if (count > count_) {
    lines_ = std::make_unique_for_overwrite<Line[]>(count);
    count_ = count;
  }
  return data();
}

void WavePool::Begin(const Target& target, const Dispatch& dispatch, MemoryPort& port) {
  const EntryState& state = dispatch.state;
  dispatch_ = &dispatch;
  first_ = {.pc = dispatch.entry,
            .mode = state.mode,
            .services = &ServicesFor(state.wave_size),
            .port = &port,
            .lds_bytes = port.bounds() != nullptr ? dispatch.lds_bytes
                                                  : target.LdsAllocation(dispatch.lds_bytes),
            .lds_allocation = target.LdsAllocation(dispatch.lds_bytes),
            .scratch_bytes = dispatch.scratch_bytes,

            .reads_lds_whole = target.features.whole_lds_reads};
  std::ranges::copy(state.sgprs, first_.sgprs.begin());
  first_.sgprs[kBarriersRegister] = dispatch.barriers();
  first_.sgprs[kSurroundingsRegister] =
      (state.bare ? 1 : 0) | dispatch.chip.compute_units << 1 | dispatch.chip.clock_mhz << 16;
  first_.sgprs[kDeclaredVectorsRegister] = state.vector_registers;
  first_.sgprs[kAllocationRegister] = first_.lds_allocation | state.accumulation_registers << 20;
  const size_t row_bytes = size_t{4} * state.wave_size;
  register_bytes_ = (target.vector_registers + kSpareVectorRegisters) * row_bytes;
  wave_bytes_ = sizeof(Wave) + register_bytes_ + (dispatch.scratch_bytes + 3) / 4 * row_bytes;
  is_clustered_ = dispatch.cluster_groups() > 1;
  lanes_ = state.wave_size;
  declared_vectors_ = state.vector_registers + state.accumulation_registers;
  frame_bytes_ = state.Declared().frame_bytes();
  // No workgroup has these lengths, so the first fills the ids.
  if (layout_.dimensions != state.work_item_dimensions) layout_ = {{}, state.work_item_dimensions};
  used_ = 0;
  spare_ = nullptr;
  free_.clear();
}

void WavePool::Shape(const GroupId& group) {
  bool same = true;
  for (size_t i = 0; i < 3; ++i) {
    const uint64_t block = dispatch_->block[i];
    const auto length =
        static_cast<uint32_t>(std::min(block, dispatch_->grid[i] - group[i] * block));
    same &= std::exchange(layout_.lengths[i], length) == length;
  }
  work_items_ = layout_.items();
  if (!same) ids_->Fill(layout_);
}

uint32_t WavePool::IdInClusters(const GroupId& group, unsigned dimension) const {
  const unsigned axis = dimension % 3;
  const uint32_t length = dispatch_->cluster[axis];
  return dimension < 3 ? group[axis] / length : group[axis] % length;
}

unsigned WavePool::Enter(const GroupId& group, uint64_t number) {
  Shape(group);
  first_.sgprs[kGroupNumberRegister] = number;
  const EntryState& state = dispatch_->state;
  for (const EntryState::GroupId& id : state.group_ids)
    first_.sgprs[id.sgpr] = state.sgprs[id.sgpr];
  for (const EntryState::GroupId& id : state.group_ids) {
    first_.sgprs[id.sgpr] +=
        (is_clustered_ ? IdInClusters(group, id.dimension) : group[id.dimension]) << id.shift;
  }
  return first_.sgprs[kWavesInGroupRegister] =
             ((work_items_ - 1) >> std::countr_zero(state.wave_size)) + 1;
}

Wave& WavePool::Take() {
  if (spare_ != nullptr) return *std::exchange(spare_, nullptr);
  if (!free_.empty()) {
    Wave& wave = *free_.back();
    free_.pop_back();
    return wave;
  }
  if (used_ == memory_.size()) memory_.emplace_back();
  // Large allocations all start alike in a page, and so would compete for the same cache sets.
  const size_t before = frame_bytes_ + used_ * 13 % 64 * 64;
  Wave& wave = *new (memory_[used_++].Reserve(before + wave_bytes_) + before) Wave(first_);
  wave.scratch = wave.vgprs() + register_bytes_ / 4;
  return wave;
}

Wave* WavePool::StartBlank(unsigned index, uint8_t* lds, GroupRegisters* registers) {
  Wave& wave = Take();
  wave.pc = first_.pc;
  wave.mode = first_.mode;
  wave.lds = lds;
  wave.group_registers = registers;
  wave.zeroed_scratch_dwords = wave.polled = wave.entry = wave.frame_bytes = 0;
  wave.sgprs[kBarrierArrivalsRegister] = wave.sgprs[kRequestRegister] = 0;
  wave.sgprs[kWaveIndexRegister] = index;
  return &wave;
}

Wave* WavePool::Start(unsigned index, uint8_t* lds, GroupRegisters* registers) {
  const EntryState& state = dispatch_->state;
  Wave& wave = *StartBlank(index, lds, registers);
  std::memcpy(wave.sgprs.data(), first_.sgprs.data(), sizeof(uint32_t) * kFirstGroupRegister);
  Number(wave, index);
  const unsigned first_item = index * lanes_;
  const uint64_t exec = UINT64_MAX >> (64 - std::min(lanes_, work_items_ - first_item));
  std::memcpy(&wave.sgprs[kExecRegister], &exec, sizeof exec);

  const size_t row_bytes = size_t{4} * lanes_;
  std::memcpy(wave.vgprs(), &ids_->packed[first_item], row_bytes);
  std::memset(wave.vgprs() + lanes_, 0, row_bytes * (std::max(state.vector_registers, 1U) - 1));
  // An empty memset is a masked store, which is very slow where no page has been touched.
  if (state.accumulation_registers != 0) {
    std::memset(wave.vgprs() + size_t{kFirstAgpr} * lanes_, 0,
                row_bytes * state.accumulation_registers);
  }
  return &wave;
}

void WavePool::Number(Wave& wave, unsigned index) const {
  const EntryState& state = dispatch_->state;
  wave.sgprs[kWaveIndexRegister] = index;
  for (const EntryState::WaveIndex& id : state.wave_indices) {
    wave.sgprs[id.sgpr] += index << id.shift;
  }
  if (state.first_wave_sgpr && index == 0) wave.sgprs[*state.first_wave_sgpr] |= 1U << 31;
}

}  // namespace wavejit
