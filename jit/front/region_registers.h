#pragma once

#include "jit/front/flow_graph.h"
#include "jit/front/kernel_start.h"
#include "jit/front/register_state.h"

namespace wavejit::jit {

// Keeps a region's registers as SSA values. One is in the Wave only if the wave brought it there,
// or a called pattern needs it.
class RegionRegisters : public RegisterState {
 public:
  struct Register {
    bool operator==(const Register&) const = default;

    Node* value = nullptr;  // Null if only memory has it.
    bool in_memory = true;
    // After a write of some lanes, what those got.
    Node* written = nullptr;
    Node* written_lanes = nullptr;
  };

  // What one path knows.
  struct Path {
    std::vector<Register> registers;          // The scalars, then the vectors.
    std::pair<Node*, Node*> known_exec = {};  // On this path, the first mask is the second.
  };

  // Where a path ends, before a jump.
  struct Incoming {
    ir::Block* block;
    Path path;
  };

  // A register that a loop's head must be given. Without a phi, each trip finds it in memory.
  struct Carried {
    unsigned place;
    Node* phi;
  };

  // All are in memory.
  RegionRegisters(ir::Builder& builder, const FlowGraph& graph);
  void Start(const FirstValues& values);

  // Goes on from the paths that lead to the node, in the builder's block.
  std::vector<Carried> Join(llvm::MutableArrayRef<Incoming> paths, const FlowGraph::Node& node);
  // Ends a path that goes back to a loop's head.
  void Carry(llvm::ArrayRef<Carried> carried);
  // Notes which way a branch went.
  void Assume(Node* condition);
  void StoreAll();

  // `after` is what is live just after its writes, before any change of EXEC.
  void BeginInstruction(const RegionInstruction& instruction, const Live& after);
  // Has the instruction's pattern do its work, or only where `rare` holds.
  void CallPattern(unsigned index, Node* rare = nullptr);
  void EndInstruction();

  Node* ReadScalar(Node* number, unsigned dword) override;
  void WriteScalar(Node* number, unsigned dword, Node* value) override;
  Node* ReadVector(Node* number, unsigned dword) override;
  void WriteVector(Node* number, llvm::ArrayRef<Node*> dwords, Node* lanes) override;
  Node* Exec() override { return exec_; }
  Node* LaneBit(Node* mask) override;
  Node* SiteNumber(const Placement& /*placement*/) override { return ir.U32(site_); }

  Path path;

 private:
  bool Exists(unsigned place) const;
  Node* Load(unsigned place);
  Node* ValueOf(unsigned place, Register& held);
  void Store(unsigned place, Register& held);
  Register Merge(llvm::MutableArrayRef<Incoming> paths, unsigned place, bool changes,
                 bool is_called);
  // The places that the instruction's pattern reads in memory, and that it writes there.
  std::vector<unsigned> Inputs() const;
  std::vector<unsigned> Outputs() const;
  Node* RecallBools(Node* mask, unsigned depth);

  const DeclaredRegisters declared_;
  const RegionInstruction* instruction_ = nullptr;
  const Live* after_ = nullptr;
  std::vector<std::pair<unsigned, Register>> inputs_;  // As they were, if it reaches memory.
  Node* exec_ = nullptr;
  uint32_t site_;
};

}  // namespace wavejit::jit
