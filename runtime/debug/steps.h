#pragma once

#include "runtime/debug/triggers.h"

namespace wavejit::debug {

// Adds to what a set of triggers halts at.
class TriggersAndMore : public Goal {
 public:
  explicit TriggersAndMore(Goal& inner) : inner_(inner) {}

  void Store(WaveId wave, const check::Step& step, const check::Touch& touch) override {
    inner_.Store(wave, step, touch);
  }
  void Found(WaveId wave, const check::Finding& finding) override { inner_.Found(wave, finding); }
  void Ended(WaveId wave) override { inner_.Ended(wave); }

 protected:
  Goal& inner_;
};

// Halts each time that one wave has taken a step. Other waves run as they would, past breakpoints.
class Stepping : public TriggersAndMore {
 public:
  enum Unit : uint8_t { kInstruction, kLine, kLineOverCalls, kFunction };

  // Unless the wave has started, its first instruction or line ends a step.
  Stepping(Goal& inner, Symbols& symbols, const Playback& playback, WaveId wave, Unit unit)
      : TriggersAndMore(inner),
        symbols_(symbols),
        playback_(playback),
        wave_(wave),
        unit_(unit),
        is_at_start_(playback.FindWave(wave) != nullptr) {}

  check::Listener::Interest InterestAt(const Moment& now) override;
  std::optional<Halt> Before(const Moment& now, const check::Step& step) override;
  void Ended(WaveId wave) override;

 private:
  // The user's lines that the wave is in, outermost first. It is empty inside a library's call.
  std::vector<SourceLine> LinesOf(const check::Step& step, bool even_in_library);
  bool HasStepped(const check::Step& step);

  Symbols& symbols_;
  const Playback& playback_;
  const WaveId wave_;
  const Unit unit_;
  bool is_at_start_;
  bool has_ended_ = false;
  std::vector<SourceLine> lines_;
  size_t calls_ = 0;
};

// Runs a launch from its start to a moment, and notes where another goal would last have halted.
class Seeking : public TriggersAndMore {
 public:
  struct Passed {
    Moment moment;
    Halt halt;
  };

  // Without `target` it runs to the end. Only halts for `reasons`, before the time `limit`, count.
  Seeking(Goal& inner, std::optional<Moment> target, std::vector<Halt::Reason> reasons = {},
          uint64_t limit = 0)
      : TriggersAndMore(inner), target_(target), reasons_(std::move(reasons)), limit_(limit) {}

  check::Listener::Interest InterestAt(const Moment& now) override;
  std::optional<Halt> Before(const Moment& now, const check::Step& step) override;

  const std::optional<Passed>& last() const { return last_; }

 private:
  const std::optional<Moment> target_;
  const std::vector<Halt::Reason> reasons_;
  const uint64_t limit_;
  std::vector<uint64_t> pcs_;
  std::optional<Passed> last_;
};

}  // namespace wavejit::debug
