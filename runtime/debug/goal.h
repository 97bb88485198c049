#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "runtime/check/listener.h"

namespace wavejit::debug {

struct WaveId {
  auto operator<=>(const WaveId&) const = default;

  uint64_t group = 0;  // Its number.
  unsigned index = 0;
};

// A wave is about to execute an instruction. Each run of a launch passes the same moments.
struct Moment {
  bool operator==(const Moment&) const = default;

  uint64_t time = 0;  // The instructions of all waves so far.
  WaveId wave;
  uint64_t pc = 0;
};

// A store to watched memory.
struct Write {
  WaveId wave;
  uint64_t pc = 0;
  uint64_t lanes = 0;  // That wrote watched bytes. The rest is about the lowest.
  std::string location;
  std::string before;
  std::string after;
};

// Why the launch stands.
struct Halt {
  enum Reason : uint8_t {
    kStep,
    kWaveEnd,
    kBreakpoint,
    kWatchpoint,
    kFinding,
    kInterrupt,
    kFault,
    kEnd,
  };

  Reason reason = kStep;
  WaveId wave;
  std::string text;     // Of a finding or a fault.
  unsigned number = 0;  // Of a breakpoint or a watchpoint.
  std::optional<Write> write;
};

// Decides where a launch is to halt. Its calls are those of a Listener.
class Goal {
 public:
  virtual ~Goal() = default;

  // Asked when a turn begins, and after each call but Before.
  virtual check::Listener::Interest InterestAt(const Moment& now) = 0;
  // A launch that goes on first shows the moment at which it stood, and does not halt there.
  virtual std::optional<Halt> Before(const Moment& now, const check::Step& step) = 0;
  virtual void Store(WaveId wave, const check::Step& step, const check::Touch& touch) = 0;
  virtual void Found(WaveId wave, const check::Finding& finding) = 0;
  virtual void Ended(WaveId wave) = 0;
};

}  // namespace wavejit::debug
