#pragma once

#include <map>
#include <optional>

#include "jit/lower/lowering.h"
#include "jit/lower/read_ahead.h"
#include "jit/region/graph.h"

namespace wavejit::jit {

// Keeps registers as SSA values between the places where paths join, and at those in memory. Host
// code generation then stays linear, and a wave can enter or leave at any join.
class RegionState : public WaveState {
 public:
  // What is needed of an instruction's results.
  struct Demand {
    Live live;  // Just after its writes, before any change of EXEC.
    // Those that leave the node as this instruction writes them.
    std::bitset<kScalarRegisters> stored_scalars;
    Live::Vectors stored_vectors;
  };

  struct Scalar {
    Value value;
    bool in_memory = false;
  };
  struct Vector {
    std::optional<Value> value;  // Without one, it is in memory.
    bool in_memory = true;
    bool only_active = false;  // The inactive lanes are those of `others`, or else in memory.
    std::optional<Value> others;
    unsigned last_use = 0;
    uint32_t origin = 0;
  };
  // What one path knows, which a node with one predecessor inherits.
  struct Knowledge {
    std::map<unsigned, Scalar> scalars;
    std::map<unsigned, Vector> vectors;
    // The bools from which a mask was made. They hold for the active lanes.
    llvm::DenseMap<llvm::Value*, Value> ballots;
    AddressShapes shapes;
  };

  // Whole values, by their registers' numbers.
  struct Registers {
    std::map<unsigned, Value> scalars;
    std::map<unsigned, Value> vectors;
  };

  // Starts the function, whose slot is a RegionSlot.
  RegionState(Builder& builder, llvm::Function& function);

  const Value& base() const { return base_; }
  // For a function in which some instruction reads ahead, before its first node.
  void PrepareReadAhead(bool wanted);
  void BeginNode(Knowledge known) { known_ = std::move(known); }
  // Memory has none of these.
  void BeginNode(const Registers& registers);
  Knowledge EndNode();
  void ForgetReadAhead();
  // Drops what has been read ahead, if the instruction may outdate it.
  void NoteChangesOf(const Effects& effects);
  void BeginInstruction(const Effects& effects, const Demand& demand);
  void EndInstruction();
  // Readies memory for an instruction that works there, and forgets what it may write.
  void HandOver(const Effects& effects);

  // Stores the live registers for a path that leaves, and keeps what it knows for the others.
  void StoreLive(const Live& live);
  // The same, without storing them. It leaves out those that the workgroup shares.
  Registers ReadLive(const Live& live);
  void NoteApproximations(const RegionGraph::Node& node);
  RegionGraph::Edge EdgeOf(const RegionGraph::Node& node, const Exit& exit) const;

  Value Locate(const Value& pc) override { return builder_.Apply(Op::kAdd, base_, pc); }
  Value ReadScalar(const Value& number, unsigned dword) override;
  void WriteScalar(const Value& number, unsigned dword, const Value& value) override;
  Value ReadVector(const Value& number, unsigned dword) override;
  void WriteVector(const Value& number, llvm::ArrayRef<Value> dwords, const Value& lanes) override;
  Value Ballot(const Value& condition, const Value& lanes) override;
  Value LaneBit(const Value& mask) override;
  Value SiteNumber(const Value& /*pc*/) override { return Value::U32(effects_->site.value_or(0)); }
  AddressShapes* shapes() override { return &known_.shapes; }
  ReadAheadBuffers* read_ahead() override {
    return effects_->reads_ahead && read_ahead_ ? &*read_ahead_ : nullptr;
  }

 private:
  Value FromMemory(unsigned number);
  // Gives the register its inactive lanes.
  void Complete(unsigned number, Vector& vector);
  void Store(unsigned number, Vector& vector);
  std::optional<Value> RecallBools(llvm::Value* mask, unsigned depth);

  Value base_;
  Knowledge known_;
  std::optional<ReadAheadBuffers> read_ahead_;
  const Effects* effects_ = nullptr;
  const Demand* demand_ = nullptr;
  Value exec_;  // At the start of the instruction.
  unsigned now_ = 0;
  uint32_t origins_ = 0;
};

// One for each instruction.
std::vector<RegionState::Demand> DemandsOf(llvm::ArrayRef<RegionGraph::Instruction> instructions,
                                           const Live& live_out);

}  // namespace wavejit::jit
