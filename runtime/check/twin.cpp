#include "runtime/check/twin.h"

#include <algorithm>
#include <cstring>

#include "runtime/check/options.h"

namespace wavejit::check {
namespace {

// The real wave has zeros. This is a NaN in every float format, and no byte of it is zero.
constexpr uint32_t kOtherBits = 0x7ff97fe5;
constexpr unsigned kNumberedSgprs = 102;
constexpr unsigned kVcc = 106;

constexpr const char* kAddress = "an unwritten value reaches an address";
constexpr const char* kBranch = "an unwritten value reaches a branch";
constexpr const char* kOutput = "an unwritten value reaches an output";

uint32_t ForTwin(uint32_t loaded) { return loaded == kUnwrittenDword ? kOtherBits : loaded; }

// Whether the bytes that differ are unwritten ones, copied as they were.
bool DiffersByCopy(uint32_t own, uint32_t real) {
  for (uint32_t byte = 0xff; byte != 0; byte <<= 8) {
    if (((own ^ real) & byte) != 0 && (((own ^ kOtherBits) | real) & byte) != 0) return false;
  }
  return true;
}

// Padding follows a member within eight bytes of one store. It is also a float3's fourth element.
bool IsPadding(const LaneMove& own, const Transfer& real, unsigned dword, unsigned lane) {
  const auto starts_written = [&](unsigned i) {
    return ((own.transfer->data[i][lane] ^ real.data[i][lane]) & 0xff) == 0;
  };
  return DiffersByCopy(own.transfer->data[dword][lane], real.data[dword][lane]) && own.bytes >= 4 &&
         (starts_written(dword) || starts_written(dword & ~1U));
}

}  // namespace

void Twins::BeginGroup(const Group& group, Resident& resident) const {
  resident.waves.resize(group.members.size());
  const size_t dwords = target_.LdsAllocation(dispatch_.lds_bytes) / 4;
  std::fill_n(reinterpret_cast<uint32_t*>(resident.lds.Reserve(4 * dwords)), dwords, kOtherBits);
}

void Twins::BeginTurn(const Step& step, Resident& resident) {
  AlignedBytes& memory = resident.waves[step.index];
  Wave& real = *step.wave;
  if (memory.data() == nullptr) {
    const size_t lanes = dispatch_.state.wave_size;
    const size_t registers = (target_.vector_registers + kSpareVectorRegisters) * lanes;
    const uint32_t scratch_rows = (dispatch_.scratch_bytes + 3) / 4;
    const size_t dwords = registers + scratch_rows * lanes;
    Wave& twin = *new (memory.Reserve(sizeof(Wave) + 4 * dwords)) Wave(real);
    std::fill_n(twin.vgprs(), dwords, kOtherBits);
    std::copy_n(real.vgprs(), lanes, twin.vgprs());
    const unsigned given = std::min(dispatch_.state.given_sgprs, kNumberedSgprs);
    std::fill(&twin.sgprs[given], &twin.sgprs[kNumberedSgprs], kOtherBits);
    twin.sgprs[kVcc] = twin.sgprs[kVcc + 1] = UINT32_MAX;
    twin.sgprs[kSccRegister] = 1;
    twin.lds = resident.lds.data();
    twin.lds_bytes = twin.lds_allocation;
    twin.scratch = twin.vgprs() + registers;
    twin.zeroed_scratch_dwords = scratch_rows;
  }
  twin_ = reinterpret_cast<Wave*>(memory.data());
  twin_->group_registers = &(group_registers_ = *real.group_registers);
}

Twins::Record& Twins::NewRecord() {
  if (recorded_ == records_.size()) records_.emplace_back();
  return records_[recorded_++];
}

void Twins::RecordMove(const LaneMove& move) {
  Record& record = NewRecord();
  record.transfer = *move.transfer;
  record.move = move;
  record.move.transfer = &record.transfer;
  if (move.access != Access::kAtomic) return;
  ForEachLane(move.LanesIn(Space::kGlobal), [&](unsigned lane) {
    record.cells[lane] = 0;
    std::memcpy(&record.cells[lane], move.transfer->pointers[lane], move.bytes);
  });
}

void Twins::RecordScalar(uint64_t address, const uint8_t* found, uint64_t bytes) {
  Record& record = NewRecord();
  record.move = {.offset = address};
  std::memcpy(record.cells.data(), found, bytes);
}

void Twins::Note(const char* cause, std::optional<unsigned> lane, std::optional<uint64_t> address) {
  findings_.Note("uninit", cause,
                 {{"use", step_->instruction->pc, step_->group->id, step_->index, lane}},
                 [&] { return address ? findings_.Locate(false, *address) : ""; });
}

const uint8_t* Twins::FindScalar(Wave& /*wave*/, uint64_t address, uint64_t bytes, Site* /*site*/) {
  if (replayed_ == recorded_) {
    Note(kAddress, {});
    return reinterpret_cast<const uint8_t*>(twin_);  // Any readable bytes will do.
  }
  Record& record = records_[replayed_++];
  if (address != record.move.offset) Note(kAddress, {}, record.move.offset);
  auto* dwords = reinterpret_cast<uint32_t*>(record.cells.data());
  std::transform(dwords, dwords + bytes / 4, dwords, ForTwin);
  return reinterpret_cast<const uint8_t*>(dwords);
}

bool Twins::Move(Wave& wave, const LaneMove& move) {
  if (replayed_ == recorded_) return false;
  Record& record = records_[replayed_++];
  const LaneMove& real = record.move;
  const uint64_t global = real.LanesIn(Space::kGlobal);
  uint64_t astray = move.lanes ^ real.lanes;
  ForEachLane(real.lanes, [&](unsigned lane) {
    const Space space = real.space <= Space::kFlat ? Space::kGlobal : real.space;
    if (move.AddressOf(lane, space) != real.AddressOf(lane, space)) astray |= uint64_t{1} << lane;
  });
  if (astray != 0) {
    const unsigned lane = std::countr_zero(astray);
    const bool is_global = (global >> lane & 1) != 0;
    Note(kAddress, lane,
         is_global ? std::optional(real.AddressOf(lane, Space::kGlobal)) : std::nullopt);
    if (move.lanes != real.lanes && move.access == Access::kAtomic) return false;
  }
  // From here on the twin goes where the real wave went.
  LaneMove same = real;
  same.transfer = move.transfer;
  same.transfer->low = record.transfer.low;
  same.transfer->high = record.transfer.high;
  if (!same.Perform(wave, real.lanes & ~global)) return false;
  ReplayGlobal(record, same, global);
  return true;
}

void Twins::ReplayGlobal(Record& record, const LaneMove& move, uint64_t lanes) {
  const Transfer& real = record.transfer;
  const uint32_t mask = move.bytes < 4 ? (1U << 8 * move.bytes) - 1 : UINT32_MAX;
  ForEachLane(lanes, [&](unsigned lane) {
    if (move.access == Access::kAtomic) {
      unsigned first = std::countr_zero(lanes);
      while ((lanes >> first & 1) == 0 || real.pointers[first] != real.pointers[lane]) ++first;
      move.transfer->pointers[lane] = reinterpret_cast<uint8_t*>(&record.cells[first]);
      if (first != lane) record.transfer.pointers[lane] = nullptr;
      return;
    }
    for (unsigned i = 0; 4 * i < move.bytes; ++i) {
      const uint32_t value = real.data[i][lane];
      uint32_t& own = move.transfer->data[i][lane];
      if (move.access == Access::kLoad) {
        own = ForTwin(value);
      } else if (((own ^ value) & mask) != 0 && !(allows_copies_ && own == ForTwin(value)) &&
                 !IsPadding(move, real, i, lane)) {
        Note(kOutput, lane, move.AddressOf(lane, Space::kGlobal));
        return;
      }
    }
  });
}

void Twins::CheckAtomics() {
  for (size_t i = 0; i < replayed_; ++i) {
    const Record& record = records_[i];
    if (record.move.access != Access::kAtomic) continue;
    ForEachLane(record.move.LanesIn(Space::kGlobal), [&](unsigned lane) {
      const uint8_t* real = record.transfer.pointers[lane];
      if (real == nullptr || std::memcmp(real, &record.cells[lane], record.move.bytes) == 0) return;
      Note(kOutput, lane, record.move.AddressOf(lane, Space::kGlobal));
    });
  }
}

void Twins::Repeat(const Step& step) {
  step_ = &step;
  replayed_ = 0;
  const Wave& real = *step.wave;
  Wave& twin = *twin_;
  twin.fuel = real.fuel;
  if (Run(twin, step.instruction->slot) <= Stop::kEnd) {
    CheckAtomics();
    uint64_t lanes = twin.sgprs[kExecRegister] ^ real.sgprs[kExecRegister];
    if (dispatch_.state.wave_size == 64) {
      lanes |= uint64_t{twin.sgprs[kExecRegister + 1] ^ real.sgprs[kExecRegister + 1]} << 32;
    }
    if (lanes != 0) Note(kBranch, std::countr_zero(lanes));
    if (twin.pc != real.pc) Note(kBranch, {});
  }
  std::copy_n(&real.sgprs[kExecRegister], 2, &twin.sgprs[kExecRegister]);
  twin.mode = real.mode;
  recorded_ = 0;
}

}  // namespace wavejit::check
