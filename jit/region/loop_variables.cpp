#include "jit/region/loop_variables.h"

#include "llvm/Support/SaveAndRestore.h"

namespace wavejit::jit {
namespace {

bool Writes(llvm::ArrayRef<const RegionGraph::Node*> body, Effects::Registers Effects::* file,
            unsigned number) {
  return llvm::any_of(body,
                      [&](const RegionGraph::Node* node) { return node->Writes(file, number); });
}

// Code must be in the loop's head, which has one predecessor so far.
auto BeforeLoop(Builder& builder, auto emit) {
  const llvm::IRBuilderBase::InsertPointGuard restore(builder.ir);
  builder.ir.SetInsertPoint(builder.ir.GetInsertBlock()->getSinglePredecessor()->getTerminator());
  return emit();
}

}  // namespace

LoopVariable::LoopVariable(Builder& builder, const Value& first, bool varies)
    : builder_(&builder),
      value_{.type = first.type, .kind = varies ? Value::kVarying : Value::kUniform} {
  llvm::IRBuilder<>& ir = builder.ir;
  llvm::BasicBlock* head = ir.GetInsertBlock();
  BeforeLoop(builder, [&] { Repeat(first); });
  const llvm::IRBuilderBase::InsertPointGuard restore(ir);
  ir.SetInsertPoint(head, head->begin());
  for (llvm::Value* part : incoming_.front().second) {
    value_.parts.push_back(ir.CreatePHI(part->getType(), 2));
  }
}

void LoopVariable::Repeat(const Value& next) {
  const bool varies = value_.kind == Value::kVarying;
  incoming_.emplace_back(builder_->ir.GetInsertBlock(),
                         varies ? builder_->Chunks(next) : Value::Parts{builder_->Scalar(next)});
}

void LoopVariable::Close() {
  for (const auto& [block, parts] : incoming_) {
    for (const auto& [variable, part] : llvm::zip(value_.parts, parts)) {
      llvm::cast<llvm::PHINode>(variable)->addIncoming(part, block);
    }
  }
}

LoopRegisters::LoopRegisters(Builder& builder, llvm::ArrayRef<const RegionGraph::Node*> body,
                             Registers& registers, std::set<unsigned>& unlike)
    : builder_(builder), unlike_(unlike) {
  Progressions& progressions = *builder.progressions;
  const llvm::SaveAndRestore<Progressions*> plainly(builder.progressions, nullptr);
  const auto hoistable = [&](const Value& first) {
    LoopVariable variable(builder, first, /*varies=*/false);
    builder.loop->hoister().AddVariable(variable.value().parts[0]);
    return variable;
  };
  for (auto& [number, value] : registers.scalars) {
    if (!Writes(body, &Effects::scalar_writes, number)) continue;
    value = scalars_.emplace(number, Register{hoistable(value)}).first->second.variable.value();
  }
  for (auto& [number, value] : registers.vectors) {
    if (!Writes(body, &Effects::vector_writes, number)) continue;
    const bool varies = value.kind == Value::kVarying;
    const std::optional<Progression> at_entry =
        varies && !unlike.contains(number) ? progressions.Find(value) : std::nullopt;
    if (!at_entry && varies && !unlike.contains(number)) {
      const unsigned origin =
          BeforeLoop(builder, [&] { return progressions.drifts().Enter(value); });
      const LoopVariable distance = hoistable(Value::U32(0));
      vectors_.emplace(number, Register{.variable = distance, .origin = origin});
      value = progressions.drifts().Make({origin, distance.value()});
      continue;
    }
    if (!at_entry) {
      const LoopVariable variable = unlike.contains(number)
                                        ? LoopVariable(builder, value, /*varies=*/true)
                                        : hoistable(value);
      value = vectors_.emplace(number, Register{variable}).first->second.variable.value();
      continue;
    }
    const LoopVariable first = hoistable(at_entry->first);
    vectors_.emplace(number, Register{first, at_entry});
    value = builder.Apply(Op::kAdd, value,
                          builder.Apply(Op::kSubtract, first.value(), at_entry->first));
    progressions.Note(value, {first.value(), at_entry->factors, at_entry->condition});
  }
}

std::optional<Value> LoopRegisters::FollowVector(const Register& vector, const Value& value) {
  if (vector.origin) {
    const std::optional<Drifts::Drift> next = builder_.progressions->drifts().Find(value);
    return next && next->origin == vector.origin ? std::optional(next->distance) : std::nullopt;
  }
  if (!vector.at_entry) {
    return value.kind <= vector.variable.value().kind ? std::optional(value) : std::nullopt;
  }
  const std::optional<Progression> next = builder_.progressions->Find(value);
  if (!next || next->factors != vector.at_entry->factors) return std::nullopt;
  builder_.loop->Assume(vector.at_entry->condition);
  builder_.loop->Assume(next->condition);
  return next->first;
}

void LoopRegisters::Follow(const Registers& registers) {
  for (auto& [number, scalar] : scalars_) scalar.next = registers.scalars.at(number);
  for (auto& [number, vector] : vectors_) {
    const std::optional<Value> next = FollowVector(vector, registers.vectors.at(number));
    if (!next) unlike_.insert(number);
    vector.next = next.value_or(vector.variable.value());
  }
}

void LoopRegisters::Repeat() {
  for (auto* file : {&scalars_, &vectors_}) {
    for (Register& each : llvm::make_second_range(*file)) each.variable.Repeat(each.next);
  }
}

void LoopRegisters::Close() {
  for (auto* file : {&scalars_, &vectors_}) {
    for (Register& each : llvm::make_second_range(*file)) each.variable.Close();
  }
}

}  // namespace wavejit::jit
