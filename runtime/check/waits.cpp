#include "runtime/check/waits.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "llvm/ADT/STLExtras.h"

namespace wavejit::check {

using pcode::Unit;

constexpr uint64_t kMostPending = 63;  // As a counter holds.
// A load is worth a look ahead once it has run this often.
constexpr uint32_t kHotLoads = 128;
constexpr unsigned kMaxDistanceToWait = 256;

void Waits::Traffic::AddLds(const Touch& touch) {
  fills_lds = touch.access == Access::kStore;
  ForEachLane(touch.lanes, [&](unsigned lane) {
    const uint64_t start = touch.AddressOf(lane);
    if (lds.empty() || lds.back().second != start) lds.emplace_back(start, start);
    lds.back().second += touch.bytes;
  });
}

void Waits::Counters::Mark(const Load& load) {
  for (const RegisterWord& word : load.instruction->loaded) {
    shares_registers |= (loaded[word.index] & word.bits) != 0;
    loaded[word.index] |= word.bits;
  }
}

void Waits::Counters::LandSome(Queue& queue) {
  for (const Load& load : queue.pending()) {
    if (IsPending(load)) break;
    for (const RegisterWord& word : load.instruction->loaded) loaded[word.index] &= ~word.bits;
    ++queue.landed;
  }
  if (queue.landed == queue.loads.size()) {
    queue.loads.clear();
    queue.landed = 0;
  } else if (queue.landed > kMostPending) {
    queue.loads.erase(queue.loads.begin(), queue.loads.begin() + std::exchange(queue.landed, 0));
  }
  if (!std::exchange(shares_registers, false)) return;
  loaded = {};
  for (const Queue& each : queues) {
    for (const Load& load : each.pending()) Mark(load);
  }
}

void Waits::Counters::LandAll() {
  done = issued;
  for (const Kind kind : {kLoad, kLds, kScalar}) Land(kind);
}

bool Waits::IsAwaited(const Instruction& load, Kind kind) {
  const jit::Facts& loader = *load.facts;
  const auto meet = [](const std::vector<uint16_t>& some, const std::vector<uint16_t>& others) {
    return std::ranges::find_first_of(some, others) != some.end();
  };
  unsigned later = 0;  // Loads that return after it.
  const Instruction* next = &load;
  for (unsigned i = 0; i < kMaxDistanceToWait && (next = code_.After(*next)) != nullptr; ++i) {
    const jit::Facts& facts = *next->facts;
    if (meet(facts.vector_reads, loader.vector_writes) ||
        meet(facts.vector_writes, loader.vector_writes) ||
        meet(facts.scalar_reads, loader.scalar_writes) ||
        meet(facts.scalar_writes, loader.scalar_writes)) {
      return false;
    }
    for (const jit::Facts::Wait& wait : facts.waits) {
      if ((wait.kinds >> kind & 1) != 0 && wait.count <= later) return true;
    }
    if (facts.steers) return false;
    if (facts.unit == loader.unit && facts.counter == 0 && !facts.vector_writes.empty()) ++later;
  }
  return false;
}

bool Waits::CheckUse(const Step& step, const Load& load, unsigned number, bool is_vector,
                     bool writes) {
  const jit::Facts& facts = step.facts();
  const jit::Facts& loader = *load.instruction->facts;
  if (!std::ranges::binary_search(is_vector ? loader.vector_writes : loader.scalar_writes,
                                  number) ||
      (is_vector && (loader.HalvesOf(number, true) & facts.HalvesOf(number, writes)) == 0)) {
    return false;
  }
  const uint64_t lanes = load.lanes & (facts.crosses_lanes || !is_vector ? UINT64_MAX : step.exec);
  // Vector loads of one kind land in order, so one may overwrite another's register.
  const bool is_ordered = load.kind != kLoad || !step.target->features.unordered_loads;
  if (lanes == 0 || (is_vector && writes && is_ordered && facts.unit == loader.unit)) return false;
  const auto lane = is_vector ? std::optional<unsigned>(std::countr_zero(lanes)) : std::nullopt;
  findings_.Note(
      "wait", "a register is used before the wait for its load",
      {{writes ? "write" : "read", step.instruction->pc, step.group->id, step.index, lane},
       {"load", load.instruction->pc, step.group->id, step.index, lane}},
      [&] {
        return "in " + (is_vector ? step.target->VectorName(number) : absl::StrCat("s", number));
      });
  return true;
}

void Waits::Before(const Step& step) {
  const Counters& wave = waves_[step.index];
  const auto any = [&](const std::vector<uint16_t>& numbers, bool is_vector, bool writes) {
    for (const unsigned number : numbers) {
      const unsigned place = is_vector ? kScalarRegisters + number : number;
      if ((wave.loaded[place / 64] >> place % 64 & 1) == 0) continue;
      for (const Queue& queue : wave.queues) {
        for (const Load& load : llvm::reverse(queue.pending())) {
          if (CheckUse(step, load, number, is_vector, writes)) return true;
        }
      }
    }
    return false;
  };
  const jit::Facts& facts = step.facts();
  std::ignore = any(facts.vector_reads, true, false) || any(facts.scalar_reads, false, false) ||
                any(facts.vector_writes, true, true) || any(facts.scalar_writes, false, true);
}

void Waits::CheckCopies(const Step& step, const Touch& touch) {
  // Copies of one kind reach LDS in order.
  const bool fills = touch.access == Access::kStore && step.facts().unit == Unit::kVmem;
  std::erase_if(copies_,
                [&](const LdsCopy& each) { return !waves_[each.wave].IsPending(each.load); });
  for (const LdsCopy& copy : copies_) {
    const bool is_store = copy.load.kind == kLds;
    if (is_store && (step.facts().counter == 0 || touch.access != Access::kLoad)) continue;
    if (copy.fills ? fills : touch.access == Access::kLoad) continue;
    // A tensor store waits for its wave's earlier tensor loads.
    if (copy.fills && copy.wave == step.index && copy.load.kind == kTensor &&
        step.facts().counter == 1 << kTensor)
      continue;
    ForEachLane(touch.lanes, [&](unsigned lane) {
      const uint64_t address = touch.AddressOf(lane);
      const auto range = std::ranges::upper_bound(copy.ranges, address, {}, &Range::second);
      if (range == copy.ranges.end() || address + touch.bytes <= range->first) return;
      findings_.Note("wait",
                     is_store     ? "LDS is copied before the wait for the store that writes it"
                     : copy.fills ? "LDS is used before the wait for the load that fills it"
                                  : "LDS is written before the wait for the store that reads it",
                     {{"use", step.instruction->pc, step.group->id, step.index, lane},
                      {copy.fills && !is_store ? "load" : "store",
                       copy.load.instruction->pc,
                       step.group->id,
                       copy.wave,
                       {}}},
                     [&] { return findings_.Locate(true, address); });
    });
  }
}

void Waits::NoteCopy(const Step& step, const Traffic& traffic, const Load& load) {
  std::vector<Range> sorted = traffic.lds;
  std::ranges::sort(sorted);
  std::vector<Range>& ranges = copies_.emplace_back(load, step.index, traffic.fills_lds).ranges;
  for (const Range& range : sorted) {
    if (ranges.empty() || ranges.back().second < range.first) ranges.push_back(range);
    ranges.back().second = std::max(ranges.back().second, range.second);
  }
}

void Waits::Issue(const Step& step, const Traffic& traffic) {
  Counters& wave = waves_[step.index];
  const jit::Facts& facts = step.facts();
  if (facts.counter != 0) {
    const auto kind = static_cast<Kind>(std::countr_zero(facts.counter));
    ++wave.issued[kind];
    // Whoever sees a barrier in LDS signalled knows that the copies before it have landed.
    if (traffic.signals) wave.done[kind] = wave.issued[kind];
    if (!traffic.lds.empty())
      NoteCopy(step, traffic,
               {.instruction = step.instruction, .kind = kind, .number = wave.issued[kind]});
    return;
  }
  const bool fills_lds = !traffic.lds.empty() && traffic.fills_lds;
  Kind kind = facts.unit == Unit::kSmem ? kScalar : kLds;
  if (facts.unit == Unit::kVmem) {
    const bool loads = !facts.vector_writes.empty() || fills_lds || !traffic.writes;
    ++wave.issued[kVector];
    // A cache instruction counts somewhere, and a flat one counts as LDS too.
    if (loads) ++wave.issued[kLoad];
    if (!loads || !traffic.any) ++wave.issued[kStore];
    if (!traffic.is_flat || traffic.global) kind = kLoad;
  }
  if (kind != kLoad || traffic.is_flat) ++wave.issued[kind == kScalar ? kScalar : kLds];

  // A wave stalls while a counter is full, so no more than it holds are outstanding.
  for (const Kind each : {kLoad, kLds, kScalar}) {
    const uint64_t most =
        each == kLds && step.target->features.short_lds_counter ? 15 : kMostPending;
    if (wave.issued[each] - wave.done[each] <= most) continue;
    wave.done[each] = wave.issued[each] - most;
    wave.Land(each);
  }

  if (!fills_lds) {
    Instruction& instruction = *step.instruction;
    if (instruction.is_awaited || instruction.loaded.empty()) return;
    // A flat load's kind depends on its address, and only an access shows that it is one.
    if (!traffic.is_flat && (traffic.any || kind == kScalar) && ++instruction.loads == kHotLoads)
      instruction.is_awaited = IsAwaited(instruction, kind);
  }
  const Load& load = wave.queues[kind].loads.emplace_back(step.instruction, kind,
                                                          kind == kScalar ? UINT64_MAX : step.exec,
                                                          wave.issued[kind], wave.issued[kVector]);
  wave.Mark(load);
  if (fills_lds) NoteCopy(step, traffic, load);
}

// A counter that is down to n leaves at most the last n of an ordered kind outstanding. Scalar
// loads return in any order.
void Waits::Wait(unsigned index, const std::vector<jit::Facts::Wait>& waits) {
  constexpr unsigned kBoth = 1 << kLoad | 1 << kStore;
  Counters& wave = waves_[index];
  for (const jit::Facts::Wait& wait : waits) {
    const unsigned kinds = wait.kinds == kBoth ? 1 << kVector : wait.kinds;
    ForEachLane(kinds, [&](unsigned kind) {
      if (wave.issued[kind] < wait.count || (kind == kScalar && wait.count != 0)) return;
      wave.done[kind] = std::max(wave.done[kind], wave.issued[kind] - wait.count);
      if (kind <= kScalar || kind == kVector) wave.Land(kind == kVector ? kLoad : Kind(kind));
    });
  }
}

void Waits::BeginGroup(size_t waves) {
  for (Counters& wave : waves_) wave.LandAll();
  waves_.resize(std::max(waves_.size(), waves));
}

}  // namespace wavejit::check
