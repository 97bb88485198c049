#include "runtime/check/uses.h"

#include <algorithm>
#include <bitset>
#include <climits>

#include "llvm/ADT/STLExtras.h"

namespace wavejit::check {
namespace {

using jit::Facts;
using pcode::Unit;

// What may depend on a loaded value.
struct Taint {
  static constexpr unsigned kUnknownDepth = 8;

  // Gives whether this has changed.
  bool Join(const Taint& other) {
    const Taint before = *this;
    registers |= other.registers;
    depth = std::max(depth, other.depth);
    exec_depth = std::min(exec_depth, other.exec_depth);
    branch_end = std::max(branch_end, other.branch_end);
    return *this != before;
  }
  bool operator==(const Taint&) const = default;

  bool HasExec() const { return depth >= exec_depth; }
  bool Decides() const { return HasExec() || branch_end != 0; }
  bool IsReadBy(const Facts& facts) const {
    return llvm::any_of(facts.scalar_reads, [&](unsigned n) { return registers[n]; }) ||
           llvm::any_of(facts.vector_reads,
                        [&](unsigned n) { return registers[kScalarRegisters + n]; });
  }

  void Apply(const Facts& facts, bool is_tainted) {
    for (const unsigned n : facts.scalar_writes) registers[n] = is_tainted && !IsExec(n);
    for (const unsigned n : facts.vector_writes) {
      if (is_tainted || (depth == 0 && !facts.crosses_lanes))
        registers[kScalarRegisters + n] = is_tainted;
    }
    if (facts.exec == Facts::kKeeps) return;
    const bool had_exec = HasExec();
    // An `else` replaces EXEC, and saves the lanes of its `if`.
    const bool turns = facts.exec == Facts::kReplaces && depth != 0 &&
                       !facts.scalar_writes.empty() && facts.scalar_writes.front() < kExecRegister;
    if (depth != kUnknownDepth && !turns)
      depth = facts.exec == Facts::kWidens ? std::max(depth, 1U) - 1 : depth + 1;
    if (is_tainted && !had_exec) exec_depth = depth;
    if (!HasExec()) exec_depth = UINT_MAX;
  }

  std::bitset<kScalarRegisters + kMaxVectorRegisters + kSpareVectorRegisters> registers;
  // How often EXEC has narrowed since the load. A write then leaves the value in other lanes.
  unsigned depth = 0;
  unsigned exec_depth = UINT_MAX;  // From which the value decides EXEC.
  uint64_t branch_end = 0;         // Where the paths meet again, while it decides a scalar branch.
};

// Whether each lane's results follow from that lane's operands alone.
bool KeepsLanesApart(const Facts& facts) {
  return facts.unit != Unit::kSalu && facts.unit != Unit::kSmem && facts.unit != Unit::kMatrix &&
         !facts.crosses_lanes && facts.exec == Facts::kKeeps;
}

}  // namespace

Uses::Sinks Uses::FindSinks(const Instruction& load) {
  if (load.facts->stores) return {.escapes = true};
  Sinks sinks;
  absl::flat_hash_map<const Instruction*, Taint> before;
  std::map<uint64_t, const Instruction*> work;
  const auto pass_on = [&](const Instruction& from, const Taint& taint) {
    for (const Instruction* next : code_.SuccessorsOf(from)) {
      if (next != nullptr && (taint.registers.any() || taint.Decides()) && before[next].Join(taint))
        work[next->pc] = next;
    }
  };
  Taint loaded;
  loaded.Apply(*load.facts, /*is_tainted=*/true);
  pass_on(load, loaded);
  while (!work.empty()) {
    const Instruction& each = *work.extract(work.begin()).mapped();
    const Facts& facts = *each.facts;
    Taint taint = before[&each];
    if (each.pc >= taint.branch_end) taint.branch_end = 0;
    const bool reads = taint.IsReadBy(facts);
    const bool is_tainted = reads || taint.Decides();
    if (facts.ends_block && (reads || taint.branch_end != 0)) {
      const int64_t distance = facts.branch_distance.value_or(0);
      sinks.escapes |= distance <= 0;
      if (distance > 0) taint.branch_end = std::max(taint.branch_end, each.pc + distance);
    }
    // A store that the value can prevent is a use too.
    sinks.escapes |= facts.jumps_anywhere || facts.is_call || facts.indexes_registers ||
                     (reads && facts.steers && !facts.ends_block) ||
                     (taint.Decides() && facts.stores);
    sinks.spreads |= is_tainted && !KeepsLanesApart(facts);
    sinks.is_swapped |= reads && facts.swaps;
    if (reads && facts.stores) sinks.stores.insert(each.number);
    taint.Apply(facts, is_tainted || &each == &load);
    pass_on(each, taint);
  }
  // A load that is in no chain at all was written for its own sake.
  sinks.escapes |= sinks.stores.empty();
  return sinks;
}

const Uses::Sinks& Uses::SinksOf(const Instruction& load) {
  const auto [entry, is_new] = sinks_.try_emplace(load.number);
  if (is_new) entry->second = FindSinks(load);
  return entry->second;
}

bool Uses::IsUsed(uint32_t wave, const Instruction& load, uint64_t lanes) {
  const Sinks& sinks = SinksOf(load);
  if (sinks.escapes) return true;
  if (sinks.spreads) lanes = UINT64_MAX;
  return llvm::any_of(*waves_[wave].stores, [&](auto store) {
    return (store.second & lanes) != 0 && sinks.stores.contains(store.first);
  });
}

void Uses::WhenUsed(uint32_t wave, const Instruction& load, uint64_t lanes,
                    std::function<void()> then) {
  constexpr size_t kMostKept = 16;  // The rest would only add to a finding's count.
  Running* running = waves_[wave].running.get();
  if (running == nullptr) return;
  auto& calls = running->waiting[{load.number, lanes}];
  if (calls.size() < kMostKept) calls.push_back(std::move(then));
}

void Uses::BeginWave() {
  if (spares_.empty()) spares_.push_back(std::make_unique<Running>());
  const Stores* stores = &spares_.back()->stores;
  waves_.push_back({stores, std::move(spares_.back())});
  spares_.pop_back();
}

void Uses::NoteStore(uint32_t wave, const Instruction& store, uint64_t lanes) {
  Running& running = *waves_[wave].running;
  auto entry = std::ranges::lower_bound(running.stores, std::pair(store.number, uint64_t{0}));
  if (entry == running.stores.end() || entry->first != store.number)
    entry = running.stores.emplace(entry, store.number, 0);
  if ((lanes & ~entry->second) == 0) return;
  entry->second |= lanes;
  std::erase_if(running.waiting, [&](const auto& each) {
    const auto [load, readers] = each.first;
    if (!IsUsed(wave, code_.instructions()[load], readers)) return false;
    for (const auto& then : each.second) then();
    return true;
  });
}

void Uses::EndWave(uint32_t wave) {
  Running& running = *spares_.emplace_back(std::move(waves_[wave].running));
  if (latest_ == nullptr || *latest_ != running.stores)
    latest_ = &*distinct_.insert(running.stores).first;
  waves_[wave].stores = latest_;
  running.stores.clear();
  running.waiting.clear();
}

}  // namespace wavejit::check
