#include "lib/machine/serial_plan.h"

#include <algorithm>
#include <bit>
#include <optional>

namespace wavejit {
namespace {

// Mostly the branch that ends a lane's loop, which the host seldom predicts.
constexpr float kCyclesToStartLane = 20;
// So that a count of trips has room beside a lane's number.
constexpr int64_t kMaxFuel = 1 << 24;

// Signed, because AVX2 compares only such numbers.
struct Range {
  int64_t begin = INT64_MAX;
  int64_t end = 0;

  bool Overlaps(const Range& other) const { return begin < other.end && other.begin < end; }
};

// Its loops over every lane have no branches, so that the compiler can vectorise them.
template <unsigned kLanes>
class Planner {
 public:
  Planner(Wave& wave, const SerialLoop& loop, SerialPlan& plan, uint64_t lanes)
      : wave_(wave), loop_(loop), plan_(plan), lanes_(lanes) {}

  bool Admit() {
    if (!CountTrips() || !Pays()) return false;
    for (unsigned i = 0; i < loop_.accesses; ++i) {
      if (!Translate(i)) return false;
    }
    for (unsigned i = 0; i < loop_.accesses; ++i) {
      if (loop_.reaches[i].stores && !KeepsApart(i)) return false;
    }
    return true;
  }

 private:
  struct Ranges {
    std::array<int64_t, kLanes> begins;
    std::array<int64_t, kLanes> ends;

    void Cover(const Ranges& other) {
      for (unsigned lane = 0; lane < kLanes; ++lane) {
        begins[lane] = std::min(begins[lane], other.begins[lane]);
        ends[lane] = std::max(ends[lane], other.ends[lane]);
      }
    }
    Range Hull() const {
      Range hull;
      for (unsigned lane = 0; lane < kLanes; ++lane) {
        hull = {std::min(hull.begin, begins[lane]), std::max(hull.end, ends[lane])};
      }
      return hull;
    }
  };

  // Afterwards, the inactive lanes have none.
  bool CountTrips() {
    // A wave stops at the end of the trip in which its fuel runs out.
    const uint32_t allowed =
        static_cast<uint32_t>(std::clamp<int64_t>(wave_.fuel, 0, kMaxFuel)) / loop_.instructions +
        1;
    uint32_t uncounted = 0;
    uint32_t longest = 0;
    uint32_t all = 0;
    plan_.unfinished = 0;
    for (unsigned first = 0; first < kLanes; first += 32) {
      const auto lanes = static_cast<uint32_t>(lanes_ >> first);
      uint32_t unfinished = 0;
      for (unsigned i = 0; i < 32; ++i) {
        const uint32_t bit = lanes & 1U << i;
        uint32_t& trips = plan_.trips[first + i];
        uncounted |= trips == 0 ? bit : 0;
        unfinished |= trips > allowed ? bit : 0;
        trips = std::min(trips, bit != 0 ? allowed : 0);
        longest = std::max(longest, trips * kMaxLanes + first + i);
        all += trips;
      }
      plan_.unfinished |= uint64_t{unfinished} << first;
    }
    plan_.longest_lane = longest % kMaxLanes;
    all_trips_ = all;
    return uncounted == 0;
  }

  bool Pays() const {
    const uint64_t rest = lanes_ & (lanes_ - 1);
    const unsigned first = std::countr_zero(lanes_);
    const unsigned second = rest == 0 ? first : std::countr_zero(rest);
    float wave_cycles = loop_.wave_cycles;
    for (unsigned i = 0; i < loop_.accesses; ++i) {
      const SerialLoop::Reach& reach = loop_.reaches[i];
      if (!reach.walks || plan_.starts[i][second] - plan_.starts[i][first] > reach.bytes) {
        wave_cycles += reach.scatter_cycles;
      }
    }
    return static_cast<float>(all_trips_) * loop_.lane_cycles +
               static_cast<float>(std::popcount(lanes_)) * kCyclesToStartLane <
           static_cast<float>(plan_.trips[plan_.longest_lane]) * wave_cycles;
  }

  // From a lane's first access to its last.
  int64_t Distance(unsigned index, unsigned lane) const {
    return int64_t{loop_.reaches[index].step} * static_cast<int32_t>(plan_.trips[lane] - 1);
  }

  bool Translate(unsigned index) {
    const SerialLoop::Reach& reach = loop_.reaches[index];
    const auto& starts = plan_.starts[index];
    Site lds = {0, wave_.lds_bytes, wave_.lds};
    Site& site = reach.in_lds ? lds : wave_.port->sites[reach.site];
    if (reach.walks && !reach.in_lds) {
      const uint64_t first = starts[plan_.longest_lane];
      const Access access = reach.stores ? Access::kStore : Access::kLoad;
      if (!site.Holds(first, 1) && !wave_.port->Aim(site, first, access)) return false;
    }
    if (site.size < reach.bytes) return false;
    const SerialPlan::Bounds bounds = {site.address, site.size - reach.bytes + 1, site.host};
    plan_.bounds[index] = bounds;
    if (!reach.walks) return true;
    // No mapping reaches 2^63 bytes, so one of the four is negative for an end outside it.
    const uint64_t last = bounds.starts - 1;
    uint64_t signs = 0;
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      const uint64_t from = starts[lane] - bounds.address;
      const uint64_t to = from + Distance(index, lane);
      const uint64_t is_active = -uint64_t{plan_.trips[lane] != 0};
      signs |= (from | to | (last - from) | (last - to)) & is_active;
    }
    return static_cast<int64_t>(signs) >= 0;
  }

  // In host memory, since two mappings may share it. An inactive lane's is empty.
  Ranges RangesOf(unsigned index) const {
    const SerialPlan::Bounds& bounds = plan_.bounds[index];
    const SerialLoop::Reach& reach = loop_.reaches[index];
    const uint64_t shift = reinterpret_cast<uintptr_t>(bounds.host) - bounds.address;
    const int64_t below = reach.step < 0 ? -1 : 0;
    Ranges ranges;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      const auto first = static_cast<int64_t>(plan_.starts[index][lane] + shift);
      const int64_t distance = Distance(index, lane);
      const int64_t is_active = -int64_t{plan_.trips[lane] != 0};
      ranges.begins[lane] = ((first + (distance & below)) | ~is_active) & INT64_MAX;
      ranges.ends[lane] = (first + (distance & ~below) + reach.bytes) & is_active;
    }
    return ranges;
  }

  // Whether each lane's memory lies past the lane's before.
  bool Ascend(const Ranges& ranges) const {
    int64_t end = 0;
    int64_t signs = 0;
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      signs |= ranges.begins[lane] - end;
      end = std::max(end, ranges.ends[lane]);
    }
    return signs >= 0;
  }

  Range SiteOf(unsigned index) const {
    const SerialPlan::Bounds& bounds = plan_.bounds[index];
    const auto begin = reinterpret_cast<intptr_t>(bounds.host);
    return {begin, static_cast<int64_t>(begin + bounds.starts - 1 + loop_.reaches[index].bytes)};
  }

  // Whether no lane reaches what another stores to. In a loop that stores, every access walks.
  bool KeepsApart(unsigned store) const {
    Ranges near = RangesOf(store);
    std::optional<Range> stored;
    for (unsigned i = 0; i < loop_.accesses; ++i) {
      if (i == store || !SiteOf(i).Overlaps(SiteOf(store))) continue;
      if (!stored) stored = near.Hull();
      const Ranges other = RangesOf(i);
      if (!other.Hull().Overlaps(*stored)) continue;
      if (loop_.reaches[i].is_bound) return false;
      near.Cover(other);
    }
    return !loop_.reaches[store].is_bound && Ascend(near);
  }

  Wave& wave_;
  const SerialLoop& loop_;
  SerialPlan& plan_;
  uint64_t lanes_;
  uint32_t all_trips_ = 0;
};

}  // namespace

bool AdmitSerial(Wave* wave, const SerialLoop* loop, SerialPlan* plan, uint64_t lanes) {
  return lanes >> 32 == 0 ? Planner<32>(*wave, *loop, *plan, lanes).Admit()
                          : Planner<64>(*wave, *loop, *plan, lanes).Admit();
}

}  // namespace wavejit
