#include "runtime/debug/playback.h"

#include <algorithm>

#include "lib/support/background_thread.h"
#include "lib/support/stopwatch.h"
#include "runtime/exec/job.h"

namespace wavejit::debug {
namespace {

thread_local Playback* playing = nullptr;

}  // namespace

StackRegisters StackRegistersOf(const Wave& wave) {
  StackRegisters registers;
  std::copy_n(&wave.sgprs[kFirstStackRegister], registers.size(), registers.begin());
  return registers;
}

absl::StatusOr<Halt> Playback::Run(Goal& goal, const std::function<bool()>& poll) {
  Stopwatch stopwatch;
  std::unique_lock lock(mutex_);
  goal_ = &goal;
  is_interrupted_ = false;
  if (state_ == kReady) thread_ = StartQuietThread([this] { Launch(); });
  if (!thread_.joinable()) return absl::ResourceExhaustedError("the system refuses a thread");
  is_running_ = true;
  changed_.notify_all();
  while (!changed_.wait_for(lock, Job::kPollInterval, [&] { return !is_running_; })) {
    lock.unlock();
    if (poll && !is_interrupted_ && poll()) is_interrupted_ = true;
    lock.lock();
  }
  run_seconds_ += stopwatch.Lap();
  return halt_;
}

void Playback::Abandon() {
  if (!thread_.joinable()) return;
  if (state_ == kStopped) {
    const std::scoped_lock lock(mutex_);
    subject_.cancel();
    is_abandoned_ = is_running_ = true;
    changed_.notify_all();
  }
  thread_.join();
  is_abandoned_ = false;
}

void Playback::Rewind() {
  Abandon();
  journal_.Undo();
  state_ = kReady;
  now_ = {};
  calls_.clear();
  run_seconds_ = 0;
  ticks_read_ = 0;
}

std::span<const Group> Playback::residents() const {
  return state_ == kReady ? std::span<const Group>() : executor_.residents();
}

const Group* Playback::FindGroup(uint64_t number) const {
  const std::span<const Group> groups = residents();
  const auto group = std::ranges::find(groups, number, &Group::number);
  return group == groups.end() ? nullptr : &*group;
}

Wave* Playback::FindWave(WaveId id) const {
  const Group* group = FindGroup(id.group);
  return group == nullptr || id.index >= group->members.size() ? nullptr
                                                               : group->members[id.index].wave;
}

std::span<const Call> Playback::CallsOf(WaveId wave) const {
  const auto calls = calls_.find(wave);
  return calls == calls_.end() ? std::span<const Call>() : calls->second;
}

void Playback::Launch() {
  playing = this;
  services_.clock = ReadClock;
  absl::StatusOr<Subject::Ending> ending;
  try {
    ending = subject_.launch(executor_, *this);
  } catch (const std::bad_alloc&) {
    ending = absl::ResourceExhaustedError("out of memory");
  }
  if (!ending.ok()) return Hand(kFaulted, ending.status());
  if (const std::optional<Fault>& fault = ending->fault)
    return Hand(kFaulted, HaltAtFault(*fault, ending->message));
  Hand(kEnded, Halt{Halt::kEnd, now_.wave});
}

Halt Playback::HaltAtFault(const Fault& fault, const std::string& message) {
  const std::span<const Group> groups = executor_.residents();
  const auto group = std::ranges::find(groups, fault.workgroup, &Group::id);
  if (group != groups.end()) now_.wave = {group->number, fault.wave};
  now_.pc = fault.pc;
  if (fault.kind < FaultKind::kInstructionLimit) --now_.time;  // It was counted, but did not run.
  return {Halt::kFault, now_.wave, message};
}

void Playback::Hand(State state, absl::StatusOr<Halt> halt) {
  std::unique_lock lock(mutex_);
  state_ = state;
  halt_ = std::move(halt);
  is_running_ = false;
  changed_.notify_all();
  if (state == kStopped) changed_.wait(lock, [&] { return is_running_; });
}

// The real clock is read in any case, since the watch for deadlocks counts that.
uint64_t Playback::ReadClock() {
  const uint64_t ticks = ServicesFor(playing->subject_.dispatch.state.wave_size).clock();
  if (playing->ticks_read_ == playing->ticks_.size()) playing->ticks_.push_back(ticks);
  return playing->ticks_[playing->ticks_read_++];
}

void Playback::Follow(const check::Step& step) {
  now_.time += std::exchange(fuel_, step.wave->fuel) - step.wave->fuel;
  now_.pc = step.wave->pc;
}

void Playback::Ask() {
  interest = goal_->InterestAt(now_);
  interest.each_instruction |= is_interrupted_;
  // A finding then ends a stretch, so the launch can halt right after it.
  interest.stores |= subject_.is_news != nullptr;
}

void Playback::BeginTurn(const check::Step& step) {
  step.wave->services = &services_;
  fuel_ = step.wave->fuel;
  now_ = {now_.time, {step.group->number, step.index}, step.wave->pc};
  Ask();
}

bool Playback::Before(const check::Step& step) {
  Follow(step);
  std::optional<Halt> halt = goal_->Before(now_, step);
  if (!halt && is_interrupted_) halt = {Halt::kInterrupt, now_.wave};
  if (!halt) return true;
  Hand(kStopped, *std::move(halt));
  if (is_abandoned_) return false;
  step.wave->port->Forget();  // The program may have freed memory meanwhile.
  goal_->Before(now_, step);
  Ask();
  return true;
}

void Playback::Jumped(const check::Step& step) {
  std::vector<Call>& calls = calls_[now_.wave];
  const uint64_t pc = step.instruction->pc;
  if (step.facts().is_call) {
    calls.push_back({pc, pc + step.facts().bytes, StackRegistersOf(*step.wave)});
  } else if (!calls.empty() && calls.back().return_pc == step.wave->pc) {
    calls.pop_back();
  }
}

void Playback::Store(const check::Step& step, const check::Touch& touch) {
  goal_->Store(now_.wave, step, touch);
  Ask();
}

void Playback::Found(const check::Finding& finding) {
  if (is_abandoned_ || !subject_.is_news(finding)) return;
  goal_->Found(now_.wave, finding);
  Ask();
}

void Playback::EndTurn(const check::Step& step, Stop stop) {
  Follow(step);
  if (stop != Stop::kEnd) return;
  calls_.erase(now_.wave);
  goal_->Ended(now_.wave);
}

}  // namespace wavejit::debug
