// How one access is weighed against the shadow, and entered in it.
#include <algorithm>
#include <cstring>

#include "lib/machine/lane_moves.h"
#include "runtime/check/races.h"

namespace wavejit::check {
namespace {

using lane_moves::Eight;
using lane_moves::LanesWhere;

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

// How many cells from `at` have the same segments as it, up to `count`.
unsigned CountAlike(const Page& page, unsigned at, unsigned count) {
  for (unsigned i = 0; i < count; i += 8) {
    Eight differ = {};
    for (const Plane* plane : {&page.writes, &page.reads, &page.other_reads}) {
      const uint32_t* segments = &plane->segments[at];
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
        segment_(member_.segment),
        wave_(races.segments_[segment_].wave),
        first_segment_(touch.is_lds ? resident.first_segment : 1),
        first_unordered_(touch.is_lds && resident.arrivals <= member.waits ? resident.phase_start
                                                                           : first_segment_),
        finished_(touch.is_lds || races.any_released_ || races.resident_groups_ > 1
                      ? 0
                      : resident.first_segment - 1) {}

  template <bool kWrites>
  void Run() {
    const bool is_atomic =
        touch_.access == Access::kAtomic || acquires_ || step_.facts().is_marked_atomic;
    Neighbours neighbours;
    if (!std::has_single_bit(touch_.lanes))
      neighbours = CompareNeighbours(touch_, races_.wave_size_);
    repeats_ = neighbours.repeat;
    const bool is_shared = repeats_ != 0 || step_.facts().unit == pcode::Unit::kSmem;
    Cell now = {segment_, {is_atomic, is_shared, step_.instruction->number, 0}};
    if (is_atomic || !std::has_single_bit(touch_.bytes)) neighbours.carry_on = 0;
    uint64_t lanes = touch_.lanes & ~neighbours.repeat;
    if (std::popcount(lanes & ~neighbours.carry_on) > 4) {
      if (!kWrites && !is_atomic && !touch_.is_lds && touch_.bytes <= 4) {
        lanes = ReadQuietCells(lanes, now);
      } else if (kWrites && touch_.is_lds && !acquires_) {
        lanes = WriteQuietLds(lanes, now);
      }
      neighbours.carry_on &= lanes & lanes << 1;
    }
    while (lanes != 0) {
      const unsigned lane = now.details.lane = std::countr_zero(lanes);
      const unsigned count = 1 + std::countr_one(neighbours.carry_on >> lane >> 1);
      const uint64_t address = touch_.AddressOf(lane);
      for (unsigned done = 0; done < count * touch_.bytes;) {
        const unsigned at = (address + done) % kPageBytes;
        const unsigned bytes = std::min(count * touch_.bytes - done, kPageBytes - at);
        Page& page = PageOf(address + done);
        if (const unsigned shift = std::countr_zero(at | bytes); shift < page.shift)
          races_.shadow_.Refine(page, shift);
        if (kWrites) piece_ = {lane, done - at};
        Span<kWrites>(page, at >> page.shift, bytes >> page.shift, done, now);
        if (kWrites && !touch_.is_lds && touch_.access == Access::kStore)
          CopyStored(at, bytes, races_.shadow_.Values(page) + at);
        done += bytes;
      }
      lanes &= UINT64_MAX << (lane + count - 1) << 1;
    }
  }

 private:
  Page& PageOf(uint64_t address) {
    return touch_.is_lds ? resident_.lds[address / kPageBytes]
                         : races_.shadow_.PageAt(address / kPageBytes);
  }

  // Copies what the piece stores from this place in its page on. Of lanes that repeat an address,
  // the last wins.
  void CopyStored(unsigned at, unsigned bytes, uint8_t* to) const {
    const auto from = [&](unsigned i) {
      const unsigned byte = piece_.skipped + at + i;
      const unsigned within = byte % touch_.bytes;
      unsigned lane = piece_.lane + byte / touch_.bytes;
      lane += std::countr_one(repeats_ >> lane >> 1);
      return reinterpret_cast<const uint8_t*>(&touch_.transfer->data[within / 4][lane]) +
             within % 4;
    };
    if (touch_.bytes == 4 && repeats_ == 0) {
      std::memcpy(to, from(0), bytes);
    } else if ((touch_.bytes | piece_.skipped | at | bytes) % 4 == 0) {
      for (unsigned i = 0; i < bytes; i += 4) std::memcpy(to + i, from(i), 4);
    } else {
      for (unsigned i = 0; i < bytes; ++i) to[i] = *from(i);
    }
  }

  // Deals with the lanes of a gather that each fill a cell with no past to weigh, and gives the
  // others. The loop is short, for its cache misses to overlap.
  uint64_t ReadQuietCells(uint64_t lanes, Cell now) {
    const Touch touch = touch_;
    const uint32_t finished = finished_;
    const unsigned shift = std::countr_zero(touch.bytes);
    Shadow& shadow = races_.shadow_;
    uint64_t left = 0;
    for (; lanes != 0; lanes &= lanes - 1) {
      const unsigned lane = now.details.lane = std::countr_zero(lanes);
      const uint64_t address = touch.AddressOf(lane);
      Page& page = shadow.PageAt(address / kPageBytes);
      const unsigned at = address % kPageBytes >> page.shift;
      const uint32_t read = page.reads.segments[at];
      const bool is_quiet = page.writes.segments[at] == 0 && page.shift == shift &&
                            (address & (touch.bytes - 1)) == 0;
      if (is_quiet && (read == 0 || read == now.segment)) {
        Cell cell = now;
        cell.details.is_shared |= read != 0;
        shadow.Set(page, page.reads, at, cell);
      } else if (!is_quiet || read - 1 >= finished) {
        left |= uint64_t{1} << lane;
      }
    }
    return left;
  }

  // The same for a scatter of whole cells.
  uint64_t WriteQuietLds(uint64_t lanes, Cell now) {
    const Touch touch = touch_;
    const uint32_t first = first_unordered_;
    Page* const pages = resident_.lds.data();
    uint64_t left = 0;
    for (; lanes != 0; lanes &= lanes - 1) {
      const unsigned lane = now.details.lane = std::countr_zero(lanes);
      const uint32_t address = touch.transfer->low[lane] + touch.offset;
      Page& page = pages[address / kPageBytes];
      const unsigned start = address % kPageBytes >> page.shift;
      const unsigned end = start + (touch.bytes >> page.shift);
      bool is_quiet = ((address | touch.bytes) & ((1U << page.shift) - 1)) == 0 &&
                      end <= page.cells() && !page.writes.IsUntouched();
      for (unsigned at = start; is_quiet && at < end; ++at) {
        const Cell write = page.writes.Get(at);
        is_quiet = std::max(page.reads.segments[at], page.other_reads.segments[at]) < first &&
                   (write.segment < first || write.segment == now.segment ||
                    (write.details.is_atomic & now.details.is_atomic) != 0);
        if (!is_quiet) break;
        page.writes.segments[at] = now.segment;
        page.writes.details[at] = std::bit_cast<uint32_t>(now.details);
      }
      left |= uint64_t{!is_quiet} << lane;
    }
    return left;
  }

  template <bool kWrites>
  [[gnu::always_inline]] void One(Page& page, unsigned at, const Cell& now) {
    kWrites ? Write(page, at, now) : Read(page, at, now);
  }

  // Cells in a row, which start `skipped` bytes into those of lane `now.lane`. Those with the same
  // past are judged together.
  template <bool kWrites>
  [[gnu::always_inline]] void Span(Page& page, unsigned first, unsigned cells, unsigned skipped,
                                   Cell now) {
    const unsigned lane_shift = std::bit_width(touch_.bytes - 1);
    now.details.is_shared |= lane_shift < page.shift;
    for (unsigned done = 0, count = 0; done < cells; done += count) {
      const unsigned at = first + done;
      const auto details_of = [&, shift = page.shift](auto i) {
        return std::bit_cast<uint32_t>(now.details) +
               ((((done + i) << shift) + skipped) >> lane_shift) * Cell::kOneLane;
      };
      count = cells == 1 ? 1 : CountAlike(page, at, cells - done);
      const uint32_t read = page.reads.segments[at];
      const uint32_t other = page.other_reads.segments[at];
      if (count == 1 || now.details.is_atomic != 0 || !Follows(page.writes.segments[at]) ||
          (kWrites && !(Follows(read) && Follows(other)))) {
        for (unsigned i = 0; i < count; ++i)
          One<kWrites>(page, at + i, {segment_, std::bit_cast<Cell::Details>(details_of(i))});
        continue;
      }
      if (!kWrites && Outlasts(read)) continue;
      now.details.is_shared |= read == segment_;
      const Plane plane = races_.shadow_.Edit(page, kWrites ? page.writes : page.reads);
      if (!kWrites && !Follows(read) && Follows(other)) {
        const Plane others = races_.shadow_.Edit(page, page.other_reads);
        std::fill_n(&others.segments[at], count, read);
        std::copy_n(&plane.details[at], count, &others.details[at]);
      }
      for (unsigned i = 0; i < count; i += 8) {
        const auto inside = __m256i(lane_moves::kLaneNumbers < count - i);
        const auto store = [&](uint32_t& first, Eight values) {
          const auto old = lane_moves::Read<__m256i>(&first);
          lane_moves::Write(&first, _mm256_blendv_epi8(old, __m256i(values), inside));
        };
        store(plane.segments[at + i], Eight{} + segment_);
        store(plane.details[at + i], details_of(lane_moves::kLaneNumbers + i));
      }
    }
  }

  // Any later write conflicts with a finished workgroup's read, so another read adds nothing.
  bool Outlasts(uint32_t read) const { return read - 1 < finished_; }

  [[gnu::always_inline]] bool Follows(uint32_t segment) {
    if (segment < first_unordered_ || segment == segment_ || segment == known_ordered_) return true;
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
    if (Outlasts(read.segment)) return;
    if (read.segment == segment_) {
      now.details.is_shared = 1;
    } else if (Follows(page.other_reads.segments[at]) && !Follows(read.segment)) {
      races_.shadow_.Set(page, page.other_reads, at, read);
    }
    races_.shadow_.Set(page, page.reads, at, now);
  }

  // Whether this stores what `earlier` did. Compilers have several waves store one value.
  [[gnu::noinline]] bool Repeats(const Page& page, unsigned cell, const Cell& earlier) const {
    if (touch_.access != Access::kStore || !races_.IsStore(earlier)) return false;
    const uint8_t* held =
        touch_.is_lds ? step_.wave->lds + (&page - resident_.lds.data()) * kPageBytes : page.values;
    std::array<uint8_t, 4> own;
    CopyStored(cell << page.shift, 1 << page.shift, own.data());
    return std::memcmp(own.data(), held + (cell << page.shift), 1 << page.shift) == 0;
  }

  [[gnu::always_inline]] void Write(Page& page, unsigned at, Cell now) {
    const Cell write = page.writes.Get(at);
    const Cell read = page.reads.Get(at);
    const Cell other = page.other_reads.Get(at);
    if (acquires_) Acquire(write.segment);
    const bool both_atomic = write.details.is_atomic != 0 && now.details.is_atomic != 0;
    const bool meets_write = !both_atomic && !Follows(write.segment);
    if (!meets_write || !Repeats(page, at, write)) {
      if (meets_write) Conflict(write, true, now, true);
      if (!Follows(read.segment)) Conflict(read, false, now, true);
      if (!Follows(other.segment)) Conflict(other, false, now, true);
    }
    races_.shadow_.Set(page, page.writes, at, now);
  }

  [[gnu::noinline]] void Conflict(Cell earlier, bool wrote, Cell now, bool writes) {
    const Cell& read = writes ? earlier : now;
    const Cell& write = writes ? now : earlier;
    const Instruction& load = races_.instructions_[read.details.instruction];
    if (wrote != writes && races_.IsRetried(read, write)) return;
    const auto note = [&races = races_, first = races_.PartyOf(earlier, wrote),
                       second = races_.PartyOf(now, writes), is_lds = touch_.is_lds,
                       address = touch_.AddressOf(now.details.lane)] {
      races.Note(first, second, is_lds, address);
    };
    if (wrote == writes || touch_.is_lds || races_.IsUsed(read)) return note();
    races_.uses_.WhenUsed(races_.segments_[read.segment].wave, load, read.lanes(), note);
  }

  Races& races_;
  const Step& step_;
  Resident& resident_;
  Resident::Member& member_;
  const Touch& touch_;
  const bool acquires_;
  const uint32_t segment_;
  const uint32_t wave_;
  const uint32_t first_segment_;    // That can have reached this memory.
  const uint32_t first_unordered_;  // It surely follows those before this.
  const uint32_t finished_;
  uint32_t known_ordered_ = 0;
  uint32_t known_unordered_ = 0;
  uint64_t repeats_ = 0;  // The lanes with the address of the one before.
  // The bytes in a row that are being written, within one page.
  struct {
    unsigned lane;     // The first of their run.
    unsigned skipped;  // From that lane's first byte to the page's. It may wrap.
  } piece_ = {};
};

void Races::Record(const Step& step, Resident& resident, Resident::Member& member,
                   const Touch& touch, bool acquires) {
  Pass pass(*this, step, resident, member, touch, acquires);
  touch.access == Access::kLoad ? pass.Run<false>() : pass.Run<true>();
}

}  // namespace wavejit::check
