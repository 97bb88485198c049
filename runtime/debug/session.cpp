#include "runtime/debug/session.h"

#include "lib/support/status_macros.h"

namespace wavejit::debug {

void Session::Select(WaveId wave, std::optional<size_t> frame) {
  wave_ = wave;
  frame_ = frame ? *frame : FirstOfUsers(StackOf(wave));
}

void Session::SelectIfRunning(WaveId wave) {
  Select(playback.FindWave(wave) != nullptr ? wave : playback.now().wave);
}

uint64_t Session::PcOf(WaveId wave) const {
  const Wave* running = playback.FindWave(wave);
  if (running == nullptr) return subject.dispatch.entry;
  const Group& group = *playback.FindGroup(wave.group);
  const bool has_turn = playback.state() == Playback::kStopped && playback.now().wave == wave;
  return running->pc - (!has_turn && group.IsWaiting(group.members[wave.index]) ? 4 : 0);
}

std::vector<Frame> Session::StackOf(WaveId wave) {
  const Wave* running = playback.FindWave(wave);
  return running == nullptr ? symbols.FramesAt(PcOf(wave))
                            : symbols.StackOf(*running, PcOf(wave), playback.CallsOf(wave));
}

Scope Session::MakeScope() {
  const std::vector<Frame> stack = StackOf(wave_);
  const size_t frame = std::min(frame_, stack.size() - 1);
  return {subject,
          symbols,
          stack[frame],
          frame + 1 == stack.size(),
          playback.FindGroup(wave_.group),
          playback.FindWave(wave_)};
}

void Session::Rewind() {
  playback.Rewind();
  triggers.Rewind();
}

absl::Status Session::RequireGoingOn() const {
  if (playback.state() <= Playback::kStopped) return absl::OkStatus();
  return Refusal("the kernel has ", playback.state() == Playback::kEnded ? "ended" : "faulted",
                 "; use 'back', or 'run' to start again");
}

absl::StatusOr<Halt> Session::Run(Goal& goal) {
  WAVEJIT_ASSIGN_OR_RETURN(Halt halt, playback.Run(goal, poll));
  SelectIfRunning(halt.wave);
  return halt;
}

absl::StatusOr<Halt> Session::Restart() {
  Rewind();
  return Continue();
}

absl::StatusOr<Halt> Session::Continue() {
  WAVEJIT_RETURN_IF_ERROR(RequireGoingOn());
  steps_.clear();
  return Run(triggers);
}

absl::StatusOr<Halt> Session::Step(Stepping::Unit unit) {
  WAVEJIT_RETURN_IF_ERROR(RequireGoingOn());
  if (unit == Stepping::kFunction && StackOf(wave_).size() == 1)
    return Refusal("the wave is in no function but the kernel");
  if (!symbols.has_lines() && unit != Stepping::kFunction) unit = Stepping::kInstruction;
  if (playback.state() == Playback::kStopped)
    steps_.push_back({playback.now(), {Halt::kStep, wave_}});
  Stepping stepping(triggers, symbols, playback, wave_, unit);
  return Run(stepping);
}

absl::Status Session::Replay(Seeking& seeking, const std::optional<Moment>& target) {
  WAVEJIT_ASSIGN_OR_RETURN(const Halt halt, Run(seeking));
  if (halt.reason != Halt::kInterrupt && (!target || playback.now() == *target))
    return absl::OkStatus();
  steps_.clear();
  return Refusal(halt.reason == Halt::kInterrupt
                     ? "the replay was interrupted"
                     : "the replay took another path, since something changed the kernel's memory",
                 "; 'waves' shows where it stands");
}

absl::StatusOr<Halt> Session::GoTo(const Seeking::Passed& passed) {
  Rewind();
  Triggers none(subject);
  Seeking seeking(none, passed.moment);
  WAVEJIT_RETURN_IF_ERROR(Replay(seeking, passed.moment));
  SelectIfRunning(passed.halt.wave);
  return passed.halt;
}

absl::StatusOr<std::optional<Seeking::Passed>> Session::FindLast(const std::function<Goal&()>& goal,
                                                                 std::vector<Halt::Reason> reasons,
                                                                 bool or_now) {
  if (playback.state() == Playback::kReady) return Refusal("the kernel has not started");
  const Moment now = playback.now();
  const std::optional<Moment> target =
      playback.state() == Playback::kStopped ? std::optional(now) : std::nullopt;
  const std::pair selected(wave_, frame_);
  Rewind();
  Seeking seeking(goal(), target, std::move(reasons), now.time + (or_now ? 1 : 0));
  WAVEJIT_RETURN_IF_ERROR(Replay(seeking, target));
  Select(selected.first, selected.second);
  return seeking.last();
}

absl::StatusOr<Halt> Session::Back() {
  if (steps_.empty()) return Back(Stepping::kLine);
  const Seeking::Passed start = steps_.back();
  steps_.pop_back();
  return GoTo(start);
}

absl::StatusOr<Halt> Session::Back(Stepping::Unit unit) {
  if (!symbols.has_lines()) unit = Stepping::kInstruction;
  Triggers none(subject);
  std::optional<Stepping> stepping;
  const auto goal = [&]() -> Goal& {
    return stepping.emplace(none, symbols, playback, wave_, unit);
  };
  WAVEJIT_ASSIGN_OR_RETURN(const auto last, FindLast(goal, {Halt::kStep}));
  if (!last)
    return Refusal("the wave has run no earlier ",
                   unit == Stepping::kInstruction ? "instruction" : "line");
  steps_.clear();
  return GoTo(*last);
}

absl::StatusOr<Halt> Session::BackToTrigger() {
  WAVEJIT_ASSIGN_OR_RETURN(const auto last,
                           FindLast([&]() -> Goal& { return triggers; },
                                    {Halt::kBreakpoint, Halt::kWatchpoint, Halt::kFinding}));
  steps_.clear();
  return GoTo(last.value_or(Seeking::Passed{{.pc = subject.dispatch.entry}, {Halt::kStep}}));
}

absl::StatusOr<std::optional<Write>> Session::FindWriter(Trigger watch) {
  Triggers alone(subject);
  alone.Add(std::move(watch));
  WAVEJIT_ASSIGN_OR_RETURN(const auto last, FindLast([&]() -> Goal& { return alone; },
                                                     {Halt::kWatchpoint}, /*or_now=*/true));
  return last ? last->halt.write : std::nullopt;
}

absl::Status Session::Repeat() {
  Triggers none(subject);
  return FindLast([&]() -> Goal& { return none; }, {}).status();
}

}  // namespace wavejit::debug
