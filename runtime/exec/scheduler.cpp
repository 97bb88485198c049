#include "runtime/exec/scheduler.h"

#include <algorithm>
#include <utility>

#include "runtime/exec/observer.h"
#include "runtime/exec/stall_watch.h"

namespace wavejit {
namespace {

constexpr int64_t kSpinningTurnInstructions = 500;

// The resident workgroups double when impatience reaches its limit with none finishing. A turn that
// polled or slept adds much. Any other full turn adds a little, as it may be spinning on plain
// loads.
constexpr unsigned kImpatienceLimit = 1 << 14;
constexpr unsigned kSpinningImpatience = 1 << 6;
// More than any supported GPU holds, so a grid that needs to be resident at once can be.
constexpr size_t kMaxResidentWaves = 1 << 14;
constexpr size_t kMaxResidentBytes = 1 << 30;
// A long workgroup that takes tickets looks like one that spins. So past this much memory, the
// resident ones must first run some instructions for each of their bytes, with none finishing.
constexpr size_t kEagerBytes = 16 << 20;
constexpr uint64_t kInstructionsPerByte = 4;

// Neighbouring workgroups touch neighbouring memory, so a thread claims several.
constexpr uint64_t kMaxClaim = 64;

// In waves that pass through a shortcut. One that leaves it early may have run a loop there that
// the region runs faster.
constexpr int64_t kCostOfLeaving = 4;
constexpr int64_t kMaxShortcutCredit = 32;

// One wide load would wait for the narrow stores before it, and so for every store of the wave's
// that has missed the cache.
void CopyGroupRegisters(const volatile uint32_t* from, uint32_t* to) {
  for (unsigned i = 0; i < kGroupRegisters; ++i) to[i] = from[i];
}

}  // namespace

bool Scheduler::Admit() {
  Job& job = *job_;
  const bool is_next = next_claimed_ != claimed_end_;
  if (!is_next) {
    const uint64_t taken =
        std::min(job.next_group.load(std::memory_order_relaxed), job.total_groups);
    const uint64_t claim = std::clamp<uint64_t>(
        (job.total_groups - taken) / (uint64_t{16} * job.threads), 1, kMaxClaim);
    next_claimed_ = std::min(job.next_group.fetch_add(claim), job.total_groups);
    claimed_end_ = std::min(next_claimed_ + claim, job.total_groups);
    if (next_claimed_ == claimed_end_) return false;
  }
  if (resident_ == groups_.size()) groups_.emplace_back();
  Group& group = groups_[resident_++];
  group.number = next_claimed_++;
  if (is_next && last_id_[0] + 1 < job.groups[0]) {
    ++last_id_[0];
  } else {
    const uint64_t row = group.number / job.groups[0];
    last_id_ = {static_cast<uint32_t>(group.number % job.groups[0]),
                static_cast<uint32_t>(row % job.groups[1]),
                static_cast<uint32_t>(row / job.groups[1])};
  }
  for (size_t i = 0; i < 3; ++i) group.id[i] = last_id_[i];
  group.lds.Zeros(waves_.lds_bytes());
  group.members.clear();
  group.arrivals = 0;
  group.registers = {};
  return true;
}

size_t Scheduler::GroupFootprint() const {
  return groups_[0].members.size() * waves_.wave_footprint() + waves_.lds_bytes();
}

bool Scheduler::IsImpatient() const {
  if (impatience_ < kImpatienceLimit) return false;
  const size_t bytes = resident_ * GroupFootprint();
  return 2 * bytes <= kEagerBytes || waited_ >= kInstructionsPerByte * bytes;
}

bool Scheduler::AdmitMore() {
  impatience_ = waited_ = 0;
  const size_t before = resident_;
  const size_t wanted = std::min({2 * resident_, kMaxResidentWaves / groups_[0].members.size(),
                                  kMaxResidentBytes / job_->threads / GroupFootprint() + 1});
  while (resident_ < wanted && Admit()) {
  }
  return resident_ != before;
}

void Scheduler::ShowProgress() {
  const uint64_t finished = std::exchange(finished_, 0);
  if (job_->options.control != nullptr) job_->options.control->finished_groups += finished;
}

bool Scheduler::Report(const Group& group, const Member& member, Stop stop, FaultKind kind,
                       std::string cause) {
  Fault fault =
      runner_.FaultOf(*member.wave, stop, job_->program.target(), job_->dispatch, group.id);
  if (stop <= Stop::kEnd) {
    fault.kind = kind;
    fault.cause = std::move(cause);
  }
  const std::scoped_lock lock(job_->mutex);
  job_->stopped = true;
  if (!job_->fault || job_->fault_group >= group.number) {
    job_->fault = std::move(fault);
    job_->fault_group = group.number;
  }
  return false;
}

bool Scheduler::ReportDeadlock(const Group& group, const std::string& cause) {
  const auto waiter = std::ranges::find_if(
      group.members, [&](const Member& each) { return group.IsWaiting(each); });
  waiter->wave->pc -= 4;  // The barrier itself.
  Report(group, *waiter, Stop::kBarrier, FaultKind::kDeadlock,
         "a barrier can never complete: " + cause);
  waiter->wave->pc += 4;
  return false;
}

void Scheduler::NoteStandingWaves() {
  const std::scoped_lock lock(job_->mutex);
  for (const Group& group : std::span(groups_).first(resident_)) {
    uint32_t arrivals = Member::kEnded;
    for (const Member& member : group.members) arrivals = std::min(arrivals, member.arrivals);
    for (uint32_t i = 0; i < group.members.size(); ++i) {
      const Member& member = group.members[i];
      if (member.arrivals == Member::kEnded) continue;
      const bool waits = member.waits > arrivals;
      const uint64_t pc = member.wave == nullptr ? job_->dispatch.entry : member.wave->pc;
      job_->standing.push_back({group.id, i, waits ? pc - 4 : pc, waits});
    }
  }
}

uint64_t Scheduler::InstructionsLeft() const {
  const std::optional<uint64_t>& limit = job_->options.max_instructions;
  if (!limit) return UINT64_MAX;
  const uint64_t used = job_->instructions.load(std::memory_order_relaxed) + instructions_;
  return *limit - std::min(*limit, used);
}

uint64_t Scheduler::CountAffordable(const Group& group, const jit::LiveIn& live_in) const {
  if (!job_->options.max_instructions) return UINT64_MAX;
  // A wave's loops stop within a turn, and the rest of a shortcut is shorter than one.
  const uint64_t most = 2 * kTurnInstructions * (live_in.shortcut_needs.barriers + 1);
  return InstructionsLeft() / (most * group.members.size());
}

Stop Scheduler::RunCarefulTurn(Group& group, unsigned index, int64_t& fuel) {
  const LaunchOptions& options = job_->options;
  Wave& wave = *group.members[index].wave;
  wave.fuel = fuel = static_cast<int64_t>(std::min<uint64_t>(fuel, InstructionsLeft()));
  CopyGroupRegisters(group.registers.data(), &wave.sgprs[kFirstGroupRegister]);
  const Stop stop =
      options.observer != nullptr ? options.observer->Run(group, index) : runner_.Run(wave);
  CopyGroupRegisters(&wave.sgprs[kFirstGroupRegister], group.registers.data());
  return stop;
}

bool Scheduler::AfterUnusualTurn(Group& group, Member& member, Stop stop) {
  Job& job = *job_;
  Wave& wave = *member.wave;
  const std::optional<uint64_t>& limit = job.options.max_instructions;
  if (limit) job.instructions += std::exchange(instructions_, 0);
  if ((limit && job.instructions > *limit) || stop > Stop::kEnd) {
    return Report(
        group, member, stop, FaultKind::kInstructionLimit,
        "it passed the limit of " + std::to_string(limit.value_or(0)) + " wave instructions");
  }
  next_poll_ = instructions_ + std::min<uint64_t>(kTurnInstructions, InstructionsLeft());
  ShowProgress();
  job.Poll();
  if (job.Cancelled()) {
    return Report(group, member, stop, FaultKind::kCancelled, "the launch was cancelled");
  }
  if (stop == Stop::kYield) {
    const uint32_t message = std::exchange(wave.sgprs[kInterruptRegister], 0);
    if (message != 0 && job.options.interrupt) job.options.interrupt(message & 0xffffff);
  }
  member.spinning = stop == Stop::kYield || (stop != Stop::kEnd && wave.polled != 0);
  if (member.spinning) impatience_ += kSpinningImpatience;
  if (stop == Stop::kOutOfFuel) ++impatience_;
  if (member.spinning || stop == Stop::kOutOfFuel) {
    waited_ += member.spinning ? kSpinningTurnInstructions : kTurnInstructions;
  }
  return true;
}

uint64_t Scheduler::CountAlikeAfter(const Group& group) const {
  const Job& job = *job_;
  if (group.number + 1 != next_claimed_) return 0;
  const unsigned axis = job.dispatch.RowAxis();
  const bool ends_short = job.groups[axis] * job.dispatch.block[axis] != job.dispatch.grid[axis];
  const uint64_t after = job.groups[axis] - 1 - group.id[axis];
  return std::min(claimed_end_ - next_claimed_, after - (ends_short && after != 0 ? 1 : 0));
}

[[gnu::target("avx2,bmi2")]] Stop Scheduler::RunShortcuts(Group& group, unsigned& index,
                                                          const jit::LiveIn& live_in) {
  Wave& wave = *waves_.Start(index, group.lds.data(), &live_in);
  wave.fuel = 0;
  wave.shortcut_phase = wave.shortcut_instructions = wave.polled = 0;
  if (careful_) CopyGroupRegisters(group.registers.data(), &wave.sgprs[kFirstGroupRegister]);
  const uint32_t barriers = live_in.shortcut_needs.barriers;
  const auto count = static_cast<unsigned>(group.members.size());
  if (barriers != 0) waves_.ReadyParking(count);
  const bool goes_on = index == 0 && waves_.FollowsRow(live_in.shortcut_needs.shape);
  const uint64_t affordable = std::max<uint64_t>(CountAffordable(group, live_in), 1);
  const uint32_t repeats = wave.later_groups =
      goes_on ? std::min(CountAlikeAfter(group), affordable - 1) : 0;
  const Stop stop = jit::RunSlots(wave, live_in.shortcut);
  const uint32_t ended = repeats - wave.later_groups;
  if (ended != 0) {  // The group now stands for the last one that began.
    waves_.MoveAlongRow(ended);
    group.number += ended;
    const unsigned axis = job_->dispatch.RowAxis();
    group.id[axis] = last_id_[axis] += ended;
    next_claimed_ += ended;
    finished_ += ended;
  }
  if (careful_) CopyGroupRegisters(&wave.sgprs[kFirstGroupRegister], group.registers.data());
  const unsigned last = wave.sgprs[kWaveIndexRegister];
  if (stop != Stop::kEnd) waves_.Renumber(wave, index, last, live_in);
  const uint32_t phase = group.arrivals = wave.shortcut_phase;
  const auto unpark = [&](unsigned from, unsigned to, uint32_t waits) {
    for (unsigned i = from; i < to; ++i) {
      group.members[i] = {waves_.Unpark(i, wave.lds, live_in), waits, waits};
    }
  };
  if (phase == barriers) {
    std::fill(&group.members[index], &group.members[last],
              Member{nullptr, Member::kEnded, Member::kEnded});
    group.registers[kEndedWavesRegister - kFirstGroupRegister] += last - index;
  } else {
    unpark(0, last, phase + 1);
  }
  group.members[last] = {&wave, phase, phase};  // The caller retires it, if it has ended.
  if (phase != 0) unpark(last + 1, count, phase);
  instructions_ -= wave.fuel;
  const int64_t passed = int64_t{ended + phase} * count + last - index;
  const bool left_early = stop == Stop::kContinue && (barriers == 0 || phase < barriers);
  shortcut_credit_ =
      std::min(shortcut_credit_ + passed - (left_early ? kCostOfLeaving : 0), kMaxShortcutCredit);
  index = last;
  return stop;
}

template <bool kCareful>
[[gnu::target("avx2,bmi2")]] bool Scheduler::RunRound(Group& group) {
  const jit::LiveIn* live_in = nullptr;
  if (group.members.empty()) {
    group.members.resize(waves_.Enter(group.id));
    if (job_->options.observer == nullptr) live_in = runner_.LiveInAtEntry();
  }
  const auto count = static_cast<unsigned>(group.members.size());
  uint32_t arrivals = Member::kEnded;
  bool ran = false;
  bool has_shortcut = live_in != nullptr && live_in->shortcut != nullptr &&
                      waves_.SuitsShortcut(*live_in) &&
                      (!kCareful || CountAffordable(group, *live_in) != 0);
  if (has_shortcut && shortcut_credit_ < 0) ++shortcut_credit_, has_shortcut = false;
  for (unsigned i = 0; i < count; ++i) {
    Stop stop = Stop::kContinue;
    int64_t burnt = 0;
    if (has_shortcut) {
      const unsigned first = i;
      stop = RunShortcuts(group, i, *live_in);
      burnt = group.members[i].wave->shortcut_instructions;
      // If it ended no wave, it is unlikely to end the next.
      has_shortcut = i != first && live_in->shortcut_needs.barriers == 0;
      if (i != first) arrivals = std::min(arrivals, group.members[first].arrivals);
    }
    Member& member = group.members[i];
    if (member.waits <= group.arrivals || count == 1) {  // A lone wave has no barrier.
      ran = true;
      if (member.wave == nullptr) member.wave = waves_.Start(i, group.lds.data(), live_in);
      Wave& wave = *member.wave;
      int64_t fuel = (member.spinning ? kSpinningTurnInstructions : kTurnInstructions) - burnt;
      wave.fuel = fuel;
      if (burnt == 0) wave.polled = 0;
      if (stop == Stop::kContinue) {
        stop = kCareful ? RunCarefulTurn(group, i, fuel) : runner_.Run(wave);
      }
      if (kCareful && stop == Stop::kEnd) {
        ++group.registers[kEndedWavesRegister - kFirstGroupRegister];
        // This may be the thread's last turn, so its count must be tested against the limit.
        if (job_->options.max_instructions && next_claimed_ == claimed_end_) next_poll_ = 0;
      }
      instructions_ += fuel - wave.fuel;
      member.arrivals = wave.sgprs[kBarrierArrivalsRegister];
      if (stop == Stop::kBarrier) ++member.waits;
      const bool usual = stop == Stop::kEnd || (stop == Stop::kBarrier && wave.polled == 0);
      member.spinning = false;
      if ((!usual || instructions_ >= next_poll_) && !AfterUnusualTurn(group, member, stop)) {
        return false;
      }
      progressed_ |= stop >= Stop::kBarrier;
      if (stop == Stop::kEnd) {
        waves_.Free(&wave);
        member = {nullptr, Member::kEnded, Member::kEnded};
      }
    }
    arrivals = std::min(arrivals, member.arrivals);
  }
  group.arrivals = arrivals;
  if (!ran) return ReportDeadlock(group, "every wave waits for it, and not all have signalled it");
  return !job_->stopped.load(std::memory_order_relaxed);
}

bool Scheduler::Sweep(StallWatch& watch) {
  port_.Refresh();
  progressed_ = false;
  for (size_t i = 0; i < resident_;) {
    Group& group = groups_[i];
    if (!(careful_ ? RunRound<true>(group) : RunRound<false>(group))) return false;
    if (group.arrivals != Member::kEnded) {
      ++i;
      continue;
    }
    if (job_->options.observer != nullptr) job_->options.observer->EndGroup(group);
    if (i != --resident_) std::swap(group, groups_[resident_]);
    impatience_ = waited_ = 0;
    ++finished_;
  }
  if (progressed_) {
    watch.NoteProgress();
  } else {
    const StallWatch::Verdict verdict = watch.NoteLooping(std::span(groups_).first(resident_));
    if (verdict == StallWatch::kDeadlock || (verdict == StallWatch::kNeedsOthers && !AdmitMore() &&
                                             job_->options.private_memory && watch.AllAgree())) {
      return ReportDeadlock(groups_[0], "the other waves loop, and nothing can end their loop");
    }
  }
  if (IsImpatient()) AdmitMore();
  return true;
}

void Scheduler::Work(Job& job) {
  const DefaultFloatMode float_mode;
  const Target& target = job.program.target();
  job_ = &job;
  careful_ = job.options.max_instructions || job.options.observer != nullptr ||
             target.Has("split_barrier");
  resident_ = next_claimed_ = claimed_end_ = instructions_ = next_poll_ = impatience_ = waited_ = 0;
  shortcut_credit_ = kMaxShortcutCredit;
  const auto [x, y, z] = job.dispatch.block;
  const uint32_t group_waves = (x * y * z - 1) / job.dispatch.state.wave_size + 1;
  runner_.Use(job.program.translator(job.dispatch.state.Declared()), job.dispatch, job.options.tier,
              /*observed=*/false,
              static_cast<double>(job.total_groups) * group_waves / job.threads);
  runner_.is_cancelled = [&job] { return job.Poll(), job.Cancelled(); };
  waves_.Begin(target, job.dispatch, port_);

  StallWatch watch(job, port_);
  while ((resident_ != 0 || Admit()) && Sweep(watch)) {
  }
  if (resident_ != 0) NoteStandingWaves();
  ShowProgress();
  job.instructions += instructions_;
  runner_.Report(port_);
}

}  // namespace wavejit
