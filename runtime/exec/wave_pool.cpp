#include "runtime/exec/wave_pool.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "jit/host.h"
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
            .lds_bytes = target.LdsAllocation(dispatch.lds_bytes),
            .scratch_bytes = dispatch.scratch_bytes,
            .work_item_ids = ids_.get(),
            .parked = parked_.data(),
            .reads_lds_whole = target.Has("whole_lds_reads")};
  std::ranges::copy(state.sgprs, first_.sgprs.begin());
  first_.sgprs[kBareRegister] = state.bare ? 1 : 0;
  first_.sgprs[kDeclaredVectorsRegister] = state.vector_registers;
  const size_t row_bytes = size_t{4} * state.wave_size;
  register_bytes_ = (target.vector_registers + kSpareVectorRegisters) * row_bytes;
  wave_bytes_ = sizeof(Wave) + register_bytes_ + (dispatch.scratch_bytes + 3) / 4 * row_bytes;
  lanes_ = state.wave_size;
  declared_vectors_ = state.vector_registers + state.accumulation_registers;
  row_register_ = state.IdRegister(dispatch.RowAxis());
  numbers_waves_ = !state.wave_indices.empty() || state.first_wave_sgpr;
  if (layout_.dimensions != state.work_item_dimensions || layout_.wave_size != lanes_) {
    // No workgroup has these lengths, so the first fills the ids.
    layout_ = {{}, state.work_item_dimensions, lanes_, jit::TheHost().chunk_lanes};
  }
  used_ = 0;
  spare_ = nullptr;
  free_.clear();
  parked_ = {};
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

bool WavePool::ReadsWaveNumber(const jit::LiveIn& live) const {
  const EntryState& state = dispatch_->state;
  return state.first_wave_sgpr ||
         std::ranges::any_of(state.wave_indices, [&](const EntryState::WaveIndex& id) {
           return !std::ranges::binary_search(live.unnamed_scalars, id.sgpr) &&
                  (id.sgpr < jit::LiveIn::kFirst ||
                   std::ranges::binary_search(live.scalars, id.sgpr));
         });
}

void WavePool::Renumber(Wave& wave, unsigned from, unsigned to, const jit::LiveIn& live) const {
  for (const EntryState::WaveIndex& id : dispatch_->state.wave_indices) {
    if (std::ranges::binary_search(live.unnamed_scalars, id.sgpr))
      wave.sgprs[id.sgpr] += (to - from) << id.shift;
  }
}

Wave* WavePool::Unpark(unsigned index, uint8_t* lds, const jit::LiveIn& live) {
  const EntryState& state = dispatch_->state;
  Wave& wave = *std::exchange(parked_[index], nullptr);
  wave.lds = lds;
  for (const unsigned number : live.unnamed_scalars) wave.sgprs[number] = first_.sgprs[number];
  for (const unsigned number : live.unnamed_vectors) {
    if (state.Declared().HasVector(number)) CopyRow(wave, number, kZeros.data());
  }
  Renumber(wave, 0, index, live);
  return &wave;
}

unsigned WavePool::Enter(const GroupId& group) {
  Shape(group);
  const EntryState& state = dispatch_->state;
  for (const EntryState::GroupId& id : state.group_ids)
    first_.sgprs[id.sgpr] = state.sgprs[id.sgpr];
  for (const EntryState::GroupId& id : state.group_ids) {
    first_.sgprs[id.sgpr] += group[id.dimension] << id.shift;
  }
  return first_.sgprs[kWavesInGroupRegister] =
             ((work_items_ - 1) >> std::countr_zero(state.wave_size)) + 1;
}

Wave& WavePool::Take() {
  if (!free_.empty()) {
    Wave& wave = *free_.back();
    free_.pop_back();
    return wave;
  }
  if (used_ == memory_.size()) memory_.emplace_back();
  Wave& wave = *new (memory_[used_++].Reserve(wave_bytes_)) Wave(first_);
  wave.scratch = wave.vgprs() + register_bytes_ / 4;
  return wave;
}

void WavePool::Clear(Wave& wave) const {
  const EntryState& state = dispatch_->state;
  wave.sgprs = first_.sgprs;
  std::memset(wave.vgprs() + lanes_, 0,
              size_t{4} * lanes_ * (std::max(state.vector_registers, 1U) - 1));
  // An empty memset is a masked store, which is very slow where no page has been touched.
  if (state.accumulation_registers == 0) return;
  std::memset(wave.vgprs() + size_t{kFirstAgpr} * lanes_, 0,
              size_t{4} * lanes_ * state.accumulation_registers);
}

void WavePool::Number(Wave& wave, unsigned index) const {
  const EntryState& state = dispatch_->state;
  if (const auto sgpr = state.first_wave_sgpr) wave.sgprs[*sgpr] = first_.sgprs[*sgpr];
  for (const EntryState::WaveIndex& id : state.wave_indices) {
    wave.sgprs[id.sgpr] = first_.sgprs[id.sgpr];
  }
  for (const EntryState::WaveIndex& id : state.wave_indices) {
    wave.sgprs[id.sgpr] += index << id.shift;
  }
  if (state.first_wave_sgpr && index == 0) wave.sgprs[*state.first_wave_sgpr] |= 1U << 31;
}

}  // namespace wavejit
