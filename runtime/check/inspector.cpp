#include "runtime/check/inspector.h"

#include <algorithm>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "lib/support/status_macros.h"
#include "runtime/check/code_map.h"
#include "runtime/check/races.h"
#include "runtime/check/trace.h"
#include "runtime/check/twin.h"
#include "runtime/check/waits.h"
#include "runtime/exec/observer.h"

namespace wavejit::check {
namespace {

using pcode::Unit;

constexpr Transfer kNoAddresses = {};
constexpr std::array kRoles = {"read", "write", "atomic"};  // By Access.

const char* UnitName(Unit unit) {
  constexpr std::array kNames = {"scalar ALU",    "vector ALU", "scalar memory",
                                 "vector memory", "LDS",        "matrix"};
  return kNames[static_cast<size_t>(unit)];
}

// There are 32 banks of a dword each, and a cycle serves 128 bytes' worth of neighbouring lanes.
uint64_t CountBankConflicts(const Touch& touch) {
  const unsigned dwords = std::bit_ceil((touch.bytes + 3) / 4);
  const unsigned together = 32 / dwords;
  uint64_t extra = 0;
  for (unsigned first = 0; first < kMaxLanes; first += together) {
    std::array<uint64_t, 32> words;
    size_t count = 0;
    ForEachLane(touch.lanes & UINT64_MAX >> (64 - together) << first, [&](unsigned lane) {
      for (unsigned i = 0; 4 * i < touch.bytes; ++i) words[count++] = touch.AddressOf(lane) / 4 + i;
    });
    std::sort(words.begin(), words.begin() + count);
    std::array<uint8_t, 32> cycles = {};
    for (size_t i = 0; i < count; ++i)
      cycles[words[i] % 32] += i == 0 || words[i] != words[i - 1] ? 1 : 0;
    extra += std::max<unsigned>(std::ranges::max(cycles), 1) - 1;
  }
  return extra;
}

class Inspector : public Observer, public Tap, public Findings {
 public:
  Inspector(const Program& program, const Dispatch& dispatch, const Options& options,
            const Wording& wording, Listener* listener)
      : code_(program.translator(dispatch.state.Declared())),
        dispatch_(dispatch),
        options_(options),
        wording_(wording),
        listener_(listener) {
    if ((options.checks & kRace) != 0)
      races_.emplace(*this, code_.instructions(), dispatch.state.wave_size);
    if ((options.checks & kUninit) != 0) {
      twins_.emplace(*this, dispatch, program.target(), wording.allows_copies);
    }
    const TraceFilter filter = TraceFilter::Parse(options.trace_filter).value_or(TraceFilter());
    if (!options.trace_path.empty() && wording.kernel.find(filter.kernel) != std::string::npos) {
      trace_.emplace(options, filter, dispatch, wording.kernel);
    }
    step_.target = &program.target();
  }

  Stop Run(const Group& group, unsigned index) override {
    step_.group = &group;
    step_.index = index;
    step_.wave = group.members[index].wave;
    if (std::exchange(group_number_, group.number) != group.number) {
      std::unique_ptr<Resident>& resident = residents_[group.number];
      if (resident == nullptr) resident = Admit(group);
      resident_ = resident.get();
    }
    if (races_) races_->BeginTurn(step_, resident_->races);
    if (twins_) twins_->BeginTurn(step_, resident_->twins);
    if (trace_) trace_->BeginTurn(step_);
    is_heard_ = listener_ != nullptr && listener_->BeginTurn(step_);
    watches_each_ = twins_ || trace_ || options_.profiles || is_heard_;
    const Stop stop = RunTurn(*step_.wave);
    if (races_) races_->EndTurn(step_, resident_->races);
    if (trace_) trace_->EndTurn(step_, stop);
    if (resident_->waits && stop == Stop::kEnd) resident_->waits->End(step_);
    return stop;
  }

  void EndGroup(const Group& group) override {
    if (races_) races_->EndGroup();
    if (listener_ != nullptr) listener_->EndGroup(group);
    spare_ = std::move(residents_.extract(group.number).mapped());
  }

  absl::Status Finish(Report& report) {
    for (const auto& [parties, index] : by_parties_) {
      const auto& [check, first, second] = parties;
      Finding& finding = findings_[index];
      // The swap fails, and the loop goes round again, if an atomic came between the two.
      if ((first->starts_swap_loop && finding.accesses.back().role == "atomic") ||
          (second->starts_swap_loop && finding.accesses.front().role == "atomic")) {
        finding.count = 0;
      }
    }
    for (Finding& finding : findings_) {
      if (finding.count != 0) report.Add(std::move(finding));
    }
    for (Instruction& instruction : code_.instructions()) {
      ProfileRow& row = instruction.counts;
      if (row.count == 0) continue;
      row.kernel = wording_.kernel;
      row.offset = static_cast<int64_t>(instruction.pc - dispatch_.entry);
      row.instruction = instruction.facts->text;
      row.source = wording_.source(instruction.pc);
      row.unit = UnitName(instruction.facts->unit);
      report.Add(row);
    }
    absl::Status status = code_.status();
    if (trace_) status.Update(trace_->Finish());
    return status;
  }

 private:
  struct Resident {
    std::optional<Waits> waits;
    Races::Resident races;
    Twins::Resident twins;
  };

  std::unique_ptr<Resident> Admit(const Group& group) {
    std::unique_ptr<Resident> resident = spare_ ? std::move(spare_) : std::make_unique<Resident>();
    if ((options_.checks & kWait) != 0) {
      if (!resident->waits) resident->waits.emplace(*this);
      resident->waits->BeginGroup(group.members.size());
    }
    if (races_) races_->BeginGroup(group, step_.wave->lds_bytes, resident->races);
    if (twins_) twins_->BeginGroup(group, resident->twins = {});
    return resident;
  }

  void ReadExec(const Wave& wave) {
    step_.exec = wave.sgprs[kExecRegister];
    if (dispatch_.state.wave_size == 64)
      step_.exec |= uint64_t{wave.sgprs[kExecRegister + 1]} << 32;
  }

  // Runs code that ends with the step's instruction, and may reach memory only there.
  [[gnu::always_inline]] Stop RunCode(Wave& wave, const Slot* slot) {
    if (!UsesMemory(step_.facts()))
      return twins_ ? Tap::Run(wave, slot) : RunSlotsWithoutMemory(wave, slot);
    traffic_.Clear();
    const uint32_t polled = std::exchange(wave.polled, 0);
    const Stop stop = Tap::Run(wave, slot);
    wave.polled |= polled;
    ReadExec(wave);
    if (resident_->waits) resident_->waits->Issue(step_, traffic_);
    return stop;
  }

  [[gnu::noinline]] Stop RunOne(Wave& wave, Instruction& instruction) {
    const Slot* slot = code_.SlotOf(instruction);
    if (slot == nullptr) return Stop::kUnsupported;
    std::optional<Waits>& waits = resident_->waits;
    const jit::Facts& facts = *instruction.facts;
    step_.instruction = &instruction;
    ReadExec(wave);
    if (waits) waits->Before(step_);
    const Stop stop = RunCode(wave, slot);
    if (waits && !facts.waits.empty()) waits->Wait(step_.index, facts.waits);
    if (trace_) {
      if (!instruction.is_traced) instruction.is_traced = trace_->Wants(facts);
      if (*instruction.is_traced) trace_->Add(step_);
    }
    if (stop > Stop::kEnd) return stop;
    if (is_heard_) listener_->Add(step_, stop);
    if (twins_) twins_->Repeat(step_);
    if (options_.profiles) Count(instruction.counts, facts.unit);
    return stop;
  }

  // Goes one instruction at a time only if a load may not have landed in the stretch's registers.
  Stop RunStretch(Wave& wave, Instruction& first) {
    const Stretch* stretch = code_.StretchFrom(first);
    if (stretch == nullptr) return Stop::kUnsupported;
    std::optional<Waits>& waits = resident_->waits;
    if (waits && !stretch->waits.empty()) waits->Wait(step_.index, stretch->waits);
    if (stretch->onward != nullptr && (!waits || waits->AreAllReady(step_.index))) {
      step_.instruction = stretch->last;
      return RunSlotsWithoutMemory(wave, stretch->onward);
    }
    if (!waits || waits->AreReady(step_.index, stretch->registers)) {
      step_.instruction = stretch->last;
      return RunCode(wave, stretch->slot);
    }
    for (Instruction* next = &first; next != nullptr; next = code_.Next(next, wave)) {
      const Stop stop = RunOne(wave, *next);
      if (stop != Stop::kContinue || next == stretch->last) return stop;
    }
    return Stop::kUnsupported;
  }

  Stop RunTurn(Wave& wave) {
    for (step_.instruction = nullptr;;) {
      Instruction* next = code_.Next(step_.instruction, wave);
      if (next == nullptr) return Stop::kUnsupported;
      const Stop stop = watches_each_ ? RunOne(wave, *next) : RunStretch(wave, *next);
      if (stop != Stop::kContinue) return stop;
      if (wave.fuel < 0 && wave.pc <= step_.instruction->pc) return Stop::kOutOfFuel;
    }
  }

  void Count(ProfileRow& row, Unit unit) const {
    ++row.count;
    if (unit == Unit::kSalu || unit == Unit::kSmem) return;
    row.lanes += dispatch_.state.wave_size;
    row.active_lanes += std::popcount(step_.exec);
  }

  static bool LeavesLdsAlone(const Wave& wave, const LaneMove& move) {
    for (uint64_t lanes = move.lanes; lanes != 0; lanes &= lanes - 1) {
      const unsigned lane = std::countr_zero(lanes);
      const uint64_t address = move.AddressOf(lane, Space::kLds);
      if (address + move.bytes > wave.lds_bytes) continue;
      for (unsigned at = 0; at < move.bytes; at += 4) {
        const uint32_t* data = &move.transfer->data[at / 4][lane];
        if (std::memcmp(wave.lds + address + at, data, std::min(move.bytes, 4U)) != 0) return false;
      }
    }
    return true;
  }

  // Gives the lanes that pass the end of the workgroup's allocation.
  uint64_t CheckLdsBounds(const Wave& wave, const LaneMove& move) {
    uint64_t past = 0;
    std::optional<unsigned> overrun;
    ForEachLane(move.LanesIn(Space::kLds), [&](unsigned lane) {
      const uint64_t address = move.AddressOf(lane, Space::kLds);
      if (address + move.bytes <= dispatch_.lds_bytes) return;
      if (address + move.bytes > wave.lds_bytes) past |= uint64_t{1} << lane;
      // Libraries mask a lane with an address that no workgroup can have.
      if (!overrun && address < step_.target->lds_bytes) overrun = lane;
    });
    if (overrun && (options_.checks & kMemory) != 0) {
      Note("memory", "an access is out of bounds",
           {{kRoles[static_cast<size_t>(move.access)], step_.instruction, step_.group->id,
             step_.index, overrun}},
           [&] {
             return absl::StrCat(Locate(true, move.AddressOf(*overrun, Space::kLds)),
                                 ", of which the workgroup has ", dispatch_.lds_bytes, " bytes");
           });
    }
    return past;
  }

  bool WatchesHeap() const { return wording_.heap != nullptr && (options_.checks & kMemory) != 0; }

  // False if it is no finding.
  bool NoteStray(uint64_t address, unsigned bytes, Access access, std::optional<unsigned> lane) {
    const std::optional<Heap::Violation> violation = wording_.heap->Judge(address, address + bytes);
    if (!violation) return false;
    Note("memory", violation->cause,
         {{kRoles[static_cast<size_t>(access)], step_.instruction, step_.group->id, step_.index,
           lane}},
         [&] { return violation->location; });
    return true;
  }

  void CheckHeap(const LaneMove& move) {
    const uint64_t lanes = move.LanesIn(Space::kGlobal);
    uint64_t lowest = UINT64_MAX;
    uint64_t highest = 0;
    ForEachLane(lanes, [&](unsigned lane) {
      lowest = std::min(lowest, move.AddressOf(lane, Space::kGlobal));
      highest = std::max(highest, move.AddressOf(lane, Space::kGlobal));
    });
    bool is_done = lanes == 0 || wording_.heap->Allows(lowest, highest + move.bytes);
    ForEachLane(is_done ? 0 : lanes, [&](unsigned lane) {
      is_done =
          is_done || NoteStray(move.AddressOf(lane, Space::kGlobal), move.bytes, move.access, lane);
    });
  }

  bool Move(Wave& wave, const LaneMove& move) override {
    touch_.repeats_value = races_ && move.space == Space::kLds && move.access == Access::kStore &&
                           LeavesLdsAlone(wave, move);
    if (!move.Perform(wave, move.lanes)) return false;
    if (twins_) twins_->RecordMove(move);
    if (WatchesHeap()) CheckHeap(move);
    const uint64_t past_lds = CheckLdsBounds(wave, move);
    traffic_.any = true;
    traffic_.is_flat |= move.space == Space::kFlat;
    traffic_.writes |= move.access != Access::kLoad;
    traffic_.global |= move.LanesIn(Space::kLds) != move.lanes;
    for (const Space space : {Space::kGlobal, Space::kLds}) {
      touch_.lanes = move.LanesIn(space) & ~past_lds;
      if (touch_.lanes == 0 || (space == Space::kGlobal && !races_)) continue;
      touch_.is_lds = space == Space::kLds;
      touch_.access = move.access;
      touch_.bytes = move.bytes;
      touch_.transfer = move.transfer;
      touch_.offset = move.offset;
      const bool returns = move.access == Access::kAtomic && !step_.facts().vector_writes.empty();
      const bool spins = move.access == Access::kLoad && races_ && code_.Spins(*step_.instruction);
      Show(returns || spins || (wave.polled != 0 && move.access != Access::kStore));
    }
    return true;
  }

  [[gnu::always_inline]] void Show(bool acquires) {
    if (races_) races_->Check(step_, resident_->races, touch_, acquires);
    if (!touch_.is_lds) return;
    if (options_.profiles) step_.instruction->counts.bank_conflicts += CountBankConflicts(touch_);
    if (resident_->waits) resident_->waits->CheckLds(step_, touch_);
    if (touch_.access == Access::kAtomic) {
      traffic_.signals = true;
    } else if (step_.facts().unit == Unit::kVmem && !traffic_.is_flat && resident_->waits) {
      traffic_.AddLds(touch_);
    }
  }

  const uint8_t* FindScalar(Wave& wave, uint64_t address, uint64_t bytes, Site* site) override {
    const uint8_t* found = site->Holds(address, bytes)
                               ? site->HostOf(address)
                               : wave.services->find_scalar(&wave, address, bytes, site);
    if (found == nullptr) return nullptr;
    // Compilers widen a scalar load, so only its first byte must be there.
    if (WatchesHeap()) NoteStray(address, 1, Access::kLoad, std::nullopt);
    if (twins_) twins_->RecordScalar(address, found, bytes);
    if (std::exchange(last_scalar_mapping_, site->address) != site->address) {
      is_constant_ = wave.port->IsReadOnly(address);
    }
    if (is_constant_) return found;
    touch_.is_lds = touch_.repeats_value = false;
    touch_.access = Access::kLoad;
    touch_.bytes = bytes;
    touch_.lanes = 1;
    touch_.transfer = &kNoAddresses;
    touch_.offset = address;
    Show(wave.polled != 0);
    return found;
  }

  uint64_t Clock(const Services& real) override {
    const uint64_t ticks = real.clock();
    if (twins_) twins_->RecordClock(ticks);
    return ticks;
  }

  void Note(const char* check, const char* cause, std::initializer_list<Party> parties,
            const std::function<std::string()>& location) override {
    const auto [place, is_new] = by_parties_.try_emplace(
        {check, parties.begin()->instruction, std::prev(parties.end())->instruction},
        findings_.size());
    if (!is_new) {
      ++findings_[place->second].count;
      return;
    }
    Finding& finding = findings_.emplace_back(check, wording_.kernel, cause, location());
    for (const Party& party : parties) {
      const uint64_t pc = party.instruction->pc;
      finding.accesses.push_back({party.role,
                                  static_cast<int64_t>(pc - dispatch_.entry),
                                  party.instruction->facts->text,
                                  wording_.source(pc),
                                  {party.group.begin(), party.group.end()},
                                  party.wave,
                                  party.lane});
    }
  }

  std::string Locate(bool is_lds, uint64_t address) const override {
    return is_lds ? absl::StrCat("at offset ", address, " of LDS") : wording_.place(address);
  }

  CodeMap code_;
  const Dispatch& dispatch_;
  const Options& options_;
  const Wording& wording_;
  Listener* const listener_;
  bool is_heard_ = false;      // Whether the listener wants this turn.
  bool watches_each_ = false;  // Instruction, rather than each stretch.

  absl::flat_hash_map<uint64_t, std::unique_ptr<Resident>> residents_;
  std::unique_ptr<Resident> spare_;
  std::optional<Races> races_;
  std::optional<Twins> twins_;
  std::optional<Trace> trace_;
  std::vector<Finding> findings_;
  absl::flat_hash_map<std::tuple<const void*, const Instruction*, const Instruction*>, size_t>
      by_parties_;

  Step step_;
  uint64_t group_number_ = UINT64_MAX;
  Resident* resident_ = nullptr;
  uint64_t last_scalar_mapping_ = 0;
  bool is_constant_ = false;  // Whether that is read-only, as arguments are.
  Touch touch_ = {};
  Waits::Traffic traffic_;
};

}  // namespace

absl::StatusOr<LaunchResult> Inspect(Executor& executor, const Program& program,
                                     const Dispatch& dispatch, LaunchOptions launch,
                                     const Options& options, const Wording& wording, Report& report,
                                     Listener* listener) {
  if (!options.IsOn() && listener == nullptr) return executor.Launch(program, dispatch, launch);
  Inspector inspector(program, dispatch, options, wording, listener);
  launch.observer = &inspector;
  WAVEJIT_ASSIGN_OR_RETURN(LaunchResult result, executor.Launch(program, dispatch, launch));
  WAVEJIT_RETURN_IF_ERROR(inspector.Finish(report));
  return result;
}

absl::Status Validate(const Options& options) {
  if (options.checks > (kRace | kWait | kUninit | kMemory))
    return absl::InvalidArgumentError("unknown checks");
  return TraceFilter::Parse(options.trace_filter).status();
}

}  // namespace wavejit::check
