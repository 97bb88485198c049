#pragma once

#include "runtime/debug/scope.h"
#include "runtime/debug/steps.h"

namespace wavejit::debug {

// Moves a launch forwards and backwards, and keeps the wave and the frame that a user looks at.
class Session {
 public:
  explicit Session(const Subject& launch)
      : subject(launch), symbols(launch), triggers(launch), playback(launch) {}

  absl::StatusOr<Halt> Restart();
  absl::StatusOr<Halt> Continue();
  absl::StatusOr<Halt> Step(Stepping::Unit unit);
  // Undoes the last step, or else goes back by a line.
  absl::StatusOr<Halt> Back();
  absl::StatusOr<Halt> Back(Stepping::Unit unit);
  absl::StatusOr<Halt> BackToTrigger();
  // The last store to that memory. The launch ends up where it was.
  absl::StatusOr<std::optional<Write>> FindWriter(Trigger watch);
  // Runs a launch that has ended once more, without halting.
  absl::Status Repeat();

  WaveId wave() const { return wave_; }
  // Without a frame, it takes the innermost of the user's own code.
  void Select(WaveId wave, std::optional<size_t> frame = std::nullopt);
  size_t frame() const { return frame_; }
  // A wave that waits stands at its barrier.
  uint64_t PcOf(WaveId wave) const;
  // Without a running wave, that of the kernel's entry.
  std::vector<Frame> StackOf(WaveId wave);
  Scope MakeScope();

  const Subject& subject;
  Symbols symbols;
  Triggers triggers;
  Playback playback;
  std::function<bool()> poll;

 private:
  void SelectIfRunning(WaveId wave);
  void Rewind();
  absl::Status RequireGoingOn() const;
  absl::StatusOr<Halt> Run(Goal& goal);
  absl::Status Replay(Seeking& seeking, const std::optional<Moment>& target);
  absl::StatusOr<Halt> GoTo(const Seeking::Passed& passed);
  // Replays up to the present. `goal` is made while the launch is at its start.
  absl::StatusOr<std::optional<Seeking::Passed>> FindLast(const std::function<Goal&()>& goal,
                                                          std::vector<Halt::Reason> reasons,
                                                          bool or_now = false);

  WaveId wave_;
  size_t frame_ = 0;
  std::vector<Seeking::Passed> steps_;  // Where each of the latest steps began.
};

}  // namespace wavejit::debug
