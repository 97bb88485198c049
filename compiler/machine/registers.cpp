#include "compiler/machine/registers.h"

#include <bitset>

#include "llvm/ADT/SparseBitVector.h"

namespace wavejit::compiler {
namespace {

constexpr unsigned kScalarRegisters = 106;
constexpr unsigned kVectorRegisters = 256;
constexpr int kWidestOperand = 4;

using LiveSet = llvm::SparseBitVector<>;

void ForEachRegister(const MachineInstruction& instruction, bool is_written,
                     llvm::function_ref<void(Register)> visit) {
  for (const Operand& operand : instruction.operands) {
    if (operand.is_written == is_written) llvm::for_each(operand.registers, visit);
  }
}

// Colors an interference graph. Registers that must be consecutive, or that a copy joins, form a
// group in which each has a fixed place.
class Allocator {
 public:
  Allocator(MachineCode& code, Bank bank)
      : code_(code),
        bank_(bank),
        limit_(bank == Bank::kScalar ? kScalarRegisters : kVectorRegisters),
        nodes_(code.registers.size()) {
    for (auto [each, info] : llvm::enumerate(code.registers)) {
      nodes_[each].group = info.first;
      nodes_[each].place = static_cast<int>(each - info.first);
      nodes_[info.first].members.push_back(each);
    }
  }

  unsigned Run() {
    FindInterference();
    // A pair of scalar registers starts at an even number, which joining could spoil.
    for (const Block& block : code_.blocks) {
      for (const MachineInstruction& each : block.instructions) {
        if (bank_ == Bank::kVector && IsOwnCopy(each))
          Join(each.operands[0].registers[0], each.operands[1].registers[0]);
      }
    }
    unsigned used = 0;
    for (const Register each : llvm::seq<Register>(nodes_.size())) {
      if (!IsOwn(each)) continue;
      if (!code_.registers[each].number) Color(nodes_[nodes_[each].group].members);
      used = std::max(used, *code_.registers[each].number + 1);
    }
    for (Block& block : code_.blocks) {
      std::erase_if(block.instructions, [&](const MachineInstruction& each) {
        const auto number = [&](size_t i) {
          return code_.registers[each.operands[i].registers[0]].number;
        };
        return IsOwnCopy(each) && number(0) == number(1);
      });
    }
    return used;
  }

 private:
  struct Node {
    Register group;
    int place;
    std::vector<Register> members;  // If it names a group.
    std::vector<Register> neighbors;
  };

  bool IsOwn(Register each) const { return code_.registers[each].bank == bank_; }
  bool IsOwnCopy(const MachineInstruction& each) const {
    return each.is_copy && IsOwn(each.operands[0].registers[0]);
  }

  LiveSet LiveAfter(size_t index, const std::vector<LiveSet>& live_before) const {
    const Block& block = code_.blocks[index];
    LiveSet live;
    if (bank_ == Bank::kVector) {
      for (const size_t next : block.lanes_next) live |= live_before[next];
    } else {
      if (index + 1 < live_before.size()) live = live_before[index + 1];
      if (block.loop_start) live |= live_before[*block.loop_start];
    }
    return live;
  }

  void StepBack(const MachineInstruction& instruction, LiveSet& live) const {
    ForEachRegister(instruction, true, [&](Register each) { live.reset(each); });
    ForEachRegister(instruction, false, [&](Register each) {
      if (IsOwn(each)) live.set(each);
    });
  }

  void Interfere(const MachineInstruction& instruction, LiveSet live) {
    const auto add = [&](Register each) {
      if (IsOwn(each)) live.set(each);
    };
    ForEachRegister(instruction, true, add);
    if (instruction.writes_early) ForEachRegister(instruction, false, add);
    if (IsOwnCopy(instruction)) live.reset(instruction.operands[1].registers[0]);
    // Refusing here also bounds the graph's size.
    if (live.count() > limit_) throw OutOfRegisters(bank_, limit_);
    ForEachRegister(instruction, true, [&](Register written) {
      if (!IsOwn(written)) return;
      for (const Register other : live) {
        if (other == written) continue;
        nodes_[written].neighbors.push_back(other);
        nodes_[other].neighbors.push_back(written);
      }
    });
  }

  void FindInterference() {
    std::vector<LiveSet> live_before(code_.blocks.size());
    for (bool grew = true; std::exchange(grew, false);) {
      for (size_t i = code_.blocks.size(); i-- > 0;) {
        LiveSet live = LiveAfter(i, live_before);
        for (const MachineInstruction& each : llvm::reverse(code_.blocks[i].instructions))
          StepBack(each, live);
        grew |= live_before[i] |= live;
      }
    }
    for (auto [i, block] : llvm::enumerate(code_.blocks)) {
      LiveSet live = LiveAfter(i, live_before);
      for (const MachineInstruction& each : llvm::reverse(block.instructions)) {
        Interfere(each, live);
        StepBack(each, live);
      }
    }
  }

  // Gives the two one place, unless that would put two that interfere in one place.
  void Join(Register a, Register b) {
    if (nodes_[nodes_[a].group].members.size() < nodes_[nodes_[b].group].members.size())
      std::swap(a, b);
    const Register kept = nodes_[a].group;
    const Register moved = nodes_[b].group;
    if (kept == moved || code_.registers[kept].number || code_.registers[moved].number) return;
    const int shift = nodes_[a].place - nodes_[b].place;
    for (const Register member : nodes_[moved].members) {
      const int place = nodes_[member].place + shift;
      const auto clashes = [&](Register other) {
        return nodes_[other].group == kept && nodes_[other].place == place;
      };
      if (std::abs(place) >= kWidestOperand || llvm::any_of(nodes_[member].neighbors, clashes))
        return;
    }
    for (const Register member : std::exchange(nodes_[moved].members, {})) {
      nodes_[member].group = kept;
      nodes_[member].place += shift;
      nodes_[kept].members.push_back(member);
    }
  }

  void Color(const std::vector<Register>& members) {
    const auto [lowest, highest] = std::ranges::minmax(
        members | std::views::transform([&](Register each) { return nodes_[each].place; }));
    std::bitset<kVectorRegisters> taken;  // Where the group cannot start.
    for (const Register member : members) {
      const auto place = static_cast<unsigned>(nodes_[member].place - lowest);
      for (const Register other : nodes_[member].neighbors) {
        const std::optional<unsigned> number = code_.registers[other].number;
        if (number && *number >= place) taken.set(*number - place);
      }
    }
    const unsigned width = highest - lowest + 1;
    unsigned start = 0;
    while (start + width <= limit_ && taken[start]) start += bank_ == Bank::kScalar ? width : 1;
    if (start + width > limit_) throw OutOfRegisters(bank_, limit_);
    for (const Register member : members)
      code_.registers[member].number = start + nodes_[member].place - lowest;
  }

  MachineCode& code_;
  Bank bank_;
  unsigned limit_;
  std::vector<Node> nodes_;
};

}  // namespace

void RemoveDeadCode(MachineCode& code) {
  std::vector<std::vector<MachineInstruction*>> writers(code.registers.size());
  std::vector<MachineInstruction*> pending;
  for (Block& block : code.blocks) {
    for (MachineInstruction& instruction : block.instructions) {
      ForEachRegister(instruction, true,
                      [&](Register each) { writers[each].push_back(&instruction); });
      if (instruction.has_effect) pending.push_back(&instruction);
    }
  }
  llvm::DenseSet<const MachineInstruction*> needed;
  while (!pending.empty()) {
    const MachineInstruction* instruction = pending.back();
    pending.pop_back();
    if (!needed.insert(instruction).second) continue;
    ForEachRegister(*instruction, false, [&](Register each) {
      llvm::append_range(pending, std::exchange(writers[each], {}));
    });
  }
  for (Block& block : code.blocks) {
    std::erase_if(block.instructions,
                  [&](const MachineInstruction& each) { return !needed.contains(&each); });
  }
}

unsigned AllocateRegisters(MachineCode& code, Bank bank) { return Allocator(code, bank).Run(); }

}  // namespace wavejit::compiler
