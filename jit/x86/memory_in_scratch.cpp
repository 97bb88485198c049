// Scratch is held as [dword][lane]. Native code reaches the part that a service has zeroed.

#include "jit/x86/memory.h"
#include "jit/x86/scattered_access.h"

namespace wavejit::jit::x86 {
namespace {

using pcode::kU32;
using pcode::kU64;

// More than a lane can have, and too few for an offset into the wave's scratch to wrap.
constexpr uint32_t kTooManyBytes = 1 << 24;

class Scratch {
 public:
  Scratch(Builder& builder, WaveState& state, const LaneAddresses& where, unsigned bytes)
      : builder_(builder),
        where_(where),
        bytes_(bytes),
        at_(builder.Apply(Op::kAdd, where.address, where.offset)) {
    llvm::IRBuilder<>& ir = builder.ir;
    const auto member = [&](size_t offset) {
      return builder.Uniform(kU32, ir.CreateLoad(ir.getInt32Ty(), state.Member(offset)));
    };
    host_ = ir.CreateLoad(ir.getPtrTy(), state.Member(offsetof(Wave, scratch)));
    dwords_ =
        builder.Apply(Op::kMin, member(offsetof(Wave, zeroed_scratch_dwords)),
                      builder.Apply(Op::kShiftRight, member(offsetof(Wave, scratch_bytes)), 2));
  }

  // Whether all lanes name the same whole dwords, which are then rows like those of registers.
  bool MayBeRows() const { return at_.kind != Value::kVarying && bytes_ >= 4; }
  Value HasRows() const {
    const Value end = builder_.Apply(Op::kAdd, Aligned(), bytes_);
    return builder_.Apply(Op::kLessOrEqual, end, builder_.Apply(Op::kMultiply, dwords_, 4));
  }
  llvm::Value* Row(unsigned dword) const {
    const unsigned lanes = builder_.geometry.wave_size;
    const Value first = builder_.Apply(Op::kMultiply, builder_.Resize(at_, kU64), lanes);
    return builder_.At(builder_.ir.CreatePtrAdd(host_, builder_.Scalar(first)),
                       uint64_t{4} * lanes * dword);
  }

  // For at most a dword.
  ScatteredAccess Scattered() const {
    Builder& b = builder_;
    const unsigned lanes = b.geometry.wave_size;
    const Value at = Aligned();
    const Value row = b.Apply(Op::kMultiply, b.Apply(Op::kAnd, at, ~3U), lanes);
    Value in_row = b.Apply(Op::kMultiply, b.Lane(), 4);
    if (bytes_ < 4) in_row = b.Apply(Op::kAdd, in_row, b.Apply(Op::kAnd, at, 3));
    llvm::Value* size =
        b.Scalar(b.Apply(Op::kMultiply, b.Resize(dwords_, kU64), uint64_t{4} * lanes));
    return {b,
            {.size = size, .host = host_, .backed_size = size},
            b.Apply(Op::kAdd, row, in_row),
            Value::U32(0),
            where_.lanes,
            bytes_};
  }

 private:
  // The address, or else one that is out of bounds.
  Value Aligned() const {
    Builder& b = builder_;
    const Value rest = b.Apply(Op::kAnd, at_, std::min(bytes_, 4U) - 1);
    return b.Apply(Op::kMin, b.Apply(Op::kOr, at_, b.Apply(Op::kMultiply, rest, kTooManyBytes)),
                   kTooManyBytes);
  }

  Builder& builder_;
  const LaneAddresses& where_;
  unsigned bytes_;
  Value at_;
  llvm::Value* host_;
  Value dwords_;  // For each lane.
};

}  // namespace

std::vector<Value> MemoryLowering::LoadFromScratch() {
  const Scratch scratch(builder_, state_, where_, bytes_);
  Choice choice(builder_);
  if (scratch.MayBeRows()) {
    const auto load = [&] {
      std::vector<Value> dwords(bytes_ / 4);
      for (unsigned i = 0; i < dwords.size(); ++i) dwords[i] = builder_.LoadRow(scratch.Row(i));
      return Value::Array(std::move(dwords));
    };
    choice.If(scratch.HasRows(), load, /*likely=*/true);
  } else if (bytes_ <= 4) {
    ScatteredAccess access = scratch.Scattered();
    choice.If(access.IsInBounds(), [&] { return Value::Array({access.Load()}); }, /*likely=*/true);
  }
  return *choice.Otherwise(Value::Array(LoadByService())).elements;
}

void MemoryLowering::StoreToScratch(llvm::ArrayRef<Value> dwords) {
  const Scratch scratch(builder_, state_, where_, bytes_);
  std::optional<Branch> if_inside;
  if (scratch.MayBeRows()) {
    if_inside.emplace(builder_, scratch.HasRows(), /*likely=*/true);
    const Value active = builder_.LaneBit(where_.lanes);
    for (const auto& [i, dword] : llvm::enumerate(dwords)) {
      builder_.BlendIntoRow(dword, scratch.Row(i), active);
    }
  } else if (bytes_ == 4 && builder_.HasMaskRegisters()) {
    ScatteredAccess access = scratch.Scattered();
    if_inside.emplace(builder_, access.IsInBounds(), /*likely=*/true);
    access.Store(dwords);
  }
  if (if_inside) if_inside->Otherwise();
  StoreByService(dwords);
  if (if_inside) if_inside->Join();
}

}  // namespace wavejit::jit::x86
