#pragma once

#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "runtime/debug/goal.h"
#include "runtime/debug/journal.h"
#include "runtime/debug/subject.h"

namespace wavejit::debug {

// s32 to s34: the stack, frame and base pointers.
inline constexpr unsigned kFirstStackRegister = 32;
using StackRegisters = std::array<uint32_t, 3>;
StackRegisters StackRegistersOf(const Wave& wave);

struct Call {
  uint64_t pc;
  uint64_t return_pc;
  StackRegisters registers;  // The caller's.
};

// A launch that can halt between any two instructions, and start again. It has a thread of its own,
// which runs only during Run.
class Playback : private check::Listener {
 public:
  enum State : uint8_t { kReady, kStopped, kFaulted, kEnded };

  explicit Playback(const Subject& subject) : subject_(subject), journal_(subject.memory) {}
  ~Playback() override { Abandon(); }

  // From kReady or kStopped. `poll` is called now and then, and true interrupts.
  absl::StatusOr<Halt> Run(Goal& goal, const std::function<bool()>& poll);
  // Back to kReady, with the memory as it was.
  void Rewind();

  State state() const { return state_; }
  const Moment& now() const { return now_; }
  double run_seconds() const { return run_seconds_; }
  std::span<const Group> residents() const;
  // Both are null unless it is resident. A wave must also have started, and not ended.
  const Group* FindGroup(uint64_t number) const;
  Wave* FindWave(WaveId id) const;
  // Outermost first.
  std::span<const Call> CallsOf(WaveId wave) const;

 private:
  void Abandon();
  void Launch();
  Halt HaltAtFault(const Fault& fault, const std::string& message);
  // Wakes the caller of Run.
  void Hand(State state, absl::StatusOr<Halt> halt);
  void Follow(const check::Step& step);
  void Ask();
  static uint64_t ReadClock();

  void BeginTurn(const check::Step& step) override;
  bool Before(const check::Step& step) override;
  void Jumped(const check::Step& step) override;
  void Store(const check::Step& step, const check::Touch& touch) override;
  void Found(const check::Finding& finding) override;
  void EndTurn(const check::Step& step, Stop stop) override;
  void EndGroup(const Group& /*group*/) override {}

  const Subject& subject_;
  Journal journal_;
  Executor executor_{journal_};

  Goal* goal_ = nullptr;
  Moment now_;
  int64_t fuel_ = 0;  // The wave's, at that time.
  std::map<WaveId, std::vector<Call>> calls_;
  double run_seconds_ = 0;

  Services services_ = ServicesFor(subject_.dispatch.state.wave_size);
  std::vector<uint64_t> ticks_;  // Later runs read the clock as the first did.
  size_t ticks_read_ = 0;

  std::mutex mutex_;
  std::condition_variable changed_;
  bool is_running_ = false;
  bool is_abandoned_ = false;
  std::atomic<bool> is_interrupted_ = false;
  State state_ = kReady;
  absl::StatusOr<Halt> halt_;
  std::jthread thread_;
};

}  // namespace wavejit::debug
