// The races between the workgroups of two threads. Nothing orders those.
#include <algorithm>
#include <cstring>

#include "runtime/check/races.h"

namespace wavejit::check {

namespace {

// Most pages that two threads write they only divide between them.
bool MayConflict(const Page& one, const Page& other) {
  if (one.writes.IsUntouched() && other.writes.IsUntouched()) return false;
  if (one.shift != other.shift) return true;
  uint32_t both = 0;
  for (unsigned i = 0; i < one.cells(); ++i) {
    both |= std::min(one.writes.segments[i], other.writes.segments[i] | other.reads.segments[i]) |
            std::min(other.writes.segments[i], one.reads.segments[i]);
  }
  return both != 0;
}

}  // namespace

// One thread's record of a page.
struct Races::Side {
  Cell Get(Plane Page::* plane, unsigned byte) const {
    return (page.*plane).Get(byte >> page.shift);
  }

  Races& races;
  const Page& page;
};

void Races::ComparePages(const Side& one, const Side& other, uint64_t start) {
  const unsigned bytes = 1 << std::min(one.page.shift, other.page.shift);
  for (unsigned at = 0; at < kPageBytes; at += bytes) {
    const auto note = [&](Findings::Party first, Findings::Party second) {
      if (std::lexicographical_compare(second.group.rbegin(), second.group.rend(),
                                       first.group.rbegin(), first.group.rend())) {
        std::swap(first, second);
      }
      Note(first, second, /*is_lds=*/false, start + at);
    };
    const auto compare_reads = [&](const Side& writer, const Cell& write, const Side& reader) {
      for (const auto plane : {&Page::reads, &Page::other_reads}) {
        const Cell read = reader.Get(plane, at);
        if (write.segment != 0 && read.segment != 0 && !reader.races.IsRetried(read, write) &&
            reader.races.IsUsed(read))
          note(reader.races.PartyOf(read, false), writer.races.PartyOf(write, true));
      }
    };
    const Cell first = one.Get(&Page::writes, at);
    const Cell second = other.Get(&Page::writes, at);
    if (first.segment != 0 && second.segment != 0 &&
        (first.details.is_atomic & second.details.is_atomic) == 0) {
      if (one.races.IsStore(first) && other.races.IsStore(second) &&
          std::memcmp(one.page.values + at, other.page.values + at, bytes) == 0) {
        continue;
      }
      note(one.races.PartyOf(first, true), other.races.PartyOf(second, true));
    }
    compare_reads(one, first, other);
    compare_reads(other, second, one);
  }
}

void Races::CompareWith(Races& other) {
  // Only a jump that the flow graph misjudged can have led to an acquire.
  if (has_acquired_ || other.has_acquired_) return;
  for (const auto& [writer, reader] : {std::pair(this, &other), std::pair(&other, this)}) {
    for (const uint64_t number : writer->shadow_.numbers()) {
      if (!writer->shadow_.PageAt(number).writes.IsUntouched())
        reader->log_.Flush({number, number});
    }
  }
  for (const uint64_t number : shadow_.numbers()) {
    if (!other.shadow_.HasAny({number, number})) continue;
    const Side own = {*this, shadow_.PageAt(number)};
    const Side others = {other, other.shadow_.PageAt(number)};
    if (MayConflict(own.page, others.page)) ComparePages(own, others, number * kPageBytes);
  }
}

}  // namespace wavejit::check
