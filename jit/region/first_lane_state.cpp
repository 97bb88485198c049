#include "jit/region/first_lane_state.h"

namespace wavejit::jit {

FirstLaneState::FirstLaneState(Builder& builder, RegionState& region,
                               llvm::ArrayRef<RegionGraph::Node> nodes)
    : WaveState(builder, region.wave()),
      ir_(builder.ir),
      region_(region),
      entry_(ir_.GetInsertBlock()),
      exec_(builder.geometry.wave_size / 32) {
  for (const RegionGraph::Node& node : nodes) {
    for (const RegionGraph::Instruction& instruction : node.instructions) {
      const Effects& effects = instruction.effects;
      Declare(scalars_, effects.scalar_reads, effects.scalar_writes);
      Declare(vectors_, effects.vector_reads, effects.vector_writes);
    }
  }
}

void FirstLaneState::Declare(File& file, const Effects::Registers& reads,
                             const Effects::Registers& writes) {
  for (const unsigned number : llvm::concat<const uint16_t>(reads, writes)) {
    if (!file.contains(number)) file[number] = {NewVariable()};
  }
  for (const unsigned number : writes) file[number].changes = true;
}

llvm::Value* FirstLaneState::NewVariable() {
  return llvm::IRBuilder<>(entry_, entry_->begin()).CreateAlloca(ir_.getInt32Ty());
}

Value FirstLaneState::Read(llvm::Value* place) {
  return builder_.Uniform(pcode::kU32, ir_.CreateLoad(ir_.getInt32Ty(), place));
}

void FirstLaneState::Write(llvm::Value* place, const Value& value) {
  ir_.CreateStore(builder_.Scalar(value), place);
}

void FirstLaneState::LoadAll() {
  for (const auto& [number, each] : scalars_) {
    Write(each.variable, Read(ScalarAddress(Value::U32(number), 0)));
  }
  for (const auto& [number, each] : vectors_) {
    Write(each.variable, Read(VectorAddress(Value::U32(number), 0)));
  }
}

void FirstLaneState::StoreLive(const Live& live) {
  for (const auto& [number, each] : scalars_) {
    if (each.changes && live.scalars[number]) {
      Write(ScalarAddress(Value::U32(number), 0), Read(each.variable));
    }
  }
  for (const auto& [number, each] : vectors_) {
    if (each.changes && (live.active[number] || live.inactive[number])) {
      Write(VectorAddress(Value::U32(number), 0), Read(each.variable));
    }
  }
}

void FirstLaneState::SetActive(bool active) {
  WriteMask(kExecRegister, Value::Known(builder_.MaskType(), active ? 1 : 0));
}

Value FirstLaneState::ReadScalar(const Value& number, unsigned dword) {
  const unsigned index = number.bits + dword;
  return index - kExecRegister < exec_.size() ? exec_[index - kExecRegister]
                                              : Read(scalars_.at(index).variable);
}

void FirstLaneState::WriteScalar(const Value& number, unsigned dword, const Value& value) {
  const unsigned index = number.bits + dword;
  if (index - kExecRegister < exec_.size()) exec_[index - kExecRegister] = value;
  Write(scalars_.at(index).variable, value);
}

Value FirstLaneState::ReadVector(const Value& number, unsigned dword) {
  return Read(vectors_.at(number.bits + dword).variable);
}

void FirstLaneState::WriteVector(const Value& number, llvm::ArrayRef<Value> dwords,
                                 const Value& lanes) {
  for (const auto& [i, dword] : llvm::enumerate(dwords)) {
    Write(vectors_.at(number.bits + i).variable,
          builder_.Select(LaneBit(lanes), dword, ReadVector(number, i)));
  }
}

}  // namespace wavejit::jit
