#include "jit/front/region_registers.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace wavejit::jit {
namespace {

constexpr unsigned kFirstVector = kScalarRegisters;

// The scheduler and other waves use these, so they are never kept as values.
bool IsShared(unsigned place) {
  return place == kBarrierArrivalsRegister || (place >= kRequestRegister && place < kFirstVector);
}

}  // namespace

RegionRegisters::RegionRegisters(ir::Builder& builder, const FlowGraph& graph)
    : RegisterState(builder, graph.file), declared_(graph.registers), site_(graph.nodes.size()) {
  const unsigned vectors =
      declared_.accumulators != 0 ? kFirstAgpr + declared_.accumulators : declared_.vectors;
  path.registers.resize(kFirstVector + std::max(vectors, 1U));
}

bool RegionRegisters::Exists(unsigned place) const {
  return place < kFirstVector ? !IsShared(place) : declared_.HasVector(place - kFirstVector);
}

void RegionRegisters::Start(const FirstValues& values) {
  for (const auto& [place, held] : llvm::enumerate(path.registers)) {
    if (Exists(place)) held = {place < kFirstVector ? values.scalars[place] : ir.U32(0), false};
  }
  path.registers[kFirstVector] = {values.ids, false, values.ids_of_items, ReadMask(kExecRegister)};
}

ir::Node* RegionRegisters::Load(unsigned place) {
  if (place < kFirstVector) return RegisterState::ReadScalar(ir.U32(place), 0);
  return RegisterState::ReadVector(ir.U32(place - kFirstVector), 0);
}

ir::Node* RegionRegisters::ValueOf(unsigned place, Register& held) {
  if (IsShared(place)) return Load(place);
  if (held.value == nullptr) held.value = Load(place);
  return held.value;
}

void RegionRegisters::Store(unsigned place, Register& held) {
  if (std::exchange(held.in_memory, true)) return;
  if (place < kFirstVector) {
    RegisterState::WriteScalar(ir.U32(place), 0, held.value);
  } else {
    RegisterState::WriteVector(ir.U32(place - kFirstVector), held.value, ir.AllLanes());
  }
}

void RegionRegisters::StoreAll() {
  for (const auto& [place, held] : llvm::enumerate(path.registers)) Store(place, held);
}

RegionRegisters::Register RegionRegisters::Merge(llvm::MutableArrayRef<Incoming> paths,
                                                 unsigned place, bool changes, bool is_called) {
  const auto in_each = [&](auto step) {
    for (Incoming& each : paths) {
      const llvm::SaveAndRestore on_edge(ir.block, each.block);
      step(each.path.registers[place]);
    }
  };
  if (is_called) in_each([&](Register& held) { Store(place, held); });
  Register merged = paths.front().path.registers[place];
  bool differs = changes;
  bool lacks_value = false;
  in_each([&](const Register& held) {
    differs |= held.value != merged.value;
    lacks_value |= held.value == nullptr;
    merged.in_memory &= held.in_memory;
    if (held.written != merged.written || held.written_lanes != merged.written_lanes)
      merged.written = nullptr;
  });
  if (!differs) return merged;
  if (is_called || (!changes && merged.in_memory && lacks_value)) return {};
  Node phi = {.op = ir::Op::kPhi,
              .type = ir::kU32,
              .immediate = place,
              .varies = changes && place >= kFirstVector};
  phi.ones = changes ? UINT64_MAX : 0;
  in_each([&](Register& held) {
    const Node* value = phi.operands.emplace_back(ValueOf(place, held));
    phi.varies |= value->varies;
    phi.ones |= value->ones;
  });
  return {ir.Make(std::move(phi)), !changes && merged.in_memory};
}

std::vector<RegionRegisters::Carried> RegionRegisters::Join(llvm::MutableArrayRef<Incoming> paths,
                                                            const FlowGraph::Node& node) {
  traces.Clear();
  if (paths.size() == 1 && !node.starts_loop) {
    path = std::move(paths.front().path);
    return {};
  }
  path = {std::vector<Register>(paths.front().path.registers.size()),
          paths.front().path.known_exec};
  if (llvm::any_of(paths,
                   [&](const Incoming& each) { return each.path.known_exec != path.known_exec; }))
    path.known_exec = {};
  const Live& live = node.live_in;
  std::vector<Carried> carried;
  Node* dead = ir.U32(0);
  for (const auto& [place, held] : llvm::enumerate(path.registers)) {
    if (!Exists(place)) continue;
    const bool is_scalar = place < kFirstVector;
    const unsigned number = is_scalar ? place : place - kFirstVector;
    if (!(is_scalar ? live.scalars[number] : live.HasVector(number))) {
      held = {dead, false};
      continue;
    }
    const bool changes = is_scalar ? node.scalars_in_loop[number] : node.vectors_in_loop[number];
    held = Merge(paths, place, changes, !is_scalar && live.called[number]);
    const bool has_phi = held.value != nullptr && held.value->block == ir.block;
    if (changes || has_phi) carried.emplace_back(place, held.value);
  }
  return carried;
}

void RegionRegisters::Carry(llvm::ArrayRef<Carried> carried) {
  for (const auto [place, phi] : carried) {
    if (phi == nullptr) {
      Store(place, path.registers[place]);
    } else {
      phi->operands.push_back(ValueOf(place, path.registers[place]));
    }
  }
}

// A comparison of uniform values leaves EXEC full or empty, and the branch after it says which.
void RegionRegisters::Assume(Node* condition) {
  Node* exec = ReadMask(kExecRegister);
  if (exec->op != ir::Op::kSelect || (condition != (*exec)[0] && ir.Not(condition) != (*exec)[0]))
    return;
  Node* mask = (*exec)[condition == (*exec)[0] ? 1 : 2];
  if (!mask->Is(0)) path.known_exec = {exec, mask};
}

std::vector<unsigned> RegionRegisters::Inputs() const {
  const Effects& effects = *instruction_->effects;
  std::vector<unsigned> places(effects.scalar_reads.begin(), effects.scalar_reads.end());
  for (const unsigned number : effects.vector_reads) places.push_back(kFirstVector + number);
  for (const unsigned number : effects.vector_writes) {
    const bool is_whole = llvm::is_contained(effects.overwritten, number) &&
                          (!after_->inactive[number] || exec_->IsAllOnes());
    if (!is_whole) places.push_back(kFirstVector + number);
  }
  if (effects.indexes_scalars) llvm::append_range(places, llvm::seq(kFirstVector));
  if (effects.indexes_vectors)
    llvm::append_range(places, llvm::seq<unsigned>(kFirstVector, path.registers.size()));
  return places;
}

std::vector<unsigned> RegionRegisters::Outputs() const {
  const Effects& effects = *instruction_->effects;
  std::vector<unsigned> places(effects.scalar_writes.begin(), effects.scalar_writes.end());
  for (const unsigned number : effects.vector_writes) places.push_back(kFirstVector + number);
  if (effects.indexes_scalars) llvm::append_range(places, llvm::seq(kFirstVector));
  if (effects.indexes_vectors)
    llvm::append_range(places, llvm::seq<unsigned>(kFirstVector, path.registers.size()));
  return places;
}

void RegionRegisters::BeginInstruction(const RegionInstruction& instruction, const Live& after) {
  instruction_ = &instruction;
  after_ = &after;
  for (unsigned i = 0; instruction.has_all_lanes && i < file.wave_size / 32; ++i) {
    path.registers[kExecRegister + i].value = ir.U32(UINT32_MAX);
  }
  exec_ = ReadMask(kExecRegister);
  if (exec_ == path.known_exec.first) exec_ = path.known_exec.second;
  if (instruction.is_called) return;

  // A first read inside one of the instruction's branches would not be seen outside it.
  const Effects& effects = *instruction.effects;
  for (const unsigned number : effects.scalar_reads) ValueOf(number, path.registers[number]);
  for (const unsigned number : effects.vector_reads)
    ValueOf(kFirstVector + number, path.registers[kFirstVector + number]);
  if (!effects.reaches_memory) return;
  ++site_;
  inputs_.clear();
  for (const unsigned place : Inputs()) inputs_.emplace_back(place, path.registers[place]);
}

void RegionRegisters::CallPattern(unsigned index, Node* rare) {
  const auto call = [&] {
    ir.Append(ir::Op::kCall, ir::kVoid, {ir.U32(instruction_->placement.count)}, index);
  };
  const std::vector<unsigned> outputs = Outputs();
  if (rare == nullptr) {
    for (const unsigned place : Inputs()) Store(place, path.registers[place]);
    call();
    for (const unsigned place : outputs) path.registers[place] = {};
    return;
  }
  ir::Block* called = ir.Body(
      [&] {
        for (auto& [place, held] : inputs_) Store(place, held);
        call();
        return llvm::map_to_vector(outputs, [&](unsigned place) { return Load(place); });
      },
      /*is_cold=*/true);
  ir::Block* usual = ir.Body([&] {
    return llvm::map_to_vector(outputs,
                               [&](unsigned place) { return path.registers[place].value; });
  });
  Node* choice = ir.Append(ir::Op::kIf, ir::kVoid, {rare}, 0, {called, usual});
  for (const auto& [i, place] : llvm::enumerate(outputs))
    path.registers[place] = {ir.Result(choice, i), false};
}

void RegionRegisters::EndInstruction() {
  for (const unsigned number : instruction_->effects->vector_writes) {
    if (after_->called[number]) Store(kFirstVector + number, path.registers[kFirstVector + number]);
  }
}

ir::Node* RegionRegisters::ReadScalar(Node* number, unsigned dword) {
  return ValueOf(number->immediate + dword, path.registers[number->immediate + dword]);
}

void RegionRegisters::WriteScalar(Node* number, unsigned dword, Node* value) {
  if (IsShared(number->immediate + dword)) {
    RegisterState::WriteScalar(number, dword, value);
  } else {
    path.registers[number->immediate + dword] = {value, false};
  }
}

ir::Node* RegionRegisters::ReadVector(Node* number, unsigned dword) {
  const unsigned place = kFirstVector + number->immediate + dword;
  Register& held = path.registers[place];
  const bool needs_written = held.written != nullptr && !instruction_->effects->crosses_lanes &&
                             ir::IsSubset(exec_, held.written_lanes);
  return needs_written ? held.written : ValueOf(place, held);
}

void RegionRegisters::WriteVector(Node* number, llvm::ArrayRef<Node*> dwords, Node* lanes) {
  for (const auto& [i, dword] : llvm::enumerate(dwords)) {
    const unsigned place = kFirstVector + number->immediate + i;
    Register& held = path.registers[place];
    if (lanes->IsAllOnes() || (lanes == exec_ && !after_->inactive[number->immediate + i])) {
      held = {dword, false};
    } else {
      Node* bools = ir.LaneBit(lanes);
      held = {ir.Select(bools, dword, ValueOf(place, held)), false, dword, lanes};
    }
  }
}

// The bools that a mask was made from, which spares their way through a scalar.
ir::Node* RegionRegisters::RecallBools(Node* mask, unsigned depth) {
  if (ir::IsSubset(exec_, mask)) return ir.Bool(true);
  if (mask->op == ir::Op::kBallot || mask->IsConstant()) return ir.LaneBit(mask);
  const bool selects = mask->op == ir::Op::kSelect;
  if ((!selects && !ir::IsBitwise(mask->op)) || depth == 0) return nullptr;
  Node* left = RecallBools((*mask)[selects ? 1 : 0], depth - 1);
  Node* right = left == nullptr ? nullptr : RecallBools(mask->operands.back(), depth - 1);
  if (right == nullptr) return nullptr;
  return selects ? ir.Select((*mask)[0], left, right) : ir.Binary(mask->op, left, right);
}

ir::Node* RegionRegisters::LaneBit(Node* mask) {
  Node* bools = instruction_->effects->crosses_lanes ? nullptr : RecallBools(mask, 4);
  return bools != nullptr ? bools : ir.LaneBit(mask);
}

}  // namespace wavejit::jit
