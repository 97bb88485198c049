#include "runtime/exec/scheduler.h"

#include <algorithm>
#include <bit>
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

// In that many rounds with no wave to run, each workgroup of a cluster has had one.
constexpr unsigned kIdleRoundsOfDeadlock = 2 * kMaxClusterGroups;

}  // namespace

// The workgroups of a cluster have consecutive numbers.
bool Scheduler::Claim() {
  Job& job = *job_;
  const uint64_t taken = std::min(job.next_group.load(std::memory_order_relaxed), job.total_groups);
  uint64_t claim = std::clamp<uint64_t>((job.total_groups - taken) / (uint64_t{16} * job.threads),
                                        cluster_groups_, kMaxClaim);
  claim -= claim % cluster_groups_;
  next_claimed_ = std::min(job.next_group.fetch_add(claim), job.total_groups);
  claimed_end_ = std::min(next_claimed_ + claim, job.total_groups);
  return next_claimed_ != claimed_end_;
}

Group& Scheduler::AddResident() {
  if (resident_ == groups_.size()) groups_.emplace_back();
  Group& group = groups_[resident_++];
  group.number = next_claimed_++;
  group.cluster = nullptr;
  group.lds.Zeros(waves_.lds_bytes());
  group.members.clear();
  group.arrivals = 0;
  *group.registers = {};
  group.code = nullptr;
  return group;
}

void Scheduler::AdmitCluster() {
  const auto cluster = std::make_shared<Cluster>();
  cluster->barrier.members = cluster_groups_;
  for (unsigned rank = 0; rank < cluster_groups_; ++rank) {
    Group& group = AddResident();
    group.cluster = cluster;
    group.id = job_->dispatch.GroupAt(group.number);
  }
}

bool Scheduler::Admit() {
  const bool is_next = next_claimed_ != claimed_end_;
  if (!is_next && !Claim()) return false;
  if (cluster_groups_ > 1) {
    AdmitCluster();
    return true;
  }
  Group& group = AddResident();
  if (is_next && last_id_[0] + 1 < job_->groups[0]) {
    ++last_id_[0];
  } else {
    last_id_ = job_->dispatch.GroupAt(group.number);
  }
  for (size_t i = 0; i < 3; ++i) group.id[i] = last_id_[i];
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

// Each thread of the job joins it in time, and takes as many.
void Scheduler::AdmitShare() {
  impatience_ = 0;
  const size_t share = std::min<uint64_t>((job_->total_groups + job_->threads - 1) / job_->threads,
                                          kMaxResidentWaves / groups_[0].members.size());
  while ((resident_ < share || next_claimed_ != claimed_end_) && Admit()) {
  }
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
  for (const Group& group : residents()) {
    uint32_t arrivals = Member::kEnded;
    for (const Member& member : group.members) arrivals = std::min(arrivals, member.arrivals);
    for (uint32_t i = 0; i < group.members.size(); ++i) {
      const Member& member = group.members[i];
      if (member.arrivals == Member::kEnded) continue;
      const bool waits = member.waits > arrivals || member.awaited.IsPending(*group.registers);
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
  const uint64_t interval = job.recruit ? Observer::kSoloInstructions : kTurnInstructions;
  next_poll_ = instructions_ + std::min(interval, InstructionsLeft());
  ShowProgress();
  job.Poll();
  if (job.Cancelled()) {
    return Report(group, member, stop, FaultKind::kCancelled, "the launch was cancelled");
  }
  if (job.recruit && job.instructions + instructions_ >= Observer::kSoloInstructions) {
    const std::function<void()> recruit = std::exchange(job.recruit, nullptr);
    if (job.next_group < job.total_groups) recruit();
  }
  if (stop == Stop::kYield) {
    const Request request = {std::exchange(wave.sgprs[kRequestRegister], 0)};
    if (request.is_wait()) {
      member.awaited = request;
      progressed_ = true;
      stop = Stop::kBarrier;
    } else if (request.is_interrupt() && job.options.interrupt) {
      if (const absl::Status answer = job.options.interrupt(request.payload()); !answer.ok())
        return Report(group, member, stop, FaultKind::kUnsupported, std::string(answer.message()));
    }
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
  if (group.number + 1 != next_claimed_ || job.dispatch.barriers() != 0) return 0;
  const unsigned axis = job.dispatch.RowAxis();
  const bool ends_short = job.groups[axis] * job.dispatch.block[axis] != job.dispatch.grid[axis];
  const uint64_t after = job.groups[axis] - 1 - group.id[axis];
  return std::min(claimed_end_ - next_claimed_, after - (ends_short && after != 0 ? 1 : 0));
}

bool Scheduler::CanAffordPhases(const Group& group) const {
  return InstructionsLeft() >
         Phases::kBudget + 2 * (kTurnInstructions + uint64_t{group.code->instructions});
}

bool Scheduler::EndTurn(Group& group, Member& member, Stop stop, int64_t fuel) {
  Wave& wave = *member.wave;
  if (stop == Stop::kEnd) {
    ++(*group.registers)[kEndedWavesRegister - kFirstGroupRegister];
    // This may be the thread's last turn, so its count must be tested against the limit.
    if (job_->options.max_instructions && next_claimed_ == claimed_end_) next_poll_ = 0;
  }
  instructions_ += fuel - wave.fuel;
  member.arrivals = wave.sgprs[kBarrierArrivalsRegister];
  if (stop == Stop::kBarrier) ++member.waits;
  const bool usual = stop == Stop::kEnd || (stop == Stop::kBarrier && wave.polled == 0);
  member.spinning = false;
  member.awaited = {};
  if ((!usual || instructions_ >= next_poll_) && !AfterUnusualTurn(group, member, stop))
    return false;
  progressed_ |= stop >= Stop::kBarrier;
  if (stop == Stop::kEnd) {
    waves_.Free(&wave);
    member = {nullptr, Member::kEnded, Member::kEnded};
  }
  return true;
}

bool Scheduler::RunTurn(Group& group, unsigned index) {
  Member& member = group.members[index];
  if (member.wave == nullptr) {
    member.wave = group.code != nullptr
                      ? phases_.Start(group, index)
                      : waves_.Start(index, group.lds.data(), group.registers.get());
  }
  Wave& wave = *member.wave;
  const int64_t fuel = wave.fuel = static_cast<int64_t>(std::min<uint64_t>(
      member.spinning ? kSpinningTurnInstructions : kTurnInstructions, InstructionsLeft()));
  wave.polled = 0;
  return EndTurn(group, member,
                 observer_ != nullptr ? observer_->Run(group, index) : runner_.Run(wave), fuel);
}

bool Scheduler::RunPhases(Group& group, unsigned& index) {
  const Phases::Outcome outcome = phases_.Run(group, CountAlikeAfter(group));
  instructions_ += outcome.instructions;
  progressed_ |= outcome.instructions != 0;
  if (const uint32_t ended = outcome.ended_groups; ended != 0) {
    const unsigned axis = job_->dispatch.RowAxis();
    group.number += ended;
    group.id[axis] += ended;
    last_id_ = group.id;
    next_claimed_ += ended;
    finished_ += ended;
  }
  Member& member = group.members[index = outcome.index];
  const bool goes_on = outcome.stop == Stop::kContinue || outcome.stop == Stop::kUncompiled;
  return EndTurn(group, member, goes_on ? runner_.Run(*member.wave) : outcome.stop,
                 kTurnInstructions);
}

void Scheduler::Begin(Group& group) {
  group.members.resize(waves_.Enter(group.id, group.number));
  const jit::KernelCode* code =
      kernel_ == nullptr ? nullptr : kernel_->load(std::memory_order_acquire);
  if (code == nullptr || phases_.Enter(group, *code, job_->dispatch)) return;
  kernel_ = nullptr;
  runner_.ForgoKernel();
}

bool Scheduler::RunRound(Group& group) {
  if (group.members.empty()) Begin(group);
  const auto count = static_cast<unsigned>(group.members.size());
  unsigned index = 0;
  bool ran = Phases::CanRun(group) && CanAffordPhases(group);
  if (ran && !RunPhases(group, index)) return false;
  for (index += ran ? 1 : 0; index < count; ++index) {
    const Member& member = group.members[index];
    // A lone wave has no workgroup's barrier.
    if (member.waits > group.arrivals && count != 1) continue;
    if (member.awaited.IsPending(*group.registers)) continue;
    ran = true;
    if (!RunTurn(group, index)) return false;
  }
  group.arrivals = std::ranges::min(group.members, {}, &Member::arrivals).arrivals;
  Cluster* cluster = group.cluster.get();
  if (cluster != nullptr) cluster->idle_rounds = ran ? 0 : cluster->idle_rounds + 1;
  if (!ran && (cluster == nullptr || cluster->idle_rounds >= kIdleRoundsOfDeadlock))
    return ReportDeadlock(group, "every wave waits for it, and not all have signalled it");
  return !job_->stopped.load(std::memory_order_relaxed);
}

bool Scheduler::RunRoundInCluster(Group& group) {
  CountingBarrier& barrier = group.cluster->barrier;
  uint32_t& copy = (*group.registers)[kClusterBarrierRegister - kFirstGroupRegister];
  copy = std::bit_cast<uint32_t>(barrier);
  if (!RunRound(group)) return false;
  barrier = std::bit_cast<CountingBarrier>(copy);
  if (group.arrivals == Member::kEnded) barrier.Leave();
  return true;
}

bool Scheduler::Sweep(StallWatch& watch) {
  port_.Refresh();
  progressed_ = false;
  for (size_t i = 0; i < resident_;) {
    Group& group = groups_[i];
    if (!(cluster_groups_ > 1 ? RunRoundInCluster(group) : RunRound(group))) return false;
    if (group.arrivals != Member::kEnded) {
      ++i;
      continue;
    }
    if (observer_ != nullptr) observer_->EndGroup(group);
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
  if (!job_->dispatch.is_cooperative) {
    if (IsImpatient()) AdmitMore();
  } else if (impatience_ != 0) {
    AdmitShare();
    // The thread that these waves wait for may have no core.
    if (!progressed_ && job_->threads > 1) std::this_thread::yield();
  }
  return true;
}

void Scheduler::Work(Job& job, unsigned thread) {
  const DefaultFloatMode float_mode;
  const Target& target = job.program.target();
  job_ = &job;
  observer_ = job.observers.empty() ? nullptr : job.observers[thread];
  port_.guard = &HostGuard::OfThisThread();
  cluster_groups_ = job.dispatch.cluster_groups();
  resident_ = next_claimed_ = claimed_end_ = instructions_ = next_poll_ = impatience_ = waited_ = 0;
  for (Group& group : groups_) group.has_launch_values = false;
  runner_.Use(job.program.translator(job.dispatch.state.Declared()), target, job.dispatch,
              job.options.tier, /*observed=*/false);
  port_.HoldTo(job.options.bounds);
  if (job.options.bounds != nullptr) runner_.AssumeLdsOfAtMost(job.dispatch.lds_bytes);
  runner_.is_cancelled = [&job] { return job.Poll(), job.Cancelled(); };
  kernel_ = observer_ == nullptr ? runner_.FindKernel() : nullptr;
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
