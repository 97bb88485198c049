#include "jit/lower/progressions.h"

#include "llvm/Support/SaveAndRestore.h"

namespace wavejit::jit {

Value Progressions::PackedIds() {
  if (loop_.shape().lanes == 1) return Value::U32(0);  // The lanes past a workgroup have zeros too.
  Value ids = builder_.LoadRow(loop_.IdAddress(WorkItemIds::kPacked, 0));
  Progression progression = Progression::Constant(Value::U32(0));
  progression.factors[WorkItemIds::kPacked] = Value::Known(pcode::kI32, 1);
  Note(ids, progression);
  return ids;
}

void Progressions::Note(const Value& vector, const Progression& progression) {
  entries_[vector.parts.front()] = {vector.parts, progression};
}

std::optional<Progression> Progressions::Find(const Value& value) {
  if (value.type.bits != 32) return std::nullopt;
  if (value.kind != Value::kVarying) {
    return loop_.Hoist(value) ? std::optional(Progression::Constant(value)) : std::nullopt;
  }
  const auto found = entries_.find(value.parts.front());
  if (found == entries_.end() || found->second.parts != value.parts) return std::nullopt;
  // One that follows a loop's variables does not outlast a barrier.
  const Progression& progression = found->second.progression;
  const auto hoist = [&](const Value& each) { return loop_.Hoist(each); };
  const bool lasts = hoist(progression.first) && hoist(progression.condition) &&
                     llvm::all_of(progression.factors, hoist);
  return lasts ? std::optional(progression) : std::nullopt;
}

// A comparison is as likely to differ within a workgroup as not, unless it finds the carry of a sum
// or the borrow of a difference.
std::optional<Value> Progressions::Carry(const Value& a, const Value& b) {
  const auto is_b = [&](const Value& addend) { return addend.HasBitsOf(b); };
  const bool carries =
      a.kind == Value::kVarying && llvm::any_of(entries_.lookup(a.parts.front()).addends, is_b);
  const bool borrows = last_subtraction_[0].HasBitsOf(a) && is_b(last_subtraction_[1]);
  if (IsSigned(a.type) || (!carries && !borrows)) return std::nullopt;
  const std::optional<Progression> x = Find(a);
  const std::optional<Progression> y = Find(b);
  if (!x || !y) return std::nullopt;
  ProgressionRules rules(builder_, loop_);
  const std::optional<Progression> difference = rules.Apply(Op::kSubtract, a.type, *x, *y);
  if (!difference || !rules.AssumeWithin(*difference, 32) || !rules.AssumeWithin(*x, 32) ||
      !rules.AssumeWithin(*y, 32)) {
    return std::nullopt;
  }
  rules.Assume(x->condition);
  rules.Assume(y->condition);
  rules.Rely();
  return builder_.Apply(Op::kLess, x->first, y->first);
}

std::optional<Value> Progressions::MultiplyWide(const Value& a, const Value& b) {
  if (a.kind != Value::kVarying) return MultiplyWide(b, a);
  const Value low = builder_.Half(a, 0);
  const Value high = builder_.Half(a, 1);
  const std::optional<Progression> x = Find(low);
  if (!x || !loop_.Hoist(high) || !loop_.Hoist(b)) return std::nullopt;
  const Value product = builder_.Apply(Op::kMultiply, low, builder_.Half(b, 0));
  const std::optional<Progression> y = Find(product);
  if (!y) return std::nullopt;
  ProgressionRules rules(builder_, loop_);
  if (!rules.AssumeNarrowProduct(*x, b, *y)) return std::nullopt;
  rules.Assume(x->condition);
  rules.Assume(y->condition);
  rules.Rely();
  const Value first = builder_.Apply(Op::kMultiply, builder_.Pair(a.type, x->first, high), b);
  return builder_.Pair(a.type, product, builder_.Half(first, 1));
}

// A 64-bit stride's high dword adds a multiple of the index to the product's, but is usually 0.
Value Progressions::Flatten(const Value& high) {
  if (high.kind != Value::kVarying) return high;
  const std::optional<Progression> found = Find(high);
  if (!found) return high;
  ProgressionRules rules(builder_, loop_);
  if (!rules.AssumeConstant(*found)) return high;
  rules.Assume(found->condition);
  rules.Rely();
  return found->first;
}

std::optional<Progression> Progressions::Derive(Op op, Type type, const Progression& a,
                                                const Progression& b) {
  ProgressionRules rules(builder_, loop_);
  std::optional<Progression> result = rules.Apply(op, type, a, b);
  if (!result) return std::nullopt;
  rules.Assume(a.condition);
  rules.Assume(b.condition);
  result->condition = rules.assumed();
  if (result->IsConstant()) rules.Rely();  // It replaces the vector.
  return result;
}

std::optional<Value> Progressions::Apply(Op op, const Value& a, const Value& b) {
  if (a.kind != Value::kVarying && b.kind != Value::kVarying) return std::nullopt;
  if (a.type.bits == 64 && op == Op::kShiftLeft && a.kind == Value::kVarying) {
    const Value high = builder_.Half(a, 1);
    const Value flat = Flatten(high);
    if (flat.kind == high.kind) return std::nullopt;
    return builder_.Apply(op, builder_.Pair(a.type, builder_.Half(a, 0), flat), b);
  }
  if (a.type.bits == 64) return op == Op::kMultiply ? MultiplyWide(a, b) : std::nullopt;
  if (a.type.bits != 32) return std::nullopt;
  if (std::optional<Value> drifted = drifts_.Apply(op, a, b)) return drifted;
  if (op == Op::kLess) return Carry(a, b);
  last_subtraction_ = op == Op::kSubtract ? std::array{a, b} : std::array<Value, 2>();
  // Finding a uniform value hoists it, so the one that varies goes first.
  if (!Find(a.kind == Value::kVarying ? a : b)) return std::nullopt;
  const std::optional<Progression> x = Find(a);
  const std::optional<Progression> y = Find(b);
  if (!x || !y) return std::nullopt;
  const std::optional<Progression> result = Derive(op, a.type, *x, *y);
  if (!result) return std::nullopt;
  if (result->IsConstant()) return builder_.Resize(result->first, a.type);

  const llvm::SaveAndRestore<Progressions*> plainly(builder_.progressions, nullptr);
  Value value = builder_.Apply(op, a, b);
  Entry& entry = entries_[value.parts.front()] = {value.parts, *result};
  if (op == Op::kAdd) entry.addends = {a, b};
  return value;
}

}  // namespace wavejit::jit
