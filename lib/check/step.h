// What the checkers are shown, and how they answer.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>

#include "jit/facts.h"
#include "lib/check/report.h"
#include "lib/exec/group.h"

namespace wavejit::check {

// An instruction of the launch's code.
struct Instruction {
  const jit::Facts* facts;
  uint32_t number;  // Among those reached so far.
  uint64_t pc;
  uint32_t mode;
  std::array<Instruction*, 2> successors = {};  // The latest two.
  bool is_traced = false;
  ProfileRow counts;
};

// The instruction that a wave is executing.
struct Step {
  const Group* group = nullptr;
  unsigned index = 0;
  Wave* wave = nullptr;
  Instruction* instruction = nullptr;
  uint64_t exec = 0;  // Before it.

  const jit::Facts& facts() const { return *instruction->facts; }
};

// An access of some lanes to global memory or LDS. A scalar load has only lane 0.
struct Touch {
  bool is_lds;
  Access access;
  unsigned bytes;
  uint64_t lanes;
  bool repeats_value;  // A store that left memory as it was.
  std::array<uint64_t, kMaxLanes> addresses;
};

template <typename Visit>
void ForEachLane(uint64_t lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<unsigned>(std::countr_zero(lanes)));
}

// Collects one launch's findings. Only the first at each place is put into words.
class Findings {
 public:
  struct Party {
    const char* role;
    const Instruction* instruction;
    GroupId group;
    unsigned wave;
    std::optional<unsigned> lane;
  };

  virtual ~Findings() = default;
  virtual void Note(const char* check, const char* cause, std::initializer_list<Party> parties,
                    const std::function<std::string()>& location) = 0;
  virtual std::string Locate(bool is_lds, uint64_t address) const = 0;
};

}  // namespace wavejit::check
