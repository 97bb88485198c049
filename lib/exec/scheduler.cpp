#include "lib/exec/scheduler.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace wavejit {
namespace {

constexpr int64_t kTurnInstructions = 20'000;
constexpr int64_t kSpinningTurnInstructions = 500;

// The resident workgroups double when impatience reaches its limit with none finishing. A turn that
// polled or slept adds much. Any other full turn adds a little, as it may be spinning on plain
// loads.
constexpr unsigned kImpatienceLimit = 1 << 14;
constexpr unsigned kSpinningImpatience = 1 << 6;
// More than any supported GPU holds, so a grid that needs to be resident at once can be.
constexpr size_t kMaxResidentWaves = 1 << 14;

// Neighbouring workgroups touch neighbouring memory, so a thread claims several.
constexpr uint64_t kMaxClaim = 64;

}  // namespace

Job::Job(const Program& program, const Dispatch& dispatch, const LaunchOptions& options)
    : program(program), dispatch(dispatch), options(options) {
  for (size_t i = 0; i < 3; ++i) {
    groups[i] = (dispatch.grid[i] + dispatch.block[i] - 1) / dispatch.block[i];
    total_groups *= groups[i];
  }
  if (options.poll) next_poll = std::chrono::steady_clock::now() + kPollInterval;
}

void Job::Poll() {
  if (!options.poll || std::this_thread::get_id() != launcher || Cancelled()) return;
  if (std::chrono::steady_clock::now() < next_poll) return;
  cancelled_by_poll = options.poll();
  next_poll = std::chrono::steady_clock::now() + kPollInterval;
}

bool Job::Cancelled() const {
  return cancelled_by_poll.load(std::memory_order_relaxed) ||
         (options.control != nullptr && options.control->cancel.load(std::memory_order_relaxed));
}

bool Scheduler::Admit() {
  Job& job = *job_;
  if (next_claimed_ == claimed_end_) {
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
  const uint64_t row = group.number / job.groups[0];
  group.id = {static_cast<uint32_t>(group.number % job.groups[0]),
              static_cast<uint32_t>(row % job.groups[1]),
              static_cast<uint32_t>(row / job.groups[1])};
  std::memset(group.lds.Reserve(job.dispatch.lds_bytes), 0, job.dispatch.lds_bytes);
  group.live = waves_.WavesIn(group.id);
  group.members.assign(group.live, {});
  group.registers = {};
  return true;
}

void Scheduler::Report(const Group& group, Fault fault) {
  const std::scoped_lock lock(job_->mutex);
  job_->stopped = true;
  if (job_->fault && job_->fault_group < group.number) return;
  job_->fault = std::move(fault);
  job_->fault_group = group.number;
}

bool Scheduler::RunTurn(Group& group, Member& member) {
  Job& job = *job_;
  Wave& wave = *member.wave;
  const std::optional<uint64_t>& limit = job.options.max_instructions;
  uint64_t fuel = member.spinning ? kSpinningTurnInstructions : kTurnInstructions;
  if (limit) fuel = std::min(fuel, *limit - std::min(*limit, job.instructions.load()));
  wave.fuel = static_cast<int64_t>(fuel);
  wave.polled = 0;
  std::ranges::copy(group.registers, &wave.sgprs[kFirstGroupRegister]);
  const Stop stop = runner_.Run(wave);
  if (stop == Stop::kEnd) ++wave.sgprs[kEndedWavesRegister];
  std::copy_n(&wave.sgprs[kFirstGroupRegister], kGroupRegisters, group.registers.begin());
  const uint64_t executed = fuel - wave.fuel;

  const auto report = [&](FaultKind kind, std::string cause) {
    Fault fault = runner_.FaultOf(wave, stop, job.dispatch, group.id);
    if (stop <= Stop::kEnd) {
      fault.kind = kind;
      fault.cause = std::move(cause);
    }
    Report(group, std::move(fault));
    return false;
  };
  if (!limit) instructions_ += executed;
  if ((limit && (job.instructions += executed) > *limit) || stop > Stop::kEnd) {
    return report(
        FaultKind::kInstructionLimit,
        "it passed the limit of " + std::to_string(limit.value_or(0)) + " wave instructions");
  }
  if ((since_poll_ += executed + 1) >= kTurnInstructions) {
    since_poll_ = 0;
    job.Poll();
  }
  if (job.Cancelled()) return report(FaultKind::kCancelled, "the launch was cancelled");

  if (stop == Stop::kYield) {
    const uint32_t message = std::exchange(wave.sgprs[kInterruptRegister], 0);
    if (message != 0 && job.options.interrupt) job.options.interrupt(message & 0xffffff);
  }

  member.at_barrier = stop == Stop::kBarrier;
  member.spinning = stop == Stop::kYield || (stop != Stop::kEnd && wave.polled != 0);
  if (member.spinning) impatience_ += kSpinningImpatience;
  if (stop == Stop::kOutOfFuel) ++impatience_;
  if (stop == Stop::kEnd) {
    waves_.Free(member.wave);
    member = {.ended = true};
    --group.live;
  }
  return true;
}

bool Scheduler::RunRound(Group& group) {
  uint32_t arrivals = UINT32_MAX;
  for (const Member& member : group.members) {
    if (member.ended) continue;
    arrivals = member.wave == nullptr
                   ? 0
                   : std::min(arrivals, member.wave->sgprs[kBarrierArrivalsRegister]);
  }
  for (unsigned i = 0; i < group.members.size(); ++i) {
    Member& member = group.members[i];
    if (member.ended) continue;
    if (member.wave == nullptr)
      member.wave = waves_.Start(group.id, i, group.lds.data(), runner_.LiveInAtEntry());
    if (member.at_barrier && member.wave->sgprs[kBarrierArrivalsRegister] > arrivals) continue;
    if (!RunTurn(group, member)) return false;
  }
  return !job_->stopped.load(std::memory_order_relaxed);
}

void Scheduler::Work(Job& job) {
  const DefaultFloatMode float_mode;
  job_ = &job;
  resident_ = next_claimed_ = claimed_end_ = instructions_ = impatience_ = 0;
  runner_.Use(job.program.translator(job.dispatch.state.wave_size), job.dispatch, job.options.tier,
              /*observed=*/false);
  waves_.Begin(job.program.target(), job.dispatch, port_);

  for (bool running = true; running && (resident_ != 0 || Admit());) {
    port_.Refresh();
    for (size_t i = 0; running && i < resident_; ++i) {
      running = RunRound(groups_[i]);
      if (groups_[i].live != 0) continue;
      if (i != --resident_) std::swap(groups_[i], groups_[resident_]);
      impatience_ = 0;
      if (job.options.control != nullptr) ++job.options.control->finished_groups;
    }
    if (impatience_ >= kImpatienceLimit) {
      impatience_ = 0;
      const size_t wanted = std::min(2 * resident_, kMaxResidentWaves / groups_[0].members.size());
      while (resident_ < wanted && Admit()) {
      }
    }
  }
  job.instructions += instructions_;
  runner_.Report(port_);
}

}  // namespace wavejit
