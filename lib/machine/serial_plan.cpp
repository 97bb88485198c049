#include "lib/machine/serial_plan.h"

#include <algorithm>
#include <bit>

namespace wavejit {
namespace {

// Mostly the branch that ends a lane's loop, which the host seldom predicts.
constexpr float kCyclesToStartLane = 20;
// So that a count of trips has room beside a lane's number.
constexpr int64_t kMaxFuel = 1 << 24;

struct Range {
  uint64_t begin = UINT64_MAX;
  uint64_t end = 0;

  void Cover(const Range& other) {
    begin = std::min(begin, other.begin);
    end = std::max(end, other.end);
  }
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
    bool stores = false;
    for (unsigned i = 0; i < loop_.accesses; ++i) {
      if (!Translate(i)) return false;
      stores |= loop_.reaches[i].stores;
    }
    return !stores || KeepApart();
  }

 private:
  template <typename Visit>
  void ForEachLane(Visit visit) const {
    for (uint64_t left = lanes_; left != 0; left &= left - 1) visit(std::countr_zero(left));
  }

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

  // In host memory, since two mappings may share it.
  Range RangeOf(unsigned index, unsigned lane) const {
    const SerialPlan::Bounds& bounds = plan_.bounds[index];
    const uint64_t first =
        plan_.starts[index][lane] - bounds.address + reinterpret_cast<uintptr_t>(bounds.host);
    const uint64_t last = first + Distance(index, lane);
    return {std::min(first, last), std::max(first, last) + loop_.reaches[index].bytes};
  }

  // Whether, within the set of `accesses`, each lane's memory lies past the lane's before.
  bool Ascend(unsigned accesses) const {
    uint64_t end = 0;
    bool ascend = true;
    ForEachLane([&](unsigned lane) {
      Range range;
      for (unsigned left = accesses; left != 0; left &= left - 1) {
        range.Cover(RangeOf(std::countr_zero(left), lane));
      }
      ascend &= end <= range.begin;
      end = range.end;
    });
    return ascend;
  }

  // Whether no lane reaches what another stores to. In a loop that stores, every access walks.
  bool KeepApart() const {
    std::array<Range, SerialLoop::kMaxAccesses> hulls;
    for (unsigned i = 0; i < loop_.accesses; ++i) {
      ForEachLane([&](unsigned lane) { hulls[i].Cover(RangeOf(i, lane)); });
    }
    unsigned checked = 0;
    for (unsigned store = 0; store < loop_.accesses; ++store) {
      if (!loop_.reaches[store].stores) continue;
      unsigned near = 0;
      for (unsigned i = 0; i < loop_.accesses; ++i) {
        near |= hulls[i].Overlaps(hulls[store]) ? 1U << i : 0;
      }
      if (near != checked && !Ascend(near)) return false;
      checked = near;
    }
    return true;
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
