#include "runtime/check/inspector.h"

#include <algorithm>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "jit/x86/host.h"
#include "lib/support/status_macros.h"
#include "runtime/check/code_map.h"
#include "runtime/check/races.h"
#include "runtime/check/strays.h"
#include "runtime/check/trace.h"
#include "runtime/check/traffic.h"
#include "runtime/check/twin.h"
#include "runtime/check/waits.h"
#include "runtime/exec/observer.h"

namespace wavejit::check {
namespace {

using pcode::Unit;

// Each may come to shadow all that the kernel writes, and each pair is compared.
constexpr unsigned kMaxRaceThreads = 8;

constexpr Transfer kNoAddresses = {};
constexpr Listener::Interest kNoInterest;

const char* UnitName(Unit unit) {
  constexpr std::array kNames = {"scalar ALU",    "vector ALU", "scalar memory",
                                 "vector memory", "LDS",        "matrix"};
  return kNames[static_cast<size_t>(unit)];
}

// The id of its later workgroup, with the axis that counts most first.
std::vector<int64_t> OrderOf(const Finding& finding) {
  std::vector<int64_t> latest;
  for (const Occurrence& each : finding.accesses)
    latest = std::max(latest, {each.workgroup.rbegin(), each.workgroup.rend()});
  return latest;
}

class Inspector : public Observer, public Tap {
 public:
  Inspector(const Program& program, const Dispatch& dispatch, const Options& options,
            const Wording& wording, Findings findings, Listener* listener)
      : program_(program),
        code_(program.translator(dispatch.state.Declared())),
        dispatch_(dispatch),
        options_(options),
        wording_(wording),
        findings_(std::move(findings)),
        listener_(listener),
        interest_(listener != nullptr ? listener->interest : kNoInterest) {
    if ((options.checks & kRace) != 0) races_.emplace(findings_, code_, dispatch.state.wave_size);
    if ((options.checks & kUninit) != 0) {
      twins_.emplace(findings_, dispatch, program.target(), wording.allows_copies);
    }
    const TraceFilter filter = TraceFilter::Parse(options.trace_filter).value_or(TraceFilter());
    if (!options.trace_path.empty() && wording.kernel.find(filter.kernel) != std::string::npos) {
      trace_.emplace(options, filter, dispatch, wording);
    }
    step_.target = &program.target();
    watches_each_ = twins_ || trace_ || options.profiles;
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
    if (listener_ != nullptr) listener_->BeginTurn(step_);
    const Stop stop = RunTurn(*step_.wave);
    if (races_) races_->EndTurn(step_, resident_->races, stop);
    if (trace_) trace_->EndTurn(step_, stop);
    if (resident_->waits && stop == Stop::kEnd) resident_->waits->End(step_);
    if (listener_ != nullptr) listener_->EndTurn(step_, stop);
    return stop;
  }

  void EndGroup(const Group& group) override {
    if (races_) races_->EndGroup();
    if (listener_ != nullptr) listener_->EndGroup(group);
    spare_ = std::move(residents_.extract(group.number).mapped());
  }

  std::vector<Observer*> Recruit(unsigned most) override {
    if (races_) most = std::min(most, kMaxRaceThreads - 1);
    if (listener_ != nullptr || watches_each_ ||
        (races_ && code_.MayAcquire(dispatch_.entry, dispatch_.state.mode))) {
      return {};
    }
    std::vector<Observer*> recruits;
    while (recruits.size() < most) {
      helpers_.push_back(std::make_unique<Inspector>(program_, dispatch_, options_, wording_,
                                                     findings_.Fork(), nullptr));
      recruits.push_back(helpers_.back().get());
    }
    return recruits;
  }

  absl::Status Finish(Report& report) {
    std::vector<Inspector*> all = {this};
    for (const std::unique_ptr<Inspector>& helper : helpers_) {
      for (Inspector* earlier : all) {
        if (races_) earlier->races_->CompareWith(*helper->races_);
      }
      all.push_back(helper.get());
    }
    absl::Status status;
    // The first workgroups are named, whichever thread had them.
    std::multimap<std::vector<int64_t>, Finding*> found;
    for (Inspector* each : all) {
      status.Update(each->code_.status());
      for (Finding& finding : each->findings_.all()) found.emplace(OrderOf(finding), &finding);
    }
    for (const auto& [order, finding] : found) report.Add(std::move(*finding));
    AddProfile(report);
    if (trace_) status.Update(trace_->Finish());
    return status;
  }

 private:
  void AddProfile(Report& report) {
    for (Instruction& instruction : code_.instructions()) {
      ProfileRow& row = instruction.counts;
      if (row.count == 0) continue;
      row.kernel = wording_.kernel;
      row.offset = static_cast<int64_t>(instruction.pc - dispatch_.entry);
      row.instruction = instruction.facts->text;
      row.source = wording_.source(instruction.pc);
      row.folder = wording_.folder(instruction.pc);
      row.unit = UnitName(instruction.facts->unit);
      report.Add(row);
    }
  }

  struct Resident {
    std::optional<Waits> waits;
    Races::Resident races;
    Twins::Resident twins;
  };

  std::unique_ptr<Resident> Admit(const Group& group) {
    std::unique_ptr<Resident> resident = spare_ ? std::move(spare_) : std::make_unique<Resident>();
    if ((options_.checks & kWait) != 0) {
      if (!resident->waits) resident->waits.emplace(findings_, code_);
      resident->waits->BeginGroup(group.members.size());
    }
    if (races_) races_->BeginGroup(group, step_.wave->lds_allocation, resident->races);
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
    if (listener_ != nullptr && !listener_->Before(step_)) return Stop::kOutOfFuel;
    if (waits) waits->Before(step_);
    const Stop stop = RunCode(wave, slot);
    if (waits && !facts.waits.empty()) waits->Wait(step_.index, facts.waits);
    if (trace_) {
      if (!instruction.is_traced) instruction.is_traced = trace_->Wants(facts);
      if (*instruction.is_traced) trace_->Add(step_);
    }
    if (stop > Stop::kEnd) return stop;
    if (listener_ != nullptr) listener_->After(step_, stop);
    if (twins_) twins_->Repeat(step_);
    if (options_.profiles) Count(instruction.counts, facts.unit);
    return stop;
  }

  Stop RunEach(Wave& wave, Instruction& first, const Instruction* last) {
    for (Instruction* next = &first; next != nullptr; next = code_.Next(next, wave)) {
      const Stop stop = RunOne(wave, *next);
      if (stop != Stop::kContinue || next == last) return stop;
    }
    return Stop::kUnsupported;
  }

  bool IsWanted(const Instruction& first, const Instruction& last) const {
    const auto wanted = std::ranges::lower_bound(interest_.pcs, first.pc);
    return wanted != interest_.pcs.end() && *wanted <= last.pc;
  }

  // Goes one instruction at a time only if a load may not have landed in the stretch's registers.
  Stop RunStretch(Wave& wave, Instruction& first) {
    const Stretch* stretch = code_.StretchFrom(first);
    if (stretch == nullptr) return Stop::kUnsupported;
    if (IsWanted(first, *stretch->last)) return RunEach(wave, first, stretch->last);
    std::optional<Waits>& waits = resident_->waits;
    if (waits && !stretch->waits.empty()) waits->Wait(step_.index, stretch->waits);
    step_.instruction = stretch->last;
    if (stretch->onward != nullptr && listener_ == nullptr &&
        (!waits || waits->AreAllReady(step_.index))) {
      return RunSlotsWithoutMemory(wave, stretch->onward);
    }
    if (!waits || waits->AreReady(step_.index, stretch->registers))
      return RunCode(wave, stretch->slot);
    return RunEach(wave, first, stretch->last);
  }

  // For when nobody watches memory.
  Stop RunToBranch(Wave& wave, Instruction& first) {
    const check::Run* run = code_.RunFrom(first);
    if (run == nullptr) return Stop::kUnsupported;
    if (IsWanted(first, *run->last)) return RunEach(wave, first, run->last);
    step_.instruction = run->last;
    return RunSlots(wave, run->slot);
  }

  // Where a turn ends does not depend on the listener's interest, so a launch can be replayed.
  Stop RunTurn(Wave& wave) {
    const bool checks_accesses = races_ || resident_->waits;
    for (step_.instruction = nullptr;;) {
      Instruction* next = code_.Next(step_.instruction, wave);
      if (next == nullptr) return Stop::kUnsupported;
      const Stop stop = watches_each_ || interest_.each_instruction ? RunOne(wave, *next)
                        : checks_accesses || interest_.stores       ? RunStretch(wave, *next)
                                                                    : RunToBranch(wave, *next);
      if (stop != Stop::kContinue) return stop;
      const jit::Facts& facts = step_.facts();
      if (listener_ != nullptr && (facts.is_call || facts.jumps_anywhere)) listener_->Jumped(step_);
      if (wave.fuel < 0 && wave.pc <= step_.instruction->pc) return Stop::kOutOfFuel;
    }
  }

  void Count(ProfileRow& row, Unit unit) const {
    ++row.count;
    if (unit == Unit::kSalu || unit == Unit::kSmem) return;
    row.lanes += dispatch_.state.wave_size;
    row.active_lanes += std::popcount(step_.exec);
  }

  template <typename Visit>
  void ForEachTouch(const Wave& wave, const LaneMove& move, Visit visit) {
    for (const Space space : {Space::kGlobal, Space::kLds}) {
      uint64_t lanes = move.LanesIn(space);
      if (space == Space::kLds && lanes != 0) lanes &= move.LanesBelow(wave.lds_allocation);
      if (lanes == 0) continue;
      touch_ = {space == Space::kLds, move.access, move.bytes, lanes, move.transfer, move.offset};
      visit();
    }
  }

  void ShowMove(const Wave& wave, const LaneMove& move) {
    ForEachTouch(wave, move, [&] {
      if (options_.profiles) CountTraffic(touch_, step_.instruction->counts);
      const bool returns = move.access == Access::kAtomic && !step_.facts().vector_writes.empty();
      const bool spins = move.access == Access::kLoad && races_ && code_.Spins(*step_.instruction);
      Show(returns || spins || (wave.polled != 0 && move.access != Access::kStore));
    });
  }

  // A store is shown first, so that its values can be compared with memory's.
  bool Move(Wave& wave, const LaneMove& move) override {
    traffic_.is_flat |= move.space == Space::kFlat;
    if (interest_.stores && move.access != Access::kLoad)
      ForEachTouch(wave, move, [&] { listener_->Store(step_, touch_); });
    if (move.access == Access::kStore) ShowMove(wave, move);
    if (!move.Perform(wave, move.lanes)) return false;
    if (twins_) twins_->RecordMove(move);
    if (options_.profiles) {
      step_.instruction->counts.scratch_bytes +=
          uint64_t{move.bytes} * std::popcount(move.LanesIn(Space::kScratch));
    }
    traffic_.any = true;
    traffic_.writes |= move.access != Access::kLoad;
    traffic_.global |= move.LanesIn(Space::kLds) != move.lanes;
    if (move.access != Access::kStore) ShowMove(wave, move);
    if (races_ && move.access != Access::kLoad) races_->NoteStore(step_, move.lanes);
    return true;
  }

  [[gnu::always_inline]] void Show(bool acquires) {
    if (races_) races_->Check(step_, resident_->races, touch_, acquires);
    if (!touch_.is_lds) return;
    if (resident_->waits) resident_->waits->CheckLds(step_, touch_);
    if (touch_.access == Access::kAtomic) {
      traffic_.signals = true;
    } else if (resident_->waits && !traffic_.is_flat) {
      const bool may_be_overtaken =
          touch_.access == Access::kStore && step_.target->features.async_lds_stores;
      if (step_.facts().unit == Unit::kVmem || may_be_overtaken) traffic_.AddLds(touch_);
    }
  }

  const uint8_t* FindScalar(Wave& wave, uint64_t address, uint64_t bytes, Site* site) override {
    const uint8_t* found = site->Holds(address, bytes)
                               ? site->HostOf(address)
                               : wave.services->find_scalar(&wave, address, bytes, site);
    if (found == nullptr) return nullptr;
    if (twins_) twins_->RecordScalar(address, found, bytes);
    if (options_.profiles) step_.instruction->counts.bytes_read += bytes;
    if (std::exchange(last_scalar_mapping_, site->address) != site->address) {
      is_constant_ = wave.port->IsReadOnly(address);
    }
    if (is_constant_) return found;
    touch_ = {false, Access::kLoad, static_cast<unsigned>(bytes), 1, &kNoAddresses, address};
    Show(wave.polled != 0);
    return found;
  }

  uint64_t Clock(const Services& real) override {
    const uint64_t ticks = real.clock();
    if (twins_) twins_->RecordClock(ticks);
    return ticks;
  }

  const Program& program_;
  CodeMap code_;
  const Dispatch& dispatch_;
  const Options& options_;
  const Wording& wording_;
  Findings findings_;
  Listener* const listener_;
  const Listener::Interest& interest_;
  bool watches_each_ = false;  // Instruction, rather than each stretch.

  absl::flat_hash_map<uint64_t, std::unique_ptr<Resident>> residents_;
  std::unique_ptr<Resident> spare_;
  std::optional<Races> races_;
  std::optional<Twins> twins_;
  std::optional<Trace> trace_;
  std::vector<std::unique_ptr<Inspector>> helpers_;  // Those of the other threads.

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
  WAVEJIT_RETURN_IF_ERROR(jit::x86::TheHost().status);  // The checks themselves need AVX2.
  Findings findings(wording, program.translator(dispatch.state.Declared()), dispatch.entry,
                    listener);
  Strays strays(findings, wording.heap, dispatch, program.target());
  if ((options.checks & kMemory) != 0) launch.bounds = &strays;
  std::optional<Inspector> inspector;
  if (options.WatchesInstructions() || listener != nullptr)
    launch.observer =
        &inspector.emplace(program, dispatch, options, wording, findings.Fork(), listener);
  WAVEJIT_ASSIGN_OR_RETURN(LaunchResult result, executor.Launch(program, dispatch, launch));
  for (Finding& finding : findings.all()) report.Add(std::move(finding));
  if (inspector) WAVEJIT_RETURN_IF_ERROR(inspector->Finish(report));
  return result;
}

absl::Status Validate(const Options& options) {
  if (options.checks > (kRace | kWait | kUninit | kMemory))
    return absl::InvalidArgumentError("unknown checks");
  return TraceFilter::Parse(options.trace_filter).status();
}

}  // namespace wavejit::check
