#include "compiler/machine/waits.h"

#include <algorithm>
#include <map>

#include "absl/strings/str_cat.h"

namespace wavejit::compiler {
namespace {

constexpr unsigned kLargestCount = 63;

class Waiter {
 public:
  Waiter(const MachineCode& code, const Target& target, Block& block)
      : code_(code), has_split_counters_(target.features.split_wait_counters), block_(block) {}

  void Run() {
    for (MachineInstruction& instruction : std::exchange(block_.instructions, {})) {
      if (instruction.drains_memory) Drain();
      std::map<Counter, unsigned> latest;
      ForEachPlace(instruction, [&](Place place, bool /*is_written*/) {
        const auto load = loads_.find(place);
        if (load == loads_.end()) return;
        latest[load->second.counter] = std::max(latest[load->second.counter], load->second.ticket);
      });
      for (const auto [counter, ticket] : latest) WaitThrough(counter, ticket);
      if (instruction.counter != Counter::kNone) Issue(instruction);
      block_.instructions.push_back(std::move(instruction));
    }
    while (!loads_.empty()) {
      const Counter counter = loads_.begin()->second.counter;
      WaitThrough(counter, issued_[counter]);
    }
  }

 private:
  using Place = std::pair<Bank, unsigned>;
  struct Load {
    Counter counter;
    unsigned ticket;  // Its position among the counter's accesses, from 1.
  };

  template <typename Visit>
  void ForEachPlace(const MachineInstruction& instruction, Visit visit) const {
    for (const Operand& operand : instruction.operands) {
      for (const Register each : operand.registers) {
        visit(Place(code_.registers[each].bank, *code_.registers[each].number), operand.is_written);
      }
    }
  }

  void Issue(const MachineInstruction& access) {
    const unsigned ticket = ++issued_[access.counter];
    ForEachPlace(access, [&](Place place, bool is_written) {
      if (is_written) loads_[place] = {access.counter, ticket};
    });
    is_drained_ = false;
  }

  // Scalar loads return in any order, and they share a block with no other access.
  void WaitThrough(Counter counter, unsigned ticket) {
    if (counter == Counter::kScalarLoads) ticket = issued_[counter];
    const unsigned later = std::min(issued_[counter] - ticket, kLargestCount);
    const bool is_vector = counter == Counter::kVectorLoads;
    if (has_split_counters_) {
      const char* name = is_vector ? "loadcnt " : counter == Counter::kLds ? "dscnt " : "kmcnt ";
      block_.Add(absl::StrCat("s_wait_", name, later));
    } else {
      block_.Add(absl::StrCat("s_waitcnt ", is_vector ? "vmcnt(" : "lgkmcnt(", later, ")"));
    }
    std::erase_if(loads_, [&](const auto& each) {
      return each.second.counter == counter && each.second.ticket <= ticket;
    });
  }

  void Drain() {
    if (std::exchange(is_drained_, true)) return;
    block_.Add(has_split_counters_ ? "s_wait_loadcnt_dscnt 0\ns_wait_storecnt 0"
                                   : "s_waitcnt vmcnt(0) lgkmcnt(0)\ns_waitcnt_vscnt null, 0");
    loads_.clear();
  }

  const MachineCode& code_;
  bool has_split_counters_;
  Block& block_;
  std::map<Place, Load> loads_;
  std::map<Counter, unsigned> issued_;
  bool is_drained_ = false;  // Earlier blocks may have left stores.
};

}  // namespace

void InsertWaits(MachineCode& code, const Target& target) {
  for (Block& block : code.blocks) Waiter(code, target, block).Run();
}

}  // namespace wavejit::compiler
