#include "runtime/check/races.h"

#include <algorithm>

#include "lib/machine/lane_moves.h"

namespace wavejit::check {
namespace {

using lane_moves::Eight;

constexpr size_t kMaxPendingReads = 2048;

const char* RoleOf(const Cell& cell, bool writes) {
  return cell.details.is_atomic != 0 && writes ? "atomic" : writes ? "write" : "read";
}

unsigned LanesWhere(Eight holds) { return _mm256_movemask_ps(__m256(holds)); }

// The active lanes whose address is that of the lane before them, and those that carry on from it.
struct Neighbours {
  uint64_t repeat = 0;
  uint64_t carry_on = 0;
};

Neighbours CompareNeighbours(const Touch& touch, unsigned wave_size) {
  Neighbours found;
  const Transfer& rows = *touch.transfer;
  const uint32_t bytes = touch.bytes;
  // Each row is loaded as it was stored, since a load across two stores would wait for them.
  const auto steps = [](const Transfer::Row& row, unsigned lane) {
    const auto eight = lane_moves::Read<Eight>(&row[lane]);
    Eight before = __builtin_shufflevector(eight, eight, 0, 0, 1, 2, 3, 4, 5, 6);
    before[0] = row[std::max(lane, 1U) - 1];
    return std::pair(eight - before, eight);
  };
  uint64_t near = UINT64_MAX;
  for (unsigned lane = 0; lane < wave_size; lane += 8) {
    const auto [step, low] = steps(rows.low, lane);
    found.repeat |= uint64_t{LanesWhere(step == 0)} << lane;
    found.carry_on |= uint64_t{LanesWhere(step == bytes) & LanesWhere(low >= bytes)} << lane;
    if (!touch.is_lds) near ^= uint64_t{LanesWhere(steps(rows.high, lane).first != 0)} << lane;
  }
  near &= touch.lanes & touch.lanes << 1;
  found.repeat &= near;
  found.carry_on &= near & ~(found.repeat << 1);
  return found;
}

// How many dwords from `at` have the same segments as it, up to `count`.
unsigned CountAlike(const Page& page, unsigned at, unsigned count) {
  for (unsigned i = 0; i < count; i += 8) {
    Eight differ = {};
    for (const Plane* plane : {&page.writes, &page.reads, &page.other_reads}) {
      const uint32_t* segments = &plane->cells().segments[at];
      differ |= lane_moves::Read<Eight>(segments + i) ^ segments[0];
    }
    if (!lane_moves::IsZero(differ)) {
      return std::min(count, i + std::countr_zero(LanesWhere(differ != 0)));
    }
  }
  return count;
}

}  // namespace

// One access of one wave.
class Races::Pass {
 public:
  Pass(Races& races, const Step& step, Resident& resident, Resident::Member& member,
       const Touch& touch, bool acquires)
      : races_(races),
        step_(step),
        resident_(resident),
        member_(member),
        touch_(touch),
        acquires_(acquires),
        wave_(resident.first_wave + step.index),
        segment_(member_.segment),
        first_segment_(touch.is_lds ? resident.first_segment : 1),
        finished_(touch.is_lds || races.any_released_ || races.resident_groups_ > 1
                      ? 0
                      : resident.first_segment - 1) {}

  template <bool kWrites>
  void Run() {
    const bool is_atomic = touch_.access == Access::kAtomic || acquires_;
    Cell now = {segment_, {0, is_atomic ? 1U : 0U, step_.instruction->number, 0}};
    Neighbours neighbours;
    if (!std::has_single_bit(touch_.lanes))
      neighbours = CompareNeighbours(touch_, races_.wave_size_);
    const bool in_spans = !is_atomic && std::has_single_bit(touch_.bytes);
    uint64_t lanes = touch_.lanes & ~neighbours.repeat;
    if (!kWrites && in_spans && !touch_.is_lds && touch_.bytes == 4 &&
        std::popcount(lanes & ~neighbours.carry_on) > 4) {
      lanes = ReadQuietDwords(lanes, now);
      neighbours.carry_on = 0;
    }
    while (lanes != 0) {
      const unsigned lane = std::countr_zero(lanes);
      const uint64_t address = touch_.AddressOf(lane);
      unsigned count = 1 + std::countr_one(neighbours.carry_on >> lane >> 1);
      const unsigned dwords = count * touch_.bytes / 4;
      now.details.lane = lane;
      if (in_spans && address % 4 == 0 && dwords != 0) {
        count = 4 * dwords >> std::countr_zero(touch_.bytes);
        Span<kWrites>(address / 4, dwords, now);
      } else {
        count = 1;
        uint64_t bytes = ((uint64_t{1} << std::min(touch_.bytes, 60U)) - 1) << address % 4;
        for (uint64_t index = address / 4; bytes != 0; ++index, bytes >>= 4) {
          now.details.bytes = bytes & 15;
          One<kWrites>(PageOf(index), index % kPageDwords, now);
        }
      }
      lanes &= UINT64_MAX << (lane + count - 1) << 1;
    }
  }

 private:
  Page& PageOf(uint64_t dword) {
    return touch_.is_lds ? resident_.lds[dword / kPageDwords]
                         : races_.shadow_.PageAt(dword / kPageDwords);
  }

  // Deals with the lanes of a gather whose dwords have no past to weigh, and gives the others. The
  // loop is short, for its cache misses to overlap.
  uint64_t ReadQuietDwords(uint64_t lanes, Cell now) {
    const Touch touch = touch_;
    const uint32_t finished = finished_;
    Shadow& shadow = races_.shadow_;
    now.details.bytes = 15;
    uint64_t left = 0;
    for (; lanes != 0; lanes &= lanes - 1) {
      const unsigned lane = now.details.lane = std::countr_zero(lanes);
      const uint64_t address = touch.AddressOf(lane);
      Page& page = shadow.PageAt(address / 4 / kPageDwords);
      const unsigned at = address / 4 % kPageDwords;
      const uint32_t read = page.reads.cells().segments[at];
      const bool is_quiet =
          page.writes.cells().segments[at] == 0 && address % 4 == 0 && !page.has_narrow_reads;
      if (is_quiet && read == 0) {
        shadow.Set(page.reads, at, now);
      } else if (!is_quiet || (read - 1 >= finished && read != now.segment)) {
        left |= uint64_t{1} << lane;
      }
    }
    return left;
  }

  template <bool kWrites>
  [[gnu::always_inline]] void One(Page& page, unsigned at, const Cell& now) {
    kWrites ? Write(page, at, now) : Read(page, at, now);
  }

  // Whole dwords in a row, from lane `now.lane` on. Those with the same past are judged together.
  template <bool kWrites>
  [[gnu::always_inline]] void Span(uint64_t first, unsigned dwords, Cell now) {
    now.details.bytes = 15;
    if (dwords == 1) return One<kWrites>(PageOf(first), first % kPageDwords, now);
    const unsigned shift = std::countr_zero(touch_.bytes);
    for (unsigned done = 0, count = 0; done < dwords; done += count) {
      Page& page = PageOf(first + done);
      const unsigned at = (first + done) % kPageDwords;
      count = CountAlike(page, at, std::min(dwords - done, kPageDwords - at));
      const uint32_t read = page.reads.Get(at).segment;
      const uint32_t other = page.other_reads.Get(at).segment;
      const auto details_of = [&, details = std::bit_cast<uint32_t>(now.details)](auto i) {
        return details + (4 * (done + i) >> shift) * Cell::kOneLane;
      };
      if (!Follows(page.writes.Get(at).segment) ||
          (kWrites && !(Follows(read) && Follows(other)))) {
        for (unsigned i = 0; i < count; ++i) {
          One<kWrites>(page, at + i, {segment_, std::bit_cast<Cell::Details>(details_of(i))});
        }
        continue;
      }
      if (!kWrites && Outlasts(page.reads.Get(at), 15) && !page.has_narrow_reads) continue;
      Plane::Cells& cells = races_.shadow_.Edit(kWrites ? page.writes : page.reads);
      if (!kWrites && !Follows(read) && Follows(other)) {
        Plane::Cells& others = races_.shadow_.Edit(page.other_reads);
        std::fill_n(&others.segments[at], count, read);
        std::copy_n(&cells.details[at], count, &others.details[at]);
      }
      for (unsigned i = 0; i < count; i += 8) {
        const auto inside = __m256i(lane_moves::kLaneNumbers < count - i);
        const auto store = [&](uint32_t& first, Eight values) {
          const auto old = lane_moves::Read<__m256i>(&first);
          lane_moves::Write(&first, _mm256_blendv_epi8(old, __m256i(values), inside));
        };
        store(cells.segments[at + i], Eight{} + segment_);
        store(cells.details[at + i], details_of(lane_moves::kLaneNumbers + i));
      }
    }
  }

  // Any later write conflicts with a finished workgroup's read, so another read adds nothing.
  bool Outlasts(const Cell& read, unsigned bytes) const {
    return read.segment - 1 < finished_ && (read.details.bytes & bytes) == bytes;
  }

  [[gnu::always_inline]] bool Follows(uint32_t segment) {
    if (segment < first_segment_ || segment == segment_ || segment == known_ordered_) return true;
    if (segment < resident_.first_segment && segment > member_.acquired) return false;
    return FollowsSlowly(segment);
  }

  bool FollowsSlowly(uint32_t segment) {
    if (segment == known_unordered_) return false;
    const Segment& earlier = races_.segments_[segment];
    const WaveRecord& wave = races_.waves_[earlier.wave];
    const bool by_barrier =
        wave.group == races_.waves_[wave_].group && earlier.arrivals < member_.waits;
    const bool follows =
        earlier.wave == wave_ || by_barrier ||
        (segment <= member_.acquired &&
         (segment <= wave.released || earlier.arrivals < races_.groups_[wave.group].released));
    (follows ? known_ordered_ : known_unordered_) = segment;
    return follows;
  }

  // The machine code of an atomic store is a plain store's, so a write that an acquire sees is
  // taken for a release.
  void Acquire(uint32_t write) {
    if (write < first_segment_ || races_.segments_[write].wave == wave_) return;
    races_.Release(write);
    member_.acquired = races_.segments_.size() - 1;
    known_unordered_ = 0;
  }

  [[gnu::always_inline]] void Read(Page& page, unsigned at, Cell now) {
    const Cell write = page.writes.Get(at);
    if (acquires_) {
      Acquire(write.segment);
      return;
    }
    if (!Follows(write.segment)) Conflict(write, true, now, false);
    const Cell read = page.reads.Get(at);
    if (Outlasts(read, now.details.bytes)) return;
    if (read.segment == segment_) {
      now.details.bytes |= read.details.bytes;
    } else if (Follows(page.other_reads.Get(at).segment) && !Follows(read.segment)) {
      races_.shadow_.Set(page.other_reads, at, read);
    }
    if (now.details.bytes != 15) page.has_narrow_reads = true;
    races_.shadow_.Set(page.reads, at, now);
  }

  [[gnu::always_inline]] void Write(Page& page, unsigned at, Cell now) {
    const Cell write = page.writes.Get(at);
    const Cell read = page.reads.Get(at);
    const Cell other = page.other_reads.Get(at);
    if (acquires_) Acquire(write.segment);
    if (step_.facts().swaps && read.segment >= first_segment_ &&
        races_.segments_[read.segment].wave == wave_) {
      races_.instructions_[read.details.instruction].starts_swap_loop = true;
    }
    // Compilers have several waves store the same value to LDS on purpose.
    const bool is_repeat =
        touch_.repeats_value && write.details.instruction == now.details.instruction;
    const bool both_atomic = write.details.is_atomic != 0 && now.details.is_atomic != 0;
    if (!is_repeat && !both_atomic && !Follows(write.segment)) Conflict(write, true, now, true);
    if (!Follows(read.segment)) Conflict(read, false, now, true);
    if (!Follows(other.segment)) Conflict(other, false, now, true);
    if (write.segment == segment_ && write.details.is_atomic == now.details.is_atomic) {
      now.details.bytes |= write.details.bytes;
    }
    races_.shadow_.Set(page.writes, at, now);
  }

  [[gnu::noinline]] void Conflict(Cell earlier, bool wrote, Cell now, bool writes) {
    if ((earlier.details.bytes & now.details.bytes) == 0) return;
    const uint32_t wave = races_.segments_[earlier.segment].wave;
    const GroupRecord& group = races_.groups_[races_.waves_[wave].group];
    const unsigned lane = now.details.lane;
    const unsigned earlier_lane = earlier.details.lane;
    races_.findings_.Note(
        "race", "two waves reach the same bytes, and no barrier or atomic orders them",
        {{RoleOf(earlier, wrote), &races_.instructions_[earlier.details.instruction], group.id,
          wave - group.first_wave, earlier_lane},
         {RoleOf(now, writes), step_.instruction, step_.group->id, step_.index, lane}},
        [&] { return races_.findings_.Locate(touch_.is_lds, touch_.AddressOf(lane)); });
  }

  Races& races_;
  const Step& step_;
  Resident& resident_;
  Resident::Member& member_;
  const Touch& touch_;
  const bool acquires_;
  const uint32_t wave_;
  const uint32_t segment_;
  const uint32_t first_segment_;  // That can have reached this memory.
  const uint32_t finished_;
  uint32_t known_ordered_ = 0;
  uint32_t known_unordered_ = 0;
};

void Races::Release(uint32_t segment) {
  any_released_ = true;
  WaveRecord& wave = waves_[segments_[segment].wave];
  wave.released = std::max(wave.released, segment);
  groups_[wave.group].released = std::max(groups_[wave.group].released, segments_[segment].waits);
}

void Races::NoteSignals(const Step& step, Resident& resident) {
  Resident::Member& member = resident.members[step.index];
  const uint32_t signals = step.wave->sgprs[kSignalsRegister];
  if (std::exchange(member.signals, signals) == signals) return;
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
  resident.first_segment = segments_.size();
  resident.acquired = resident.lds_written = 0;
  resident.pending_reads.clear();
  resident.completions = {};
  ++resident_groups_;
  resident.members.assign(group.members.size(), {});
  resident.lds.resize(lds_bytes / 4 / kPageDwords + 1);
  waves_.resize(waves_.size() + group.members.size(), {static_cast<uint32_t>(groups_.size())});
  groups_.push_back({group.id, resident.first_wave});
}

void Races::BeginTurn(const Step& step, Resident& resident) {
  Resident::Member& member = resident.members[step.index];
  if (const Request wait = step.group->members[step.index].awaited; wait.is_wait())
    member.acquired = std::max(member.acquired, AcquiredBy(wait, resident));
  const uint32_t waits = step.group->members[step.index].waits;
  if (std::exchange(member.waits, waits) == waits) return;
  member.segment = 0;
  member.acquired = std::max(member.acquired, resident.acquired);
}

void Races::EndTurn(const Step& step, Resident& resident) {
  NoteSignals(step, resident);
  resident.acquired = std::max(resident.acquired, resident.members[step.index].acquired);
}

void Races::RecordPendingReads(const Step& step, Resident& resident) {
  uint32_t passed = UINT32_MAX;
  for (const Group::Member& member : step.group->members) passed = std::min(passed, member.waits);
  Transfer rows;
  for (Resident::PendingRead& read : resident.pending_reads) {
    if (read.arrivals < passed) continue;
    rows.low = read.addresses;
    const Step then = {step.group, read.index, nullptr, read.instruction};
    const Touch touch = {true, Access::kLoad, read.bytes, read.lanes, false, &rows, read.offset};
    Pass(*this, then, resident, read.member, touch, false).Run<false>();
  }
  resident.pending_reads.clear();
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
  }
  if (touch.is_lds) {
    const bool can_wait =
        is_plain && touch.access == Access::kLoad && resident.lds_written <= member.waits;
    if (resident.pending_reads.size() >= (can_wait ? kMaxPendingReads : 1))
      RecordPendingReads(step, resident);
    if (touch.access != Access::kLoad)
      resident.lds_written = std::max(resident.lds_written, arrivals + 1);
    if (can_wait) {
      resident.pending_reads.emplace_back(member, arrivals, step.index, step.instruction,
                                          touch.bytes, touch.lanes, touch.offset,
                                          touch.transfer->low);
      return;
    }
  }
  Pass pass(*this, step, resident, member, touch, acquires);
  touch.access == Access::kLoad ? pass.Run<false>() : pass.Run<true>();
  if (touch.access == Access::kAtomic) Release(member.segment);
}

}  // namespace wavejit::check
