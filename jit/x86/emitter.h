#pragma once

#include "jit/x86/homes.h"
#include "jit/x86/matrix.h"
#include "jit/x86/wave_state.h"
#include "llvm/ADT/DenseMap.h"

namespace wavejit::jit::x86 {

// Turns the nodes of a placed function into LLVM IR. Its caller emits the terminators.
class Emitter {
 public:
  // A pattern has no homes. A kernel's region has a GroupFrame.
  Emitter(Builder& builder, WaveState& state, const Homes* homes = nullptr,
          llvm::Value* group = nullptr)
      : builder_(builder), ir_(builder.ir), state_(state), homes_(homes), group_(group) {}

  void EmitNodes(const ir::Block& block);
  // Gives a successor's phis their values.
  void EmitEdge(const ir::Block& from, const ir::Block& to);
  Value Get(const ir::Node* node);

 private:
  struct Held {
    Value value;
    int64_t last_use;
  };

  // emitter.cpp
  void Emit(const ir::Node& node);
  void Keep(const ir::Node& node, Value value);
  void EmitRun(llvm::ArrayRef<ir::Node*> nodes, const ir::Run& run);
  // One trip of a run that may have no active lane.
  void EmitUnlessIdle(llvm::ArrayRef<ir::Node*> nodes, const ir::Run& run);
  llvm::Value* Row(llvm::Value* first_lane) {
    return position_ == nullptr ? first_lane : ir_.CreatePtrAdd(first_lane, position_);
  }
  llvm::Value* AddressOfHome(const ir::Node& node, unsigned half);
  Value LoadHome(const ir::Node& node);
  void StoreHome(const ir::Node& node, const Value& value);
  Value KnownLanes(const ir::Node& node);
  std::vector<Value> EmitBody(const ir::Block& body, llvm::ArrayRef<Value> parameters = {});
  std::vector<Value> GetAll(llvm::ArrayRef<ir::Node*> nodes);

  // emit_arithmetic.cpp
  Value Compute(const ir::Node& node);
  Value Rarely(const ir::Node& node);

  // emit_matrix.cpp
  std::vector<Value> Matmul(const ir::Node& node);
  llvm::Value* OverwritesOperand(const ir::Node& product, const ir::Node& write);

  // emit_effects.cpp. Each gives the node's value or its results.
  std::vector<Value> Perform(const ir::Node& node);
  llvm::Value* RegisterAddress(const ir::Node& node);
  void WriteVector(const ir::Node& node);
  void NoteAccess(const ir::Node& pc);
  std::vector<Value> Reach(const ir::Node& node);
  Value Reaches(const ir::Node& node);
  std::vector<Value> ReachRegularly(const ir::Node& node);
  void NoteMiss(const ir::Node& node);
  std::vector<Value> If(const ir::Node& node);
  void Repeat(const ir::Node& node);

  Builder& builder_;
  llvm::IRBuilder<>& ir_;
  WaveState& state_;
  const Homes* homes_;
  llvm::Value* group_;
  llvm::Value* stack_ = nullptr;
  llvm::Value* position_ = nullptr;  // In a run: the bytes of a row that earlier trips have done.
  llvm::DenseMap<const ir::Node*, Held> held_;
  llvm::DenseMap<const ir::Node*, std::vector<Value>> results_;
  llvm::ArrayRef<Value> parameters_;
  LoadParameter load_parameter_;           // In a matrix product's step, in place of those.
  const ir::Node* early_write_ = nullptr;  // One that a matrix product has made already.
  int64_t now_ = 0;                        // In nodes.
  bool in_body_ = false;
  bool in_cold_body_ = false;
  bool has_written_ = false;  // A vector register, or may have by an earlier round.
};

}  // namespace wavejit::jit::x86
