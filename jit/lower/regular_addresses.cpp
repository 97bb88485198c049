#include "jit/lower/regular_addresses.h"

#include "jit/lower/difference.h"

namespace wavejit::jit {
namespace {

using pcode::kI64;
using pcode::kU64;

constexpr uint64_t kMaxPrefetchedStride = 64;

}  // namespace

std::optional<RegularAddresses> RegularAddresses::Find(Builder& builder, const HostSpan& span,
                                                       const Value& address, const Value& added,
                                                       unsigned bytes, Margin margin_for) {
  WaveLoop& loop = *builder.loop;
  // An LDS address wraps when its offset is added.
  const std::vector<Value> halves =
      span.is_lds() ? std::vector{builder.Apply(Op::kAdd, address, added), Value::U32(0)}
                    : builder.Dwords(address);
  const Value offset = span.is_lds() ? Value::U32(0) : added;
  const std::optional<Progression> low = builder.progressions->Find(halves[0]);
  if (!low) return std::nullopt;
  const Value high = builder.progressions->Flatten(halves[1]);
  if (!loop.Hoist(high) || !loop.Hoist(offset)) return std::nullopt;
  ProgressionRules rules(builder, loop);
  const Value step = rules.LaneStep(*low);
  const std::optional<uint64_t> margin = margin_for(step);
  if (!margin || !rules.AssumeWithin(*low, 32)) return std::nullopt;
  rules.Assume(low->condition);
  rules.Rely();
  if (step.kind != Value::kKnown) loop.late_steps.used = true;

  const Value first = builder.Apply(Op::kAdd, builder.Pair(kI64, low->first, high), offset);
  const Value into = span.is_lds()
                         ? first
                         : builder.Apply(Op::kSubtract, first, builder.Uniform(kI64, span.address));
  const Spread spread = rules.SpreadOf(*low);
  const Value below = builder.Apply(Op::kAdd, spread.below, *margin);
  const Value extent =
      builder.Apply(Op::kAdd, below, builder.Apply(Op::kAdd, spread.above, bytes + *margin));
  llvm::Value* starts =
      (*margin == 0 ? span : span.Backed()).CountStarts(builder.ir, builder.Scalar(extent));
  const Value lowest = builder.Resize(builder.Apply(Op::kSubtract, into, below), kU64);
  loop.Assume(builder.Apply(Op::kLess, lowest, builder.Uniform(kU64, starts)));
  RegularAddresses found = {*low, builder.ir.CreatePtrAdd(span.host, builder.Scalar(into)), step,
                            offset, span.is_lds()};
  if (span.is_lds()) return found;
  // The fields of a structure share their cache lines.
  found.prefetches =
      (step.kind != Value::kKnown || StrideOf(step) <= kMaxPrefetchedStride) &&
      (offset.kind != Value::kKnown ||
       loop.ClaimPrefetch(builder.Scalar(low->first), offset.bits / kMaxPrefetchedStride));
  return found;
}

std::optional<uint32_t> RegularAddresses::DistanceFrom(const RegularAddresses& other) const {
  const auto same = [](const Value& a, const Value& b) { return Difference(a, b) == 0U; };
  if (!std::ranges::equal(low.factors, other.low.factors, same)) return std::nullopt;
  const std::optional<uint32_t> firsts = Difference(low.first, other.low.first);
  const std::optional<uint32_t> offsets = Difference(offset, other.offset);
  return firsts && offsets ? std::optional(*firsts + *offsets) : std::nullopt;
}

llvm::Value* RegularAddresses::Of(Builder& builder, llvm::function_ref<Value(unsigned)> id) const {
  Value distance = builder.Zero(kI64);
  for (unsigned row = 0; row < WorkItemIds::kRows; ++row) {
    if (low.factors[row].Is(0)) continue;
    const Value factor = builder.Resize(low.factors[row], kI64);
    distance = builder.Apply(Op::kAdd, distance, builder.Apply(Op::kMultiply, id(row), factor));
  }
  return builder.ir.CreatePtrAdd(first, builder.Scalar(distance));
}

}  // namespace wavejit::jit
