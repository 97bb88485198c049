#include "jit/lower/progressions.h"

#include <bit>

#include "llvm/IR/MDBuilder.h"

namespace wavejit::jit {
namespace {

// A wider progression would cross a boundary too often for that to be assumed away.
constexpr uint64_t kMaxSpan = 1 << 20;

}  // namespace

Value Progressions::Make(const Progression& progression) {
  if (progression.step == 0) return progression.first;
  Value value = {.type = progression.first.type, .kind = Value::kVarying};
  llvm::IRBuilder<>& ir = builder_.ir;
  llvm::Value* firsts = builder_.Chunks(progression.first).front();
  llvm::Value* step = llvm::ConstantInt::get(builder_.ChunkType(), progression.step);
  for (llvm::Value* lanes : builder_.Lane().parts) {
    value.parts.push_back(ir.CreateAdd(firsts, ir.CreateMul(lanes, step)));
  }
  entries_[value.parts.front()] = {progression};
  return value;
}

std::optional<Progression> Progressions::Find(const Value& value) const {
  if (value.type.bits != 32 || value.kind == Value::kArray) return std::nullopt;
  if (value.kind != Value::kVarying) return Progression{value};
  const auto found = entries_.find(value.parts.front());
  // Constants are unique, so other values may start with the same chunk.
  if (found == entries_.end() || llvm::isa<llvm::Constant>(found->first)) return std::nullopt;
  Progression progression = found->second.progression;
  progression.first.type = value.type;
  return progression;
}

void Progressions::Assume(llvm::Value* condition) {
  // As separate branches, the parts are cheaper, and repeats of them are removed.
  auto* both = llvm::dyn_cast<llvm::BinaryOperator>(condition);
  if (both != nullptr && both->getOpcode() == llvm::Instruction::And) {
    for (llvm::Value* part : both->operand_values()) Assume(part);
    return;
  }
  llvm::BasicBlock* holds = builder_.NewBlock("assumed");
  builder_.ir.CreateCondBr(condition, holds, give_up_,
                           llvm::MDBuilder(holds->getContext()).createLikelyBranchWeights());
  builder_.ir.SetInsertPoint(holds);
}

uint64_t Progressions::Span(const Progression& progression) const {
  return uint64_t{progression.step} * (builder_.geometry.wave_size - 1);
}

bool Progressions::AssumeWithin(const Progression& progression, unsigned bits) {
  if (progression.step == 0) return true;
  const uint64_t highest = (uint64_t{1} << bits) - 1;
  if (!CanAssume() || Span(progression) > std::min(highest, kMaxSpan)) return false;
  const Value first = builder_.Resize(progression.first, pcode::kU32);
  Assume(builder_.Scalar(builder_.Apply(Op::kLessOrEqual, builder_.Apply(Op::kAnd, first, highest),
                                        highest - Span(progression))));
  return true;
}

// A comparison is as likely to differ between lanes as not, unless it finds a sum's carry.
std::optional<Value> Progressions::Carry(const Value& sum, const Value& addend) {
  const std::optional<Progression> total = Find(sum);
  if (!total || total->step == 0 || IsSigned(sum.type)) return std::nullopt;
  const std::vector<Value> addends = entries_.lookup(sum.parts.front()).addends;
  const auto stays = [&](const Value& each) { return AssumeWithin(*Find(each), 32); };
  if (!llvm::is_contained(addends, addend) || !stays(sum) || !llvm::all_of(addends, stays)) {
    return std::nullopt;
  }
  return builder_.Apply(Op::kLess, total->first, Find(addend)->first);
}

std::optional<Value> Progressions::WithUniform(Op op, const Progression& a, const Value& b) {
  const auto with_step = [&](uint32_t step) {
    return Make({builder_.Apply(op, a.first, b), step});
  };
  if (op == Op::kOr) {
    const unsigned bits = std::bit_width(Span(a));
    if (bits >= 32) return std::nullopt;
    const Value apart = builder_.Apply(Op::kEqual, builder_.Apply(Op::kAnd, b, LowBits(bits)), 0);
    if (apart.Is(0) || !AssumeWithin(a, bits)) return std::nullopt;
    Assume(builder_.Scalar(apart));
    return with_step(a.step);
  }
  if (b.kind != Value::kKnown) return std::nullopt;
  const auto known = static_cast<uint32_t>(b.bits);
  if (op == Op::kMultiply) return with_step(a.step * known);
  if (op == Op::kShiftLeft) return with_step(a.step << known);
  if (op == Op::kShiftRight && AssumeWithin(a, known)) return with_step(0);
  if (op == Op::kAnd && AssumeWithin(a, std::countr_one(known))) return with_step(a.step);
  if (op == Op::kAnd && AssumeWithin(a, std::countr_zero(known))) return with_step(0);
  return std::nullopt;
}

std::optional<Value> Progressions::MultiplyWide(const Value& a, const Value& b) {
  const std::optional<Progression> low = Find(builder_.Half(a, 0));
  const Value high = builder_.Half(a, 1);
  if (!low || high.kind == Value::kVarying || b.kind != Value::kKnown || b.bits > kMaxSpan ||
      Span(*low) * b.bits > kMaxSpan || !AssumeWithin(*low, 32)) {
    return std::nullopt;
  }
  const Value first = builder_.Apply(Op::kMultiply, builder_.Pair(a.type, low->first, high), b);
  const Progression product = {builder_.Half(first, 0), static_cast<uint32_t>(low->step * b.bits)};
  if (!AssumeWithin(product, 32)) return std::nullopt;
  return builder_.Pair(a.type, Make(product), builder_.Half(first, 1));
}

std::optional<Value> Progressions::Apply(Op op, const Value& a, const Value& b) {
  if (a.kind != Value::kVarying && b.kind != Value::kVarying) return std::nullopt;
  const bool commutes = op == Op::kMultiply || op == Op::kAnd || op == Op::kOr;
  if (commutes && a.kind != Value::kVarying) return Apply(op, b, a);
  if (a.type.bits == 64) return op == Op::kMultiply ? MultiplyWide(a, b) : std::nullopt;
  if (op == Op::kLess) return Carry(a, b);
  const std::optional<Progression> x = Find(a);
  const std::optional<Progression> y = Find(b);
  if (!x || !y) return std::nullopt;
  if (op != Op::kAdd && op != Op::kSubtract) {
    return y->step == 0 ? WithUniform(op, *x, b) : std::nullopt;
  }
  const uint32_t step = op == Op::kAdd ? x->step + y->step : x->step - y->step;
  Value result = Make({builder_.Apply(op, x->first, y->first), step});
  if (op == Op::kAdd && step != 0) entries_[result.parts.front()].addends = {a, b};
  return result;
}

}  // namespace wavejit::jit
