#include "runtime/check/races.h"

#include <algorithm>

#include "lib/machine/lane_moves.h"

namespace wavejit::check {
namespace {

constexpr size_t kMaxPendingReads = 2048;

Access AccessOf(const Cell& cell, bool writes) {
  return !writes ? Access::kLoad : cell.details.is_atomic != 0 ? Access::kAtomic : Access::kStore;
}

}  // namespace

Races::Races(Findings& findings, CodeMap& code, unsigned wave_size)
    : findings_(findings),
      instructions_(code.instructions()),
      uses_(code),
      wave_size_(wave_size),
      shadow_([this](uint64_t number) { log_.Flush({number, number}); }),
      log_(shadow_, wave_size, std::bind_front(&Races::Replay, this)) {}

// Nothing has written these bytes, so the read is only recorded.
void Races::Replay(Instruction& load, uint32_t segment, const Touch& touch) {
  Resident now = {.first_segment = first_segment_};
  Resident::Member member = {.segment = segment, .waits = segments_[segment].waits};
  Record({.instruction = &load}, now, member, touch, /*acquires=*/false);
}

Findings::Party Races::PartyOf(const Cell& cell, bool writes) const {
  const uint32_t wave = segments_[cell.segment].wave;
  const GroupRecord& group = groups_[waves_[wave].group];
  return {RoleOf(AccessOf(cell, writes)), instructions_[cell.details.instruction].pc, group.id,
          wave - group.first_wave, unsigned{cell.details.lane}};
}

// A swap fails, and its loop goes round again, if an atomic came between it and its load.
bool Races::IsRetried(const Cell& read, const Cell& write) {
  return write.details.is_atomic != 0 && uses_.IsSwapped(instructions_[read.details.instruction]);
}

bool Races::IsStore(const Cell& write) const {
  return write.details.is_atomic == 0 ||
         instructions_[write.details.instruction].facts->is_marked_atomic;
}

bool Races::IsUsed(const Cell& read) {
  return uses_.IsUsed(segments_[read.segment].wave, instructions_[read.details.instruction],
                      read.lanes());
}

void Races::Note(const Findings::Party& first, const Findings::Party& second, bool is_lds,
                 uint64_t address) {
  findings_.Note("race", "two waves reach the same bytes, and no barrier or atomic orders them",
                 {first, second}, [&] { return findings_.Locate(is_lds, address); });
}

void Races::Release(uint32_t segment) {
  any_released_ = true;
  WaveRecord& wave = waves_[segments_[segment].wave];
  wave.released = std::max(wave.released, segment);
  groups_[wave.group].released = std::max(groups_[wave.group].released, segments_[segment].waits);
}

void Races::NoteNewSignals(const Step& step, Resident& resident) {
  Resident::Member& member = resident.members[step.index];
  member.signals = step.wave->sgprs[kSignalsRegister];
  segments_.push_back(
      {resident.first_wave + step.index, step.wave->sgprs[kBarrierArrivalsRegister], member.waits});
  Release(segments_.size() - 1);
  member.segment = 0;
  for (unsigned i = 0; i < kMaxNamedBarriers; ++i) {
    const auto barrier =
        CountingBarrier::In(*step.group->registers, kFirstNamedBarrierRegister + i);
    std::vector<uint32_t>& known = resident.completions[i];
    const auto added = static_cast<uint16_t>(barrier.completions - known.size());
    known.insert(known.end(), added, segments_.size() - 1);
  }
}

// A producer may be many completions ahead of the one that was awaited.
uint32_t Races::AcquiredBy(Request wait, const Resident& resident) const {
  if (wait.barrier() == kClusterBarrierRegister) return segments_.size() - 1;
  const std::vector<uint32_t>& known =
      resident.completions[wait.barrier() - kFirstNamedBarrierRegister];
  return known.rbegin()[static_cast<uint16_t>(known.size() - wait.completions())];
}

void Races::BeginGroup(const Group& group, uint32_t lds_bytes, Resident& resident) {
  resident.first_wave = waves_.size();
  resident.first_segment = resident.phase_start = segments_.size();
  resident.acquired = resident.passed = resident.arrivals = 0;
  resident.lds_written = resident.lds_pending = {};
  resident.pending_reads.clear();
  resident.completions = {};
  ++resident_groups_;
  resident.members.assign(group.members.size(), {});
  resident.lds.resize(lds_bytes / kPageBytes + 1);
  waves_.resize(waves_.size() + group.members.size(), {static_cast<uint32_t>(groups_.size())});
  for (size_t i = 0; i < group.members.size(); ++i) uses_.BeginWave();
  groups_.push_back({group.id, resident.first_wave});
}

void Races::BeginTurn(const Step& step, Resident& resident) {
  wave_ = resident.first_wave + step.index;
  first_segment_ = resident.first_segment;
  Resident::Member& member = resident.members[step.index];
  if (const Request wait = step.group->members[step.index].awaited; wait.is_wait())
    member.acquired = std::max(member.acquired, AcquiredBy(wait, resident));
  const uint32_t waits = step.group->members[step.index].waits;
  if (std::exchange(member.waits, waits) == waits) return;
  member.segment = 0;
  member.acquired = std::max(member.acquired, resident.acquired);
  if (waits <= resident.passed) return;
  resident.passed = std::ranges::min(step.group->members, {}, &Group::Member::waits).waits;
  if (resident.passed <= resident.arrivals) return;
  resident.lds_written = resident.lds_pending = {};
  resident.pending_reads.clear();
}

void Races::EndTurn(const Step& step, Resident& resident, Stop stop) {
  if (stop == Stop::kEnd) uses_.EndWave(wave_);
  NoteSignals(step, resident);
  resident.acquired = std::max(resident.acquired, resident.members[step.index].acquired);
}

void Races::RecordPendingReads(const Step& step, Resident& resident) {
  Transfer rows;
  for (Resident::PendingRead& read : resident.pending_reads) {
    if (read.arrivals < resident.passed) continue;
    rows.low = read.addresses;
    const Step then = {step.group, read.index, nullptr, read.instruction};
    const Touch touch = {true, Access::kLoad, read.bytes, read.lanes, &rows, read.offset};
    Record(then, resident, read.member, touch, /*acquires=*/false);
  }
  resident.pending_reads.clear();
  resident.lds_pending = {};
}

bool Races::Postpone(const Step& step, Resident& resident, const Touch& touch, bool is_plain) {
  const auto [first, last] = lane_moves::Extremes(touch.transfer->low, touch.lanes, touch.offset);
  const Interval bytes = {first, last + touch.bytes - 1};
  const bool can_wait =
      is_plain && touch.access == Access::kLoad && !resident.lds_written.Meets(bytes);
  if (can_wait ? resident.pending_reads.size() >= kMaxPendingReads
               : resident.lds_pending.Meets(bytes)) {
    RecordPendingReads(step, resident);
  }
  if (touch.access != Access::kLoad) resident.lds_written = resident.lds_written.With(bytes);
  if (!can_wait) return false;
  resident.lds_pending = resident.lds_pending.With(bytes);
  resident.pending_reads.emplace_back(
      resident.members[step.index], step.wave->sgprs[kBarrierArrivalsRegister], step.index,
      step.instruction, touch.bytes, touch.lanes, touch.offset, touch.transfer->low);
  return true;
}

void Races::Check(const Step& step, Resident& resident, const Touch& touch, bool acquires) {
  NoteSignals(step, resident);
  Resident::Member& member = resident.members[step.index];
  const uint32_t arrivals = step.wave->sgprs[kBarrierArrivalsRegister];
  const uint32_t wave = resident.first_wave + step.index;
  // A plain access after a release is not covered by it.
  const bool is_plain = touch.access != Access::kAtomic && !acquires;
  if (member.segment == 0 || segments_[member.segment].arrivals != arrivals ||
      (is_plain && waves_[wave].released == member.segment)) {
    member.segment = segments_.size();
    segments_.push_back({wave, arrivals, member.waits});
    if (arrivals > resident.arrivals) {
      resident.arrivals = arrivals;
      resident.phase_start = member.segment;
    }
  }
  if (touch.is_lds) {
    if (Postpone(step, resident, touch, is_plain)) return;
  } else if (acquires) {
    has_acquired_ = true;
  } else if (touch.access == Access::kLoad && log_.Add(*step.instruction, member.segment, touch)) {
    return;
  }
  Record(step, resident, member, touch, acquires);
  if (touch.access == Access::kAtomic) Release(member.segment);
}

}  // namespace wavejit::check
