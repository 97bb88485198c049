#include "lib/check/inspector.h"

#include <algorithm>
#include <cstring>

#include "absl/container/node_hash_map.h"
#include "absl/strings/str_cat.h"
#include "jit/translator.h"
#include "lib/check/races.h"
#include "lib/check/trace.h"
#include "lib/check/twin.h"
#include "lib/check/waits.h"
#include "lib/exec/observer.h"
#include "lib/isa/status_macros.h"

namespace wavejit::check {
namespace {

using pcode::Unit;

constexpr size_t kMaxInstructions = 1 << 21;  // As Races::Cell holds.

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
      for (unsigned i = 0; 4 * i < touch.bytes; ++i) words[count++] = touch.addresses[lane] / 4 + i;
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
            const Wording& wording)
      : translator_(program.translator(dispatch.state.wave_size)),
        dispatch_(dispatch),
        options_(options),
        wording_(wording) {
    if ((options.checks & kRace) != 0) races_.emplace(*this, instructions_);
    if ((options.checks & kUninit) != 0) {
      twins_.emplace(*this, dispatch, program.target(), wording.allows_copies);
    }
    const TraceFilter filter = TraceFilter::Parse(options.trace_filter).value_or(TraceFilter());
    if (!options.trace_path.empty() && dispatch.kernel.find(filter.kernel) != std::string::npos) {
      trace_.emplace(options.trace_path, filter, dispatch);
    }
  }

  Stop Run(const Group& group, unsigned index) override {
    step_ = {&group, index, group.members[index].wave};
    const auto [entry, is_new] = residents_.try_emplace(group.number);
    resident_ = &entry->second;
    if (is_new && (options_.checks & kWait) != 0)
      resident_->waits.emplace(*this, group.members.size());
    if (is_new && races_) races_->BeginGroup(group, dispatch_.lds_bytes, resident_->races);
    if (is_new && twins_) twins_->BeginGroup(group, resident_->twins);
    if (races_) races_->BeginTurn(step_, resident_->races);
    if (twins_) twins_->BeginTurn(step_, resident_->twins);
    if (trace_) trace_->BeginTurn(step_);
    const Stop stop = RunTurn(*step_.wave);
    if (races_) races_->EndTurn(step_, resident_->races);
    if (trace_) trace_->EndTurn(step_, stop);
    if (resident_->waits && stop == Stop::kEnd) resident_->waits->End(step_);
    return stop;
  }

  void EndGroup(const Group& group) override { residents_.erase(group.number); }

  absl::Status Finish(Report& report) {
    for (Finding& finding : findings_) report.Add(std::move(finding));
    for (Instruction& instruction : instructions_) {
      ProfileRow& row = instruction.counts;
      if (row.count == 0) continue;
      row.kernel = wording_.kernel;
      row.offset = static_cast<int64_t>(instruction.pc - dispatch_.entry);
      row.instruction = instruction.facts->text;
      row.source = wording_.source(instruction.pc);
      row.unit = UnitName(instruction.facts->unit);
      report.Add(row);
    }
    if (trace_) status_.Update(trace_->Finish());
    return status_;
  }

 private:
  struct Resident {
    std::optional<Waits> waits;
    Races::Resident races;
    Twins::Resident twins;
  };

  Instruction* Find(uint64_t pc, uint32_t mode) {
    Instruction*& found = by_place_[{pc, mode}];
    if (found != nullptr) return found;
    const absl::StatusOr<const jit::Facts*> facts = translator_.FactsAt(pc, mode);
    status_.Update(facts.status());
    if (instructions_.size() == kMaxInstructions) {
      status_.Update(absl::InvalidArgumentError("a checked kernel has at most 2^21 instructions"));
    }
    if (!status_.ok()) return nullptr;
    found = &instructions_.emplace_back(*facts, instructions_.size(), pc, mode);
    found->is_traced = trace_ && trace_->Wants(**facts);
    return found;
  }

  Instruction* Next(Instruction* last, const Wave& wave) {
    if (last == nullptr) return Find(wave.pc, wave.mode);
    for (Instruction* known : last->successors) {
      if (known != nullptr && known->pc == wave.pc && known->mode == wave.mode) return known;
    }
    last->successors = {Find(wave.pc, wave.mode), last->successors[0]};
    return last->successors[0];
  }

  Stop RunTurn(Wave& wave) {
    Waits* waits = resident_->waits ? &*resident_->waits : nullptr;
    const bool is_wide = dispatch_.state.wave_size == 64;
    uint32_t polled = 0;
    for (Instruction* instruction = nullptr;;) {
      step_.instruction = instruction = Next(instruction, wave);
      if (instruction == nullptr) return Stop::kUnsupported;
      const jit::Facts& facts = *instruction->facts;
      step_.exec = wave.sgprs[kExecRegister];
      if (is_wide) step_.exec |= uint64_t{wave.sgprs[kExecRegister + 1]} << 32;
      if (waits != nullptr) waits->Before(step_);
      Stop stop = Stop::kContinue;
      if (facts.unit == Unit::kSmem || facts.unit == Unit::kVmem || facts.unit == Unit::kLds) {
        traffic_ = {};
        wave.polled = 0;
        stop = Tap::Run(wave, facts.slot);
        wave.polled = polled |= wave.polled;
        if (waits != nullptr) waits->Issue(step_, traffic_);
      } else {
        stop = twins_ ? Tap::Run(wave, facts.slot) : jit::RunSlots(wave, facts.slot);
        if (waits != nullptr && !facts.waits.empty()) waits->Wait(step_);
      }
      if (instruction->is_traced) trace_->Add(step_);
      if (stop > Stop::kEnd) return stop;
      if (twins_) twins_->Repeat(step_);
      if (options_.profiles) Count(instruction->counts, facts.unit);
      if (stop != Stop::kContinue) return stop;
      if (wave.fuel < 0 && wave.pc <= instruction->pc) return Stop::kOutOfFuel;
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
      if (address + move.bytes > wave.lds_bytes) return false;
      for (unsigned at = 0; at < move.bytes; at += 4) {
        const uint32_t* data = &move.transfer->data[at / 4][lane];
        if (std::memcmp(wave.lds + address + at, data, std::min(move.bytes, 4U)) != 0) return false;
      }
    }
    return true;
  }

  bool Move(Wave& wave, const LaneMove& move) override {
    touch_.repeats_value = races_ && move.space == Space::kLds && move.access == Access::kStore &&
                           LeavesLdsAlone(wave, move);
    if (!move.Perform(wave, move.lanes)) return false;
    if (twins_) twins_->RecordMove(move);
    traffic_.any = true;
    traffic_.is_flat |= move.space == Space::kFlat;
    traffic_.writes |= move.access != Access::kLoad;
    traffic_.global |= move.LanesIn(Space::kLds) != move.lanes;
    for (const Space space : {Space::kGlobal, Space::kLds}) {
      touch_.lanes = move.LanesIn(space);
      if (touch_.lanes == 0 || (space == Space::kGlobal && !races_)) continue;
      touch_.is_lds = space == Space::kLds;
      touch_.access = move.access;
      touch_.bytes = move.bytes;
      for (unsigned lane = 0; lane < dispatch_.state.wave_size; ++lane) {
        touch_.addresses[lane] = move.AddressOf(lane, space);
      }
      const bool returns = move.access == Access::kAtomic && !step_.facts().vector_writes.empty();
      Show(returns || (wave.polled != 0 && move.access != Access::kStore));
    }
    return true;
  }

  void Show(bool acquires) {
    if (races_) races_->Check(step_, resident_->races, touch_, acquires);
    if (!touch_.is_lds) return;
    if (options_.profiles) step_.instruction->counts.bank_conflicts += CountBankConflicts(touch_);
    if (resident_->waits) resident_->waits->CheckLds(step_, touch_);
    if (touch_.access != Access::kStore || step_.facts().unit != Unit::kVmem) return;
    ForEachLane(touch_.lanes, [&](unsigned lane) {
      traffic_.lds_start = std::min(traffic_.lds_start, touch_.addresses[lane]);
      traffic_.lds_end = std::max(traffic_.lds_end, touch_.addresses[lane] + touch_.bytes);
    });
  }

  const uint8_t* FindScalar(Wave& wave, uint64_t address, uint64_t bytes, Site* site) override {
    const uint8_t* found = site->Holds(address, bytes)
                               ? site->HostOf(address)
                               : wave.services->find_scalar(&wave, address, bytes, site);
    if (found == nullptr) return nullptr;
    if (twins_) twins_->RecordScalar(address, found, bytes);
    touch_.is_lds = touch_.repeats_value = false;
    touch_.access = Access::kLoad;
    touch_.bytes = bytes;
    touch_.lanes = 1;
    touch_.addresses[0] = address;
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

  Translator& translator_;
  const Dispatch& dispatch_;
  const Options& options_;
  const Wording& wording_;
  absl::Status status_;

  std::deque<Instruction> instructions_;
  absl::flat_hash_map<std::pair<uint64_t, uint32_t>, Instruction*> by_place_;
  absl::node_hash_map<uint64_t, Resident> residents_;
  std::optional<Races> races_;
  std::optional<Twins> twins_;
  std::optional<Trace> trace_;
  std::vector<Finding> findings_;
  absl::flat_hash_map<std::tuple<const void*, const Instruction*, const Instruction*>, size_t>
      by_parties_;

  Step step_;
  Resident* resident_ = nullptr;
  Touch touch_ = {};
  Waits::Traffic traffic_;
};

}  // namespace

absl::StatusOr<LaunchResult> Inspect(Executor& executor, const Program& program,
                                     const Dispatch& dispatch, LaunchOptions launch,
                                     const Options& options, const Wording& wording,
                                     Report& report) {
  if (!options.IsOn()) return executor.Launch(program, dispatch, launch);
  Inspector inspector(program, dispatch, options, wording);
  launch.observer = &inspector;
  WAVEJIT_ASSIGN_OR_RETURN(LaunchResult result, executor.Launch(program, dispatch, launch));
  WAVEJIT_RETURN_IF_ERROR(inspector.Finish(report));
  return result;
}

absl::Status Prepare(const Options& options) {
  if (options.checks > (kRace | kWait | kUninit))
    return absl::InvalidArgumentError("unknown checks");
  WAVEJIT_RETURN_IF_ERROR(TraceFilter::Parse(options.trace_filter).status());
  return options.trace_path.empty() ? absl::OkStatus() : Trace::Start(options.trace_path);
}

}  // namespace wavejit::check
