#include "lib/check/races.h"

#include <algorithm>

namespace wavejit::check {
namespace {

constexpr uint64_t kPageWords = 256;

const char* RoleOf(const Races::Cell& cell, bool writes) {
  return cell.is_atomic != 0 && writes ? "atomic" : writes ? "write" : "read";
}

}  // namespace

// One access of one wave.
class Races::Pass {
 public:
  Pass(Races& races, const Step& step, Resident& resident, const Touch& touch, bool acquires)
      : races_(races),
        step_(step),
        resident_(resident),
        member_(resident.members[step.index]),
        touch_(touch),
        acquires_(acquires),
        wave_(resident.first_wave + step.index),
        segment_(member_.segment) {}

  template <bool kWrites>
  void Run() {
    Cell now = {segment_, step_.instruction->number, 0, 0,
                touch_.access == Access::kAtomic || acquires_ ? 1U : 0U};
    uint64_t previous = UINT64_MAX;
    ForEachLane(touch_.lanes, [&](unsigned lane) {
      const uint64_t address = touch_.addresses[lane];
      if (std::exchange(previous, address) == address) return;
      now.lane = lane;
      uint64_t bytes = ((uint64_t{1} << std::min(touch_.bytes, 60U)) - 1) << address % 4;
      for (uint64_t index = address / 4; bytes != 0; ++index, bytes >>= 4) {
        now.bytes = bytes & 15;
        kWrites ? Write(WordAt(index), now) : Read(WordAt(index), now);
      }
    });
  }

 private:
  Word& WordAt(uint64_t index) {
    if (touch_.is_lds) return resident_.lds[index];
    if (index / kPageWords != page_number_)
      page_ = races_.PageAt(page_number_ = index / kPageWords);
    return page_[index % kPageWords];
  }

  bool Follows(uint32_t segment) {
    if (segment == 0 || segment == segment_ || segment == known_ordered_) return true;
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
  void Acquire(const Cell& write) {
    if (write.segment == 0 || races_.segments_[write.segment].wave == wave_) return;
    races_.Release(write.segment);
    member_.acquired = races_.segments_.size() - 1;
    known_unordered_ = 0;
  }

  [[gnu::always_inline]] void Read(Word& word, const Cell& now) {
    if (acquires_) {
      Acquire(word.write);
      return;
    }
    if (!Follows(word.write.segment)) Conflict(word.write, true, now, false);
    if (word.read.segment == segment_) {
      word.read.bytes |= now.bytes;
      return;
    }
    if (!Follows(word.read.segment) && Follows(word.other_read.segment))
      word.other_read = word.read;
    word.read = now;
  }

  [[gnu::always_inline]] void Write(Word& word, Cell now) {
    if (acquires_) Acquire(word.write);
    // Compilers have several waves store the same value to LDS on purpose.
    const bool is_repeat = touch_.repeats_value && word.write.instruction == now.instruction;
    if (!is_repeat && !Follows(word.write.segment)) Conflict(word.write, true, now, true);
    if (!Follows(word.read.segment)) Conflict(word.read, false, now, true);
    if (!Follows(word.other_read.segment)) Conflict(word.other_read, false, now, true);
    if (word.write.segment == segment_ && word.write.is_atomic == now.is_atomic) {
      now.bytes |= word.write.bytes;
    }
    word.write = now;
  }

  [[gnu::noinline]] void Conflict(const Cell& earlier, bool wrote, const Cell& now, bool writes) {
    if ((earlier.bytes & now.bytes) == 0 || (earlier.is_atomic != 0 && now.is_atomic != 0)) return;
    const uint32_t wave = races_.segments_[earlier.segment].wave;
    const GroupRecord& group = races_.groups_[races_.waves_[wave].group];
    const unsigned lane = now.lane;
    const unsigned earlier_lane = earlier.lane;
    races_.findings_.Note(
        "race", "two waves reach the same bytes, and no barrier or atomic orders them",
        {{RoleOf(earlier, wrote), &races_.instructions_[earlier.instruction], group.id,
          wave - group.first_wave, earlier_lane},
         {RoleOf(now, writes), step_.instruction, step_.group->id, step_.index, lane}},
        [&] { return races_.findings_.Locate(touch_.is_lds, touch_.addresses[lane]); });
  }

  Races& races_;
  const Step& step_;
  Resident& resident_;
  Resident::Member& member_;
  const Touch& touch_;
  const bool acquires_;
  const uint32_t wave_;
  const uint32_t segment_;
  uint32_t known_ordered_ = 0;
  uint32_t known_unordered_ = 0;
  uint64_t page_number_ = UINT64_MAX;
  Word* page_ = nullptr;
};

Races::Word* Races::PageAt(uint64_t page) {
  std::unique_ptr<Word[]>& words = pages_[page];
  if (words == nullptr) words = std::make_unique<Word[]>(kPageWords);
  return words.get();
}

void Races::Release(uint32_t segment) {
  WaveRecord& wave = waves_[segments_[segment].wave];
  wave.released = std::max(wave.released, segment);
  groups_[wave.group].released = std::max(groups_[wave.group].released, segments_[segment].waits);
}

void Races::BeginGroup(const Group& group, uint32_t lds_bytes, Resident& resident) {
  resident.first_wave = waves_.size();
  resident.members.resize(group.members.size());
  resident.lds.resize((lds_bytes + 3) / 4);
  waves_.resize(waves_.size() + group.members.size(), {static_cast<uint32_t>(groups_.size())});
  groups_.push_back({group.id, resident.first_wave});
}

void Races::BeginTurn(const Step& step, Resident& resident) {
  Resident::Member& member = resident.members[step.index];
  const uint32_t waits = step.group->members[step.index].waits;
  if (std::exchange(member.waits, waits) == waits) return;
  member.segment = 0;
  member.acquired = std::max(member.acquired, resident.acquired);
}

void Races::EndTurn(const Step& step, Resident& resident) {
  resident.acquired = std::max(resident.acquired, resident.members[step.index].acquired);
}

void Races::Check(const Step& step, Resident& resident, const Touch& touch, bool acquires) {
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
  Pass pass(*this, step, resident, touch, acquires);
  touch.access == Access::kLoad ? pass.Run<false>() : pass.Run<true>();
  if (touch.access == Access::kAtomic) Release(member.segment);
}

}  // namespace wavejit::check
