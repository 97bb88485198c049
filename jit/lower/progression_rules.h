#pragma once

#include <array>
#include <optional>

#include "jit/lower/wave_loop.h"
#include "lib/machine/work_item_ids.h"

namespace wavejit::jit {

// A 32-bit value that is, for every work-item of a workgroup, `first` plus a multiple of each of
// its ids. `first` is a u32 and the factors are i32s, and all are hoisted.
struct Progression {
  static Progression Constant(Value value);

  bool IsConstant() const;

  Value first;
  std::array<Value, WorkItemIds::kRows> factors;
  Value condition = Value::Bool(true);  // It is right only if this holds.
};

// How far a progression goes below and above its `first` if it does not wrap, as i64s.
struct Spread {
  Value below;
  Value above;
};

// Arithmetic on progressions, in a loop's prologue while this lives. Some rules hold only while no
// carry falls inside the workgroup. They assume that where it is likely, and else give nothing.
// The loop tests an assumption only once something relies on it.
class ProgressionRules {
 public:
  ProgressionRules(Builder& builder, WaveLoop& loop)
      : builder_(builder), loop_(loop), in_prologue_(loop) {}

  // A user of a progression that the rules did not make must assume its condition.
  void Assume(const Value& condition) { assumed_ = builder_.Apply(Op::kAnd, assumed_, condition); }
  const Value& assumed() const { return assumed_; }
  void Rely() { loop_.Assume(assumed_); }

  std::optional<Progression> Apply(Op op, Type type, const Progression& a, const Progression& b);
  // An i32, from one lane to the next within a run.
  Value LaneStep(const Progression& a);
  Spread SpreadOf(const Progression& a);
  // Assumes that all work-items agree above their low `bits`. False if that is unlikely.
  bool AssumeWithin(const Progression& a, unsigned bits);
  // Likewise, that the factors which only the launch knows are 0, as the others must be.
  bool AssumeConstant(const Progression& a);
  // Likewise, that neither `a` nor the low dword of its product with the 64-bit `b` wraps.
  bool AssumeNarrowProduct(const Progression& a, const Value& b, const Progression& product);

 private:
  // Their sum is a progression. `low` lies below a power of two, and `high` is a multiple of it.
  struct Terms {
    Progression low;
    Progression high;
  };

  // Whether the work-items of a usual workgroup lie less than 2^bits apart.
  bool IsUsuallyWithin(const Progression& a, unsigned bits);
  // Whether anything may be assumed of a progression with this step from lane to lane.
  bool AcceptsStep(const Progression& a);
  Spread SpreadOver(const Progression& a, llvm::function_ref<Value(unsigned)> highest_id);
  Progression Combine(Op op, const Progression& a, const Progression& b);
  Progression Scale(const Progression& a, const Value& factor);
  std::optional<Terms> Split(Progression a, unsigned bits);
  Value PossibleBits(const Progression& a);
  std::optional<Progression> ShiftRight(const Progression& a, unsigned count, Type type);
  std::optional<Progression> Mask(const Progression& a, uint32_t mask);
  std::optional<Progression> Or(const Progression& a, const Progression& b);
  std::optional<Progression> Clamp(Op op, Type type, const Progression& a, const Value& bound);

  Builder& builder_;
  WaveLoop& loop_;
  WaveLoop::InPrologue in_prologue_;
  Value assumed_ = Value::Bool(true);
};

}  // namespace wavejit::jit
