#include "jit/lower/progression_rules.h"

#include <bit>

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Support/KnownBits.h"

namespace wavejit::jit {
namespace {

using pcode::kI32;
using pcode::kI64;
using pcode::kU32;
using pcode::kU64;
using HighestIds = std::array<uint32_t, WorkItemIds::kRows>;

constexpr unsigned kFieldBits = WorkItemIds::kFieldBits;
constexpr uint32_t kMaxId = WorkItemIds::kMaxItems - 1;
constexpr HighestIds kPossibleIds = {(1 << 3 * kFieldBits) - 1, kMaxId, kMaxId, kMaxId};
constexpr HighestIds kUsualIds = {kMaxId, kMaxId, 63, 7};
constexpr unsigned kUsualWidth = 16;  // Or more, unless the runs are shorter than a chunk.
// A wider progression would cross a boundary too often for that to be assumed away.
constexpr uint64_t kMaxUsualSpan = 1 << 28;
// A term whose factor only the launch knows, such as a row's length, is taken to fit in these.
constexpr unsigned kUsualTermBits = 24;
// Below this span, factors can be added or negated with no overflow.
constexpr uint64_t kMaxSpan = 1 << 30;

uint64_t Magnitude(int32_t number) { return std::abs(int64_t{number}); }

unsigned TrailingZeros(const Value& value, const llvm::DataLayout& layout) {
  if (value.kind == Value::kKnown) return std::countr_zero(static_cast<uint32_t>(value.bits));
  return llvm::computeKnownBits(value.parts[0], layout).countMinTrailingZeros();
}

}  // namespace

Progression Progression::Constant(Value value) {
  value.type = kU32;
  Progression constant = {std::move(value)};
  constant.factors.fill(Value::Known(kI32, 0));
  return constant;
}

bool Progression::IsConstant() const {
  return llvm::all_of(factors, [](const Value& factor) { return factor.Is(0); });
}

Value ProgressionRules::LaneStep(const Progression& a) {
  const unsigned axis = loop_.shape().axis;
  const Value packed =
      builder_.Apply(Op::kShiftLeft, a.factors[WorkItemIds::kPacked], axis * kFieldBits);
  return builder_.Apply(Op::kAdd, packed, a.factors[WorkItemIds::kX + axis]);
}

Spread ProgressionRules::SpreadOver(const Progression& a,
                                    llvm::function_ref<Value(unsigned)> highest_id) {
  Spread spread = {builder_.Zero(kI64), builder_.Zero(kI64)};
  for (unsigned row = 0; row < WorkItemIds::kRows; ++row) {
    if (a.factors[row].Is(0)) continue;
    const Value factor = builder_.Resize(a.factors[row], kI64);
    const Value highest = builder_.Resize(highest_id(row), kI64);
    const auto farthest = [&](Op side) {
      return builder_.Apply(Op::kMultiply, builder_.Apply(side, factor, 0), highest);
    };
    spread.below = builder_.Apply(Op::kSubtract, spread.below, farthest(Op::kMin));
    spread.above = builder_.Apply(Op::kAdd, spread.above, farthest(Op::kMax));
  }
  return spread;
}

Spread ProgressionRules::SpreadOf(const Progression& a) {
  return SpreadOver(a, [&](unsigned row) { return loop_.HighestId(row); });
}

bool ProgressionRules::IsUsuallyWithin(const Progression& a, unsigned bits) {
  uint64_t span = 0;
  for (const auto [factor, highest] : llvm::zip(a.factors, kUsualIds)) {
    if (factor.kind == Value::kKnown) {
      span += Magnitude(static_cast<int32_t>(factor.bits)) * highest;
    } else if (bits < kUsualTermBits) {
      return false;
    }
  }
  return span >> bits == 0 && span <= kMaxUsualSpan && AcceptsStep(a);
}

bool ProgressionRules::AcceptsStep(const Progression& a) {
  if (LaneStep(a).kind == Value::kKnown) return true;
  return loop_.late_steps.assumed = loop_.late_steps.allowed;
}

bool ProgressionRules::AssumeWithin(const Progression& a, unsigned bits) {
  if (a.IsConstant()) return true;
  if (!IsUsuallyWithin(a, bits)) return false;
  const Value first = builder_.Resize(builder_.Apply(Op::kAnd, a.first, LowBits(bits)), kI64);
  const auto holds = [&](const Spread& spread) {
    const Value last = builder_.Apply(Op::kAdd, first, spread.above);
    Value all = builder_.Apply(Op::kLessOrEqual, last, LowBits(bits));
    if (!spread.below.Is(0)) {
      all = builder_.Apply(Op::kAnd, all, builder_.Apply(Op::kLessOrEqual, spread.below, first));
    }
    const Value span = builder_.Apply(Op::kAdd, spread.below, spread.above);
    return builder_.Apply(Op::kAnd, builder_.Apply(Op::kLess, span, kMaxSpan), all);
  };
  const auto holds_for = [&](const HighestIds& ids) {
    return holds(SpreadOver(a, [&](unsigned row) { return Value::U32(ids[row]); }));
  };
  if (holds_for(kUsualIds).Is(0)) return false;
  if (!holds_for(kPossibleIds).Is(1)) Assume(holds(SpreadOf(a)));
  return true;
}

bool ProgressionRules::AssumeConstant(const Progression& a) {
  const auto may_be_zero = [](const Value& each) {
    return each.kind != Value::kKnown || each.Is(0);
  };
  if (!llvm::all_of(a.factors, may_be_zero) || !AcceptsStep(a)) return false;
  for (const Value& factor : a.factors) Assume(builder_.Apply(Op::kEqual, factor, 0));
  return true;
}

bool ProgressionRules::AssumeNarrowProduct(const Progression& a, const Value& b,
                                           const Progression& product) {
  const Value factor = builder_.Resize(b, kI64);
  const Value size = builder_.Resize(
      builder_.Apply(Op::kMax, factor, builder_.Apply(Op::kSubtract, builder_.Zero(kI64), factor)),
      kU64);
  const Value small = builder_.Apply(Op::kLess, size, uint64_t{1} << kUsualTermBits);
  if (small.Is(0) || !IsUsuallyWithin(product, 32) || !AssumeWithin(a, 32)) return false;
  const Spread spread = SpreadOf(a);
  const Value span = builder_.Apply(Op::kAdd, spread.below, spread.above);
  Assume(small);
  Assume(builder_.Apply(Op::kLess, builder_.Apply(Op::kMultiply, size, span), kMaxSpan));
  return AssumeWithin(product, 32);
}

Progression ProgressionRules::Combine(Op op, const Progression& a, const Progression& b) {
  Progression result = {builder_.Apply(op, a.first, b.first)};
  for (unsigned row = 0; row < WorkItemIds::kRows; ++row) {
    result.factors[row] = builder_.Apply(op, a.factors[row], b.factors[row]);
  }
  return result;
}

Progression ProgressionRules::Scale(const Progression& a, const Value& factor) {
  Progression by = {factor};
  by.factors.fill(builder_.Resize(factor, kI32));
  return Combine(Op::kMultiply, a, by);
}

std::optional<ProgressionRules::Terms> ProgressionRules::Split(Progression a, unsigned bits) {
  const uint64_t boundary = uint64_t{1} << bits;
  const Value packed = a.factors[WorkItemIds::kPacked];
  const bool unpacks_ids =
      a.first.Is(0) && packed.kind == Value::kKnown &&
      (packed.bits << kFieldBits == boundary || packed.bits << 2 * kFieldBits == boundary);
  if (unpacks_ids) {
    a.factors[WorkItemIds::kPacked] = builder_.Zero(kI32);
    for (unsigned field = 0; field < 3; ++field) {
      Value& factor = a.factors[WorkItemIds::kX + field];
      factor = builder_.Apply(Op::kAdd, factor, packed.bits << field * kFieldBits);
    }
  }
  const llvm::DataLayout& layout = builder_.ir.GetInsertBlock()->getDataLayout();
  Terms terms = {a, a};
  for (auto [low, high] : llvm::zip(terms.low.factors, terms.high.factors)) {
    (TrailingZeros(low, layout) >= bits ? low : high) = builder_.Zero(kI32);
  }
  terms.low.first = builder_.Apply(Op::kAnd, a.first, boundary - 1);
  terms.high.first = builder_.Apply(Op::kAnd, a.first, ~(boundary - 1));
  return AssumeWithin(terms.low, bits) ? std::optional(terms) : std::nullopt;
}

std::optional<Progression> ProgressionRules::ShiftRight(const Progression& a, unsigned count,
                                                        Type type) {
  const std::optional<Terms> terms = Split(a, count);
  if (!terms || !AssumeWithin(terms->high, IsSigned(type) ? 31 : 32)) return std::nullopt;
  Progression result = terms->high;
  result.first =
      builder_.Resize(builder_.Apply(Op::kShiftRight, builder_.Resize(a.first, type), count), kU32);
  for (Value& factor : result.factors) factor = builder_.Apply(Op::kShiftRight, factor, count);
  return result;
}

std::optional<Progression> ProgressionRules::Mask(const Progression& a, uint32_t mask) {
  // The mask's lowest run of ones is from `start` to `end`.
  const unsigned start = std::countr_zero(mask);
  const unsigned end = start + std::countr_one(mask >> start);
  std::optional<Terms> terms = Split(a, start);
  if (!terms) return std::nullopt;
  if (end == 32) return terms->high;
  terms = Split(terms->high, end);
  if (!terms || (mask >> end != 0 && !terms->high.IsConstant())) return std::nullopt;
  const Value above = builder_.Apply(Op::kAnd, terms->high.first, mask >> end << end);
  return Combine(Op::kAdd, terms->low, Progression::Constant(above));
}

Value ProgressionRules::PossibleBits(const Progression& a) {
  if (a.IsConstant()) return a.first;
  const Spread spread = SpreadOf(a);
  const Value first = builder_.Resize(a.first, kI64);
  const Value ends = builder_.Apply(Op::kXor, builder_.Apply(Op::kSubtract, first, spread.below),
                                    builder_.Apply(Op::kAdd, first, spread.above));
  const Value agreed = builder_.CountOrReverse(Op::kLeadingZeros, builder_.Apply(Op::kOr, ends, 1));
  const Value changing = builder_.Apply(Op::kShiftRight, Value::Known(kU64, UINT64_MAX), agreed);
  // Bits below the lowest of any factor stay as they are in `first`.
  Value factors = Value::U32(0);
  for (const Value& factor : a.factors) {
    factors = builder_.Apply(Op::kOr, factors, builder_.Resize(factor, kU32));
  }
  const Value reached =
      builder_.Apply(Op::kOr, factors, builder_.Apply(Op::kSubtract, Value::U32(0), factors));
  return builder_.Apply(Op::kOr, a.first,
                        builder_.Apply(Op::kAnd, builder_.Resize(changing, kU32), reached));
}

// Compilers write a sum in this way when its terms share no bit.
std::optional<Progression> ProgressionRules::Or(const Progression& a, const Progression& b) {
  if (LaneStep(a).kind != Value::kKnown || LaneStep(b).kind != Value::kKnown) return std::nullopt;
  if (!IsUsuallyWithin(a, 32) || !IsUsuallyWithin(b, 32)) return std::nullopt;
  const unsigned run = loop_.shape().run;
  const unsigned width = run < builder_.geometry.chunk_lanes ? run : kUsualWidth;
  const auto surely_set = [&](const Progression& x) {
    const auto step = static_cast<uint32_t>(LaneStep(x).bits);
    const bool is_known = x.IsConstant() && x.first.kind == Value::kKnown;
    return is_known ? x.first.bits : (step & -step) * (width - 1);
  };
  if ((surely_set(a) & surely_set(b)) != 0) return std::nullopt;
  const Value shared = builder_.Apply(Op::kAnd, PossibleBits(a), PossibleBits(b));
  Assume(builder_.Apply(Op::kEqual, shared, 0));
  return Combine(Op::kAdd, a, b);
}

// Only the workgroups at an edge of the grid usually reach a bound. That is not so for ids within
// the workgroup, whose `first` is known.
std::optional<Progression> ProgressionRules::Clamp(Op op, Type type, const Progression& a,
                                                   const Value& bound) {
  if (a.first.kind == Value::kKnown || !AssumeWithin(a, IsSigned(type) ? 31 : 32)) {
    return std::nullopt;
  }
  const auto widen = [&](const Value& x) {
    return builder_.Resize(builder_.Resize(x, type), kI64);
  };
  const Value first = widen(a.first);
  const Value limit = widen(bound);
  const Spread spread = SpreadOf(a);
  if (op == Op::kMin && !builder_.Apply(Op::kLessOrEqual, limit, 0).Is(1)) {
    const Value highest = builder_.Apply(Op::kAdd, first, spread.above);
    Assume(builder_.Apply(Op::kLessOrEqual, highest, limit));
    return a;
  }
  const Value lowest = builder_.Apply(Op::kSubtract, first, spread.below);
  Assume(builder_.Apply(Op::kLessOrEqual, limit, lowest));
  return op == Op::kMin ? Progression::Constant(bound) : a;
}

std::optional<Progression> ProgressionRules::Apply(Op op, Type type, const Progression& a,
                                                   const Progression& b) {
  if (op == Op::kAdd || op == Op::kSubtract) return Combine(op, a, b);
  if (op == Op::kOr) return Or(a, b);
  if (!b.IsConstant()) {
    const bool commutes = op != Op::kShiftLeft && op != Op::kShiftRight;
    return commutes && a.IsConstant() ? Apply(op, type, b, a) : std::nullopt;
  }
  if (op == Op::kMultiply) return Scale(a, b.first);
  if (op == Op::kShiftLeft) return Scale(a, builder_.Apply(op, Value::U32(1), b.first));
  if (op == Op::kMin || op == Op::kMax) return Clamp(op, type, a, b.first);
  if (b.first.kind != Value::kKnown) return std::nullopt;
  if (op == Op::kXor && b.first.IsAllOnes()) return Combine(Op::kSubtract, b, a);
  if (op == Op::kShiftRight) return ShiftRight(a, b.first.bits, type);
  if (op == Op::kAnd) return Mask(a, b.first.bits);
  return std::nullopt;
}

}  // namespace wavejit::jit
