#include "jit/lower/drifts.h"

#include "llvm/Support/SaveAndRestore.h"

namespace wavejit::jit {
namespace {

using pcode::kU32;
using pcode::kU64;

// A lane seldom carries in so short a step.
constexpr uint64_t kMaxStep = 256;
// A mark has two origins above its distance, with a gap that a difference cannot bridge.
constexpr unsigned kLowOriginShift = 34;
constexpr unsigned kHighOriginShift = 49;

}  // namespace

unsigned Drifts::Enter(const Value& vector) {
  llvm::IRBuilder<>& ir = builder_.ir;
  llvm::Value* highest = vector.parts.front();
  for (llvm::Value* chunk : llvm::drop_begin(vector.parts)) {
    highest = ir.CreateBinaryIntrinsic(llvm::Intrinsic::umax, highest, chunk);
  }
  highest = ir.CreateIntMaxReduce(highest);
  loop_.hoister().AddVariable(highest);
  origins_.push_back({vector, builder_.Uniform(kU32, highest)});
  return origins_.size() - 1;
}

Value Drifts::Make(const Drift& drift) {
  const llvm::SaveAndRestore<Progressions*> plainly(builder_.progressions, nullptr);
  Value value = builder_.Apply(Op::kAdd, origins_[drift.origin].vector, drift.distance);
  entries_[value.parts.front()] = {value.parts, drift};
  return value;
}

std::optional<Drifts::Drift> Drifts::Find(const Value& value) {
  if (value.kind != Value::kVarying || value.type.bits != 32) return std::nullopt;
  const auto found = entries_.find(value.parts.front());
  if (found == entries_.end() || found->second.parts != value.parts) return std::nullopt;
  const Drift& drift = found->second.drift;
  return loop_.Hoist(drift.distance) ? std::optional(drift) : std::nullopt;
}

std::optional<Value> Drifts::Mark(const Value& address) {
  if (address.type.bits != 64) return std::nullopt;
  const std::optional<Drift> low = Find(builder_.Half(address, 0));
  const std::optional<Drift> high = Find(builder_.Half(address, 1));
  if (!low || !high) return std::nullopt;
  {
    const WaveLoop::InPrologue in_guard(loop_);
    loop_.Assume(builder_.Apply(Op::kEqual, high->distance, 0));
  }
  const uint64_t origins = uint64_t{low->origin + 1} << kLowOriginShift | uint64_t{high->origin}
                                                                              << kHighOriginShift;
  return builder_.Apply(Op::kOr, builder_.Resize(low->distance, kU64), origins);
}

std::optional<Value> Drifts::Carry(const Value& sum, const Value& addend) {
  const std::optional<Drift> after = Find(sum);
  if (!after || IsSigned(sum.type)) return std::nullopt;
  const std::vector<Value> addends = entries_.at(sum.parts.front()).addends;
  const auto is_addend = [&](const Value& each) { return each.HasBitsOf(addend); };
  if (llvm::none_of(addends, is_addend)) return std::nullopt;
  const std::optional<Drift> before = Find(addends.front());
  if (!before) return std::nullopt;
  const WaveLoop::InPrologue in_guard(loop_);
  const Value highest =
      builder_.Apply(Op::kAdd, builder_.Resize(origins_[before->origin].highest, kU64),
                     builder_.Resize(before->distance, kU64));
  loop_.Assume(builder_.Apply(Op::kLessOrEqual, highest, UINT32_MAX - addends.back().bits));
  return Value::Bool(false);
}

std::optional<Value> Drifts::Apply(Op op, const Value& a, const Value& b) {
  if (op == Op::kLess) return Carry(a, b);
  if (op != Op::kAdd) return std::nullopt;
  const auto& [vector, step] = a.kind == Value::kVarying ? std::tie(a, b) : std::tie(b, a);
  if (step.kind != Value::kKnown || step.bits > kMaxStep) return std::nullopt;
  std::optional<Drift> drift = Find(vector);
  if (!drift) return std::nullopt;
  drift->distance = builder_.Apply(Op::kAdd, drift->distance, step.bits);
  const Value sum = Make(*drift);
  entries_[sum.parts.front()].addends = {vector, step};
  return builder_.Resize(sum, a.type);
}

}  // namespace wavejit::jit
