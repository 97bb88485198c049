#pragma once

#include <map>
#include <vector>

#include "runtime/debug/symbols.h"
#include "runtime/debug/values.h"

namespace wavejit::debug {

struct WaveFilter {
  std::optional<GroupId> group;
  std::optional<unsigned> wave;
};

struct Breakpoint {
  Symbols::Copies pcs;
  // A wave then halts once each time through, and not while it has no active lane.
  bool is_statement = false;
};

struct Watchpoint {
  std::vector<Place> starts;
  uint64_t size = 0;
  const ElementType* element = nullptr;
};

struct Trigger {
  std::string text;
  WaveFilter filter;
  Breakpoint breakpoint;  // One of these two is empty.
  Watchpoint watchpoint;
};

// Halts at breakpoints, and after watched stores and findings.
class Triggers : public Goal {
 public:
  explicit Triggers(const Subject& subject) : subject_(subject) {}

  unsigned Add(Trigger trigger);
  bool Remove(unsigned number);
  const std::map<unsigned, Trigger>& all() const { return triggers_; }
  // For when the launch starts again.
  void Rewind();

  check::Listener::Interest InterestAt(const Moment& now) override;
  std::optional<Halt> Before(const Moment& now, const check::Step& step) override;
  void Store(WaveId wave, const check::Step& step, const check::Touch& touch) override;
  void Found(WaveId wave, const check::Finding& finding) override;
  void Ended(WaveId wave) override { visits_.erase(wave); }

 private:
  struct Visit {
    uint64_t copy;
    uint64_t pc;
  };

  void ListPcs();
  bool Applies(const Trigger& trigger, WaveId wave) const;
  bool IsHit(unsigned number, const Breakpoint& breakpoint, const Moment& now, uint64_t exec);
  std::string ReadWritten() const;

  const Subject& subject_;
  std::map<unsigned, Trigger> triggers_;
  unsigned last_number_ = 0;
  std::vector<uint64_t> pcs_;
  std::map<WaveId, std::map<unsigned, Visit>> visits_;  // Each wave's last, to each breakpoint.

  std::optional<Halt> pending_;  // For the next instruction.
  const Wave* writer_ = nullptr;
  Place written_;
  const ElementType* written_type_ = nullptr;
};

}  // namespace wavejit::debug
