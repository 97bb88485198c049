#include "jit/region/region_state.h"

#include "jit/region/region_plan.h"
#include "lib/machine/group_registers.h"
#include "lib/machine/memory_port.h"

namespace wavejit::jit {
namespace {

// A value that is in memory and has not been used for this many instructions is loaded again. The
// host has few registers, and LLVM would spill a second copy.
unsigned Patience(const Geometry& geometry) {
  return geometry.chunk_lanes * geometry.chunk_lanes * 2 / geometry.wave_size;
}

}  // namespace

std::vector<RegionState::Demand> DemandsOf(llvm::ArrayRef<RegionGraph::Instruction> instructions,
                                           const Live& live_out) {
  std::vector<RegionState::Demand> demands(instructions.size());
  RegionState::Demand demand = {live_out, live_out.scalars, live_out.active | live_out.inactive};
  for (size_t i = demands.size(); i-- > 0;) {
    const Effects& effects = instructions[i].effects;
    demand.live.UndoExecChange(effects.exec);
    demands[i] = demand;
    demand.live.UndoAccesses(effects);
    for (const unsigned number : effects.scalar_writes) demand.stored_scalars.reset(number);
    for (const unsigned number : effects.vector_writes) demand.stored_vectors.reset(number);
  }
  return demands;
}

RegionState::RegionState(Builder& builder, llvm::Function& function)
    : WaveState(builder, function.getArg(0)) {
  llvm::IRBuilder<>& ir = builder.ir;
  ir.SetInsertPoint(llvm::BasicBlock::Create(function.getContext(), "entry", &function));
  llvm::Value* base = builder.At(function.getArg(1), offsetof(RegionSlot, base));
  base_ = builder.Uniform(pcode::kU64, LoadFixed(ir.getInt64Ty(), base));
}

void RegionState::NoteApproximations(const RegionGraph::Node& node) {
  llvm::IRBuilder<>& ir = builder_.ir;
  llvm::SmallVector<uint8_t> noted;
  for (const RegionGraph::Instruction& instruction : node.instructions) {
    for (const uint8_t place : instruction.approximations) {
      if (llvm::is_contained(noted, place)) continue;
      noted.push_back(place);
      llvm::Value* port = LoadFixed(ir.getPtrTy(), Member(offsetof(Wave, port)));
      ir.CreateStore(ir.getInt8(1), builder_.At(port, MemoryPort::kApproximationsOffset + place));
    }
  }
}

RegionGraph::Edge RegionState::EdgeOf(const RegionGraph::Node& node, const Exit& exit) const {
  // Known registers may have removed some of the exits that the graph has.
  for (const auto& [possible, edge] :
       llvm::zip(node.instructions.back().effects.exits, node.exits)) {
    if (possible.why == exit.why && possible.pc == OffsetFrom(base_, exit.pc)) return edge;
  }
  return std::nullopt;
}

void RegionState::StoreLive(const Live& live) {
  for (auto [number, vector] : known_.vectors) {
    if (vector.in_memory || (!live.active[number] && !live.inactive[number])) continue;
    Complete(number, vector);
    Store(number, vector);
  }
  for (const auto& [number, scalar] : known_.scalars) {
    if (scalar.in_memory || !live.scalars[number]) continue;
    WaveState::WriteScalar(Value::U32(number), 0, scalar.value);
  }
}

RegionState::Registers RegionState::ReadLive(const Live& live) {
  Registers registers;
  for (unsigned number = 0; number < kFirstGroupRegister; ++number) {
    if (live.scalars[number]) registers.scalars[number] = ReadScalar(Value::U32(number), 0);
  }
  for (unsigned number = 0; number < builder_.geometry.vector_registers; ++number) {
    if (!live.active[number] && !live.inactive[number]) continue;
    Vector vector = known_.vectors[number];
    if (live.inactive[number]) Complete(number, vector);
    registers.vectors[number] = vector.value ? *vector.value : FromMemory(number);
  }
  return registers;
}

void RegionState::BeginNode(const Registers& registers) {
  known_ = Knowledge();
  for (const auto& [number, value] : registers.scalars) known_.scalars[number] = {value};
  for (const auto& [number, value] : registers.vectors) {
    known_.vectors[number] = {value, /*in_memory=*/false};
  }
}

RegionState::Knowledge RegionState::EndNode() {
  // What was not stored is dead.
  std::erase_if(known_.vectors, [](const auto& entry) { return !entry.second.in_memory; });
  std::erase_if(known_.scalars, [](const auto& entry) { return !entry.second.in_memory; });
  return std::move(known_);
}

void RegionState::PrepareReadAhead(bool wanted) {
  read_ahead_.reset();
  if (wanted) read_ahead_.emplace(builder_);
}

void RegionState::ForgetReadAhead() {
  if (read_ahead_) read_ahead_->Forget();
}

void RegionState::NoteChangesOf(const Effects& effects) {
  if (effects.changes_global) ForgetReadAhead();
}

void RegionState::BeginInstruction(const Effects& effects, const Demand& demand) {
  effects_ = &effects;
  demand_ = &demand;
  NoteChangesOf(effects);
  now_ += (effects.vector_writes.size() + 1) / 2;
  exec_ = effects.has_all_lanes ? builder_.AllLanes() : ReadMask(kExecRegister);
  // As halves of one value, they join to that same value each time.
  const std::vector<Value> halves = builder_.Dwords(exec_);
  for (unsigned i = 0; i < halves.size(); ++i) {
    known_.scalars.try_emplace(kExecRegister + i, Scalar{{}, true}).first->second.value = halves[i];
  }
}

void RegionState::EndInstruction() {
  if (effects_->exec == Effects::kKeeps) return;
  for (auto& [number, vector] : known_.vectors) {
    if (demand_->live.inactive[number]) Complete(number, vector);
    vector.only_active = false;
  }
  if (effects_->exec != Effects::kNarrows) known_.ballots.clear();
}

void RegionState::HandOver(const Effects& effects) {
  const auto has = [&](const Effects::Registers& registers, unsigned number) {
    return effects.indexed || llvm::is_contained(registers, number);
  };
  for (auto& [number, vector] : known_.vectors) {
    // The call keeps no vector in a host register, so all may as well go home.
    if (vector.in_memory) continue;
    const bool used = has(effects.vector_reads, number) || has(effects.vector_writes, number);
    if (used || demand_->live.inactive[number]) Complete(number, vector);
    if (used || demand_->live.inactive[number] || demand_->live.active[number])
      Store(number, vector);
  }
  known_.vectors.clear();
  for (auto& [number, scalar] : known_.scalars) {
    if (scalar.in_memory || !has(effects.scalar_reads, number)) continue;
    WaveState::WriteScalar(Value::U32(number), 0, scalar.value);
    scalar.in_memory = true;
  }
  std::erase_if(known_.scalars,
                [&](const auto& entry) { return has(effects.scalar_writes, entry.first); });
}

Value RegionState::ReadScalar(const Value& number, unsigned dword) {
  const auto found = known_.scalars.find(number.bits + dword);
  return found != known_.scalars.end() ? found->second.value : WaveState::ReadScalar(number, dword);
}

void RegionState::WriteScalar(const Value& number, unsigned dword, const Value& value) {
  const bool stored = demand_->stored_scalars[number.bits + dword];
  known_.scalars[number.bits + dword] = {value, stored};
  if (stored) WaveState::WriteScalar(number, dword, value);
}

Value RegionState::FromMemory(unsigned number) {
  return WaveState::ReadVector(Value::U32(number), 0);
}

void RegionState::Complete(unsigned number, Vector& vector) {
  if (!vector.only_active) return;
  const Value others = vector.others ? *vector.others
                                     : builder_.LoadRow(VectorAddress(Value::U32(number), 0),
                                                        !builder_.HasMaskRegisters());
  vector = {
      builder_.Select(builder_.LaneBit(exec_), *vector.value, others), false, false, {}, now_};
}

void RegionState::Store(unsigned number, Vector& vector) {
  builder_.StoreRow(*vector.value, VectorAddress(Value::U32(number), 0));
  vector.in_memory = true;
  vector.only_active = false;
}

Value RegionState::ReadVector(const Value& number, unsigned dword) {
  const unsigned index = number.bits + dword;
  Vector& vector = known_.vectors[index];
  if (effects_->crosses_lanes) Complete(index, vector);
  if (vector.in_memory && vector.value && vector.value->kind == Value::kVarying &&
      now_ - vector.last_use > Patience(builder_.geometry)) {
    vector.value.reset();
  }
  vector.last_use = now_;
  if (vector.origin == 0) vector.origin = ++origins_;
  Value value = vector.value ? *vector.value : FromMemory(index);
  if (value.kind == Value::kVarying) value.bits = vector.origin;
  return value;
}

void RegionState::WriteVector(const Value& number, llvm::ArrayRef<Value> dwords,
                              const Value& lanes) {
  for (unsigned i = 0; i < dwords.size(); ++i) {
    const unsigned index = number.bits + i;
    Vector& vector = known_.vectors[index];
    Vector written = {dwords[i], false, false, {}, now_};
    if (lanes == exec_ && !lanes.IsAllOnes()) {
      written.only_active = demand_->live.inactive[index];
      if (!vector.in_memory) written.others = vector.only_active ? vector.others : vector.value;
    } else if (!lanes.IsAllOnes()) {
      Complete(index, vector);
      const Value old =
          vector.value ? *vector.value
                       : builder_.LoadRow(VectorAddress(number, i), !builder_.HasMaskRegisters());
      written.value = builder_.Select(builder_.LaneBit(lanes), dwords[i], old);
    }
    vector = std::move(written);
    if (!demand_->stored_vectors[index]) continue;
    Complete(index, vector);
    Store(index, vector);
  }
}

Value RegionState::Ballot(const Value& condition, const Value& lanes) {
  Value mask = WaveState::Ballot(condition, lanes);
  if (mask.kind == Value::kUniform && lanes == exec_) {
    known_.ballots[mask.parts[0]] = condition;
  }
  return mask;
}

std::optional<Value> RegionState::RecallBools(llvm::Value* mask, unsigned depth) {
  if (const auto found = known_.ballots.find(mask); found != known_.ballots.end())
    return found->second;
  if (exec_.kind == Value::kUniform && mask == exec_.parts[0]) return Value::Bool(true);
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(mask)) {
    return builder_.LaneBit(Value::Known(builder_.MaskType(), known->getZExtValue()));
  }
  const auto* logic = llvm::dyn_cast<llvm::BinaryOperator>(mask);
  if (logic == nullptr || !logic->isBitwiseLogicOp() || depth == 0) return std::nullopt;
  const std::optional<Value> left = RecallBools(logic->getOperand(0), depth - 1);
  const std::optional<Value> right = left ? RecallBools(logic->getOperand(1), depth - 1) : left;
  if (!right) return std::nullopt;
  return builder_.Apply(BitwiseOp(*logic), *left, *right);
}

Value RegionState::LaneBit(const Value& mask) {
  if (mask.kind == Value::kUniform && !effects_->crosses_lanes) {
    if (std::optional<Value> bools = RecallBools(mask.parts[0], 4)) return *bools;
  }
  return WaveState::LaneBit(mask);
}

}  // namespace wavejit::jit
