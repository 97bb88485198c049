#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "lib/exec/executor.h"
#include "lib/exec/runner.h"
#include "lib/machine/group_registers.h"

namespace wavejit {

// What the threads of one launch share.
struct Job {
  Job(const Program& program, const Dispatch& dispatch, const LaunchOptions& options);

  // Calls the options' `poll` if it is due and this is the launching thread.
  void Poll();
  bool Cancelled() const;

  static constexpr std::chrono::milliseconds kPollInterval{50};

  const Program& program;
  const Dispatch& dispatch;
  const LaunchOptions& options;
  std::array<uint64_t, 3> groups;
  uint64_t total_groups = 1;
  unsigned threads = 1;
  const std::thread::id launcher = std::this_thread::get_id();
  std::chrono::steady_clock::time_point next_poll;
  std::atomic<bool> cancelled_by_poll = false;

  alignas(64) std::atomic<uint64_t> next_group = 0;
  alignas(64) std::atomic<uint64_t> instructions = 0;
  alignas(64) std::atomic<bool> stopped = false;
  std::mutex mutex;
  std::optional<Fault> fault;
  uint64_t fault_group = 0;
};

// Runs workgroups on one host thread. It takes one at a time, and more only when waves seem to be
// waiting for others.
class Scheduler {
 public:
  explicit Scheduler(const AddressSpace& memory) : port_(memory) {}

  // Returns when the job has no workgroup left, or has stopped.
  void Work(Job& job);

 private:
  struct Member {
    Wave* wave = nullptr;  // Null until it starts, and after it ends.
    bool ended = false;
    bool at_barrier = false;
    bool spinning = false;
  };

  struct Group {
    uint64_t number = 0;
    GroupId id = {};
    AlignedBytes lds;
    std::vector<Member> members;
    unsigned live = 0;
    std::array<uint32_t, kGroupRegisters> registers = {};
  };

  bool Admit();
  // Gives each wave that can go on a turn. False once the job has stopped.
  bool RunRound(Group& group);
  bool RunTurn(Group& group, Member& member);
  void Report(const Group& group, Fault fault);

  MemoryPort port_;
  WavePool waves_;
  Runner runner_;
  std::vector<Group> groups_;  // The resident ones first.

  Job* job_ = nullptr;
  size_t resident_ = 0;
  uint64_t next_claimed_ = 0;
  uint64_t claimed_end_ = 0;
  uint64_t instructions_ = 0;
  uint64_t since_poll_ = 0;  // Instructions, which are cheaper to count than time.
  unsigned impatience_ = 0;
};

}  // namespace wavejit
