#include "runtime/check/waits.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace wavejit::check {

using pcode::Unit;

void Waits::Traffic::AddLds(const Touch& touch) {
  fills_lds = touch.access == Access::kStore;
  ForEachLane(touch.lanes, [&](unsigned lane) {
    const uint64_t start = touch.AddressOf(lane);
    if (lds.empty() || lds.back().second != start) lds.emplace_back(start, start);
    lds.back().second += touch.bytes;
  });
}

void Waits::Counters::Overlay(unsigned number, uint64_t lanes, unsigned halves) {
  if (number >= vectors.size()) return;
  const Load& last = vectors[number];
  if (((last.lanes & ~lanes) | (last.halves & ~halves)) != 0 && IsPending(last))
    overlaid.push_back({number, last});
  if (overlaid.empty()) return;
  for (Overlaid& each : overlaid) {
    if (each.number == number && (each.load.halves & ~halves) == 0) each.load.lanes &= ~lanes;
  }
  std::erase_if(overlaid, [&](const Overlaid& each) {
    return each.load.lanes == 0 || !IsPending(each.load);
  });
}

bool Waits::HaveLanded(Counters& wave, const RegisterWord& word) {
  uint64_t& loaded = wave.loaded[word.index];
  ForEachLane(loaded & word.bits, [&](unsigned bit) {
    const unsigned place = 64 * word.index + bit;
    const Load& load =
        place < kScalarRegisters ? wave.scalars[place] : wave.vectors[place - kScalarRegisters];
    const auto is_here = [&](const Overlaid& each) {
      return each.number + kScalarRegisters == place && wave.IsPending(each.load);
    };
    if (!wave.IsPending(load) && std::ranges::none_of(wave.overlaid, is_here))
      loaded &= ~(uint64_t{1} << bit);
  });
  return (loaded & word.bits) == 0;
}

void Waits::Before(const Step& step) {
  const Counters& wave = waves_[step.index];
  const jit::Facts& facts = step.facts();
  const auto check = [&](const Load& load, unsigned number, bool is_vector, bool writes) {
    if (!wave.IsPending(load)) return false;
    if (is_vector && (load.halves & facts.HalvesOf(number, writes)) == 0) return false;
    const uint64_t lanes =
        load.lanes & (facts.crosses_lanes || !is_vector ? UINT64_MAX : step.exec);
    // Vector loads of one kind land in order, so one may overwrite another's register.
    const bool is_ordered = load.kind != kLoad || !step.target->features.unordered_loads;
    const bool follows =
        is_vector && writes && is_ordered && facts.unit == load.instruction->facts->unit;
    if (lanes == 0 || follows) return false;
    const auto lane = is_vector ? std::optional<unsigned>(std::countr_zero(lanes)) : std::nullopt;
    findings_.Note(
        "wait", "a register is used before the wait for its load",
        {{writes ? "write" : "read", step.instruction->pc, step.group->id, step.index, lane},
         {"load", load.instruction->pc, step.group->id, step.index, lane}},
        [&] {
          return "in " + (is_vector ? step.target->VectorName(number) : absl::StrCat("s", number));
        });
    return true;
  };
  const auto any = [&](const auto& numbers, bool is_vector, bool writes) {
    return std::ranges::any_of(numbers, [&](unsigned number) {
      const std::vector<Load>& loads = is_vector ? wave.vectors : wave.scalars;
      return (number < loads.size() && check(loads[number], number, is_vector, writes)) ||
             (is_vector && std::ranges::any_of(wave.overlaid, [&](const Overlaid& each) {
                return each.number == number && check(each.load, number, true, writes);
              }));
    });
  };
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
      NoteCopy(step, traffic, {step.instruction, 0, kind, wave.issued[kind]});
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
  for (const Kind each : {kLoad, kLds}) {
    const uint64_t most = each == kLds && step.target->features.short_lds_counter ? 15 : 63;
    if (wave.issued[each] > most)
      wave.done[each] = std::max(wave.done[each], wave.issued[each] - most);
  }

  const auto load = [&]() -> Load {
    return {step.instruction, kind == kScalar ? UINT64_MAX : step.exec, kind, wave.issued[kind],
            wave.issued[kVector]};
  };
  const auto note = [&](std::vector<Load>& loads, unsigned number, unsigned place) {
    wave.loaded[place / 64] |= uint64_t{1} << place % 64;
    if (number >= loads.size()) loads.resize(number + 1);
    loads[number] = load();
  };
  for (const unsigned number : facts.vector_writes) {
    const unsigned halves = facts.HalvesOf(number, /*written=*/true);
    wave.Overlay(number, step.exec, halves);
    note(wave.vectors, number, kScalarRegisters + number);
    wave.vectors[number].halves = halves;
  }
  for (const unsigned number : facts.scalar_writes) {
    // Those after EXEC are the emulator's own.
    if (number <= kExecRegister + 1) note(wave.scalars, number, number);
  }
  if (kind == kLoad && (fills_lds || !facts.vector_writes.empty())) wave.latest = load();
  if (fills_lds) NoteCopy(step, traffic, load());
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
    });
  }
}

void Waits::End(const Step& step) { waves_[step.index].done = waves_[step.index].issued; }

}  // namespace wavejit::check
