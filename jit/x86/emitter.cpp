#include "jit/x86/emitter.h"

#include "jit/x86/branch.h"
#include "llvm/Support/SaveAndRestore.h"

namespace wavejit::jit::x86 {
namespace {

// A value that has a home, and has not been used for this many nodes, is loaded again. LLVM would
// otherwise spill a second copy.
int64_t ReachOfRegisters(const ir::Node& node, const Geometry& geometry) {
  return node.varies ? 3 * geometry.chunk_lanes / 2 / geometry.chunks() : 16;
}

constexpr int64_t kLongTime = 1 << 10;

}  // namespace

llvm::Value* Emitter::AddressOfHome(const ir::Node& node, unsigned half) {
  const Home::Kind kind = homes_->Of(node).kind;
  if (kind == Home::kStack && stack_ == nullptr)
    stack_ = builder_.StackBytes("rows", homes_->stack_bytes());
  llvm::Value* base = kind == Home::kStack ? stack_ : kind == Home::kFrame ? state_.wave : group_;
  return ir_.CreatePtrAdd(node.varies ? Row(base) : base,
                          ir_.getInt64(homes_->OffsetOf(node, half)));
}

Value Emitter::LoadHome(const ir::Node& node) {
  const Type type = ir::ContainerOf(node.type);
  if (!node.varies) {
    llvm::Value* scalar =
        ir_.CreateLoad(ir_.getIntNTy(std::max<unsigned>(type.bits, 8)), AddressOfHome(node, 0));
    return builder_.Uniform(type, type == pcode::kBool ? ir_.CreateIsNotNull(scalar) : scalar);
  }
  // Being volatile, a value that a run has let go is not kept after all, in a stack slot.
  llvm::SmallVector<Value, 2> dwords;
  for (unsigned half = 0; half * 32 < type.bits; ++half) {
    dwords.push_back(half == 1 && node.highest <= UINT32_MAX
                         ? Value::U32(0)
                         : builder_.LoadRow(AddressOfHome(node, half), position_ != nullptr));
  }
  return builder_.FromDwords(type, dwords);
}

void Emitter::StoreHome(const ir::Node& node, const Value& value) {
  if (!node.varies) {
    ir_.CreateStore(
        ir_.CreateZExt(builder_.Scalar(value), ir_.getIntNTy(std::max(node.width(), 8U))),
        AddressOfHome(node, 0));
    return;
  }
  for (const auto& [half, dword] : llvm::enumerate(builder_.Dwords(value)))
    builder_.StoreRow(dword, AddressOfHome(node, half));
}

Value Emitter::KnownLanes(const ir::Node& node) {
  const llvm::ArrayRef<uint64_t> lanes =
      llvm::ArrayRef(*node.lanes).take_front(builder_.geometry.wave_size);
  const size_t period = size_t{builder_.geometry.chunks()} * builder_.geometry.chunk_lanes;
  if (lanes.drop_front(period) == lanes.drop_back(period))
    return builder_.Known(node.type, lanes.take_front(period));
  llvm::SmallVector<Value, 2> dwords;
  for (unsigned shift = 0; shift < node.width(); shift += 32) {
    llvm::SmallVector<uint32_t, kMaxLanes> table;
    for (const uint64_t bits : lanes)
      table.push_back(node.type == pcode::kBool ? -bits : bits >> shift);
    dwords.push_back(llvm::all_equal(table) ? Value::U32(table[0])
                                            : builder_.LoadRow(Row(builder_.ConstantTable(table))));
  }
  return builder_.FromDwords(node.type, dwords);
}

Value Emitter::Get(const ir::Node* node) {
  if (node->IsConstant()) return Value::Known(node->type, node->immediate);
  if (node->op == ir::Op::kLanes) return KnownLanes(*node);
  if (load_parameter_ && node->op == ir::Op::kParameter)
    return load_parameter_(node->immediate, in_cold_body_);
  const auto found = held_.find(node);
  if (found == held_.end() && node->IsFree()) return state_.ValueOfFree(*node);
  // A pattern's cold code reads a register again, so that the usual path need not keep it.
  if (homes_ == nullptr && in_cold_body_ && node->op == ir::Op::kReadVector && !has_written_)
    return builder_.LoadRow(RegisterAddress(*node));
  const bool is_fixed = homes_ == nullptr || homes_->Of(*node).kind == Home::kNone ||
                        (position_ != nullptr && !node->varies);
  if (is_fixed) return found->second.value;
  // A body may be cold, and must not keep a value in a register for its own sake.
  if (found != held_.end() &&
      now_ - found->second.last_use <= ReachOfRegisters(*node, builder_.geometry)) {
    if (!in_body_) found->second.last_use = now_;
    return found->second.value;
  }
  Value value = LoadHome(*node);
  if (!in_body_) held_[node] = {value, now_};
  return value;
}

std::vector<Value> Emitter::GetAll(llvm::ArrayRef<ir::Node*> nodes) {
  std::vector<Value> values;
  for (const ir::Node* node : nodes) values.push_back(Get(node));
  return values;
}

void Emitter::Keep(const ir::Node& node, Value value) {
  value.type = ir::ContainerOf(node.type);
  if (homes_ != nullptr && homes_->Of(node).kind != Home::kNone) StoreHome(node, value);
  held_[&node] = {std::move(value), now_};
}

void Emitter::Emit(const ir::Node& node) {
  ++now_;
  if (node.op == ir::Op::kResult) {
    Keep(node, results_[node[0]][node.immediate]);
  } else if (node.op == ir::Op::kParameter) {
    if (!load_parameter_) Keep(node, parameters_[node.immediate]);
  } else if (ir::Floats(node.op)) {
    Keep(node, Compute(node));
  } else if (std::vector<Value> results = Perform(node);
             node.type == pcode::kVoid || node.op == ir::Op::kMatmul) {
    results_[&node] = std::move(results);
  } else {
    Keep(node, results.front());
  }
}

std::vector<Value> Emitter::EmitBody(const ir::Block& body, llvm::ArrayRef<Value> parameters) {
  const llvm::SaveAndRestore inside(in_body_, true);
  const llvm::SaveAndRestore cold(in_cold_body_, in_cold_body_ || body.is_cold);
  const llvm::SaveAndRestore given(parameters_, parameters);
  const llvm::SaveAndRestore clock(now_, now_ + (body.is_cold ? kLongTime : 0));
  for (const ir::Node* node : body.nodes) Emit(*node);
  return GetAll(body.terminator->operands);
}

// What nobody needs becomes zero, so that no lane holds more than its known bits allow.
void Emitter::EmitUnlessIdle(llvm::ArrayRef<ir::Node*> nodes, const ir::Run& run) {
  Branch branch(builder_, builder_.InAnyLane(Get(run.busy)), /*likely=*/true);
  const auto held_before = held_;
  for (const ir::Node* node : nodes) Emit(*node);
  branch.Otherwise();
  held_ = held_before;
  for (const ir::Node* node : nodes) {
    Keep(*node,
         llvm::is_contained(run.merges, node) ? Get((*node)[2]) : Value::Known(node->type, 0));
  }
  branch.Join();
}

void Emitter::EmitRun(llvm::ArrayRef<ir::Node*> nodes, const ir::Run& run) {
  const unsigned unroll = run.unroll;
  Geometry geometry = builder_.geometry;
  geometry.chunks_in_loop = unroll;
  Builder builder(ir_.getContext(), geometry);
  Emitter inner(builder, state_, homes_, group_);
  if (homes_->stack_bytes() != 0) inner.stack_ = builder_.StackBytes("rows", homes_->stack_bytes());
  for (ir::Node* node : nodes) {
    ir::ForEachUse(*node, [&](const ir::Node* value) {
      if (!value->varies && !inner.held_.contains(value)) inner.held_[value] = {Get(value)};
    });
  }

  llvm::BasicBlock* before = ir_.GetInsertBlock();
  llvm::BasicBlock* body = builder_.NewBlock("run");
  llvm::BasicBlock* done = builder_.NewBlock("run_done");
  ir_.CreateBr(body);
  llvm::IRBuilder<>& ir = builder.ir;
  ir.SetInsertPoint(body);
  llvm::PHINode* position = ir.CreatePHI(ir.getInt64Ty(), 2);
  position->addIncoming(ir.getInt64(0), before);
  inner.position_ = position;
  if (run.busy != nullptr) {
    inner.EmitUnlessIdle(nodes, run);
  } else {
    for (const ir::Node* node : nodes) inner.Emit(*node);
  }
  llvm::Value* next =
      ir.CreateAdd(position, ir.getInt64(uint64_t{4} * unroll * geometry.chunk_lanes));
  position->addIncoming(next, ir.GetInsertBlock());
  ir.CreateCondBr(ir.CreateICmpEQ(next, ir.getInt64(geometry.row_bytes())), done, body);
  ir_.SetInsertPoint(done);
  now_ += kLongTime;
}

void Emitter::EmitNodes(const ir::Block& block) {
  now_ += kLongTime;  // What another block has loaded need not be here.
  auto run = block.runs.begin();
  for (size_t i = 0; i < block.nodes.size();) {
    if (run != block.runs.end() && run->first == i) {
      EmitRun(llvm::ArrayRef(block.nodes).slice(i, run->count), *run);
      i += run++->count;
    } else {
      Emit(*block.nodes[i++]);
    }
  }
}

void Emitter::EmitEdge(const ir::Block& from, const ir::Block& to) {
  const size_t place = llvm::find(to.predecessors, &from) - to.predecessors.begin();
  const auto overlaps = [&](const ir::Node* value, const ir::Node* phi) {
    const Home& home = homes_->Of(*value);
    const auto slots = [](const ir::Node* node, const Home& its) {
      return llvm::ArrayRef(its.slots).take_front(node->varies && node->width() == 64 ? 2 : 1);
    };
    return home.kind == Home::kFrame && value->varies == phi->varies &&
           llvm::any_of(slots(value, home), [&](uint32_t slot) {
             return llvm::is_contained(slots(phi, homes_->Of(*phi)), slot);
           });
  };
  std::vector<const ir::Node*> copied;
  llvm::copy_if(to.phis, std::back_inserter(copied), [&](const ir::Node* phi) {
    return (*phi)[place]->varies != phi->varies || homes_->Of(*(*phi)[place]) != homes_->Of(*phi);
  });
  // The copies are made at once, so a value that one would overwrite is loaded first.
  llvm::DenseMap<const ir::Node*, Value> early;
  for (const auto& [i, phi] : llvm::enumerate(copied)) {
    const ir::Node* value = (*phi)[place];
    if (llvm::any_of(llvm::ArrayRef(copied).take_front(i),
                     [&](const ir::Node* other) { return overlaps(value, other); }))
      early[phi] = Get(value);
  }
  for (const ir::Node* phi : copied)
    StoreHome(*phi, early.contains(phi) ? early[phi] : Get((*phi)[place]));
}

}  // namespace wavejit::jit::x86
