#include "jit/ir/shape.h"

#include <bit>

#include "llvm/Support/MathExtras.h"

namespace wavejit::jit::ir {
namespace {

using MaybeShape = std::optional<Shape>;

// Steps, offsets and strides below this can be multiplied and added in 64 bits.
constexpr uint64_t kMaxDistance = uint64_t{1} << 31;
// Rows that an argument sets apart are taken to fit in this many bits.
constexpr unsigned kUsualStrideBits = 24;

class Rules {
 public:
  explicit Rules(Builder& builder) : ir_(builder) {}

  // Constants go with the offsets, where rules can see their bits.
  Shape Plain(Node* base, Node* offsets, Node* holds) {
    Node* zero = ir_.Constant(base->type, 0);
    if (base->IsConstant()) return {zero, ir_.Add(offsets, base), zero, zero, holds};
    if (base->op == Op::kAdd && (*base)[1]->IsConstant()) {
      return {(*base)[0], ir_.Add(offsets, (*base)[1]), zero, zero, holds};
    }
    return {base, offsets, zero, zero, holds};
  }

  Shape Strided(Node* base, Node* offsets, Node* stride, Node* steps, Node* holds) {
    if (!steps->varies) return Plain(ir_.Add(base, ir_.Multiply(stride, steps)), offsets, holds);
    Shape shape = Plain(base, offsets, holds);
    shape.stride = stride;
    shape.steps = steps;
    return shape;
  }

  std::optional<Extent> Rebase(const Shape& a) {
    Node* least_offset = Least(a.offsets);
    Node* least_step = Least(a.steps);
    Shape shape = {ir_.Add(ir_.Add(a.base, ir_.Multiply(a.stride, least_step)), least_offset),
                   ir_.Subtract(a.offsets, least_offset), a.stride,
                   ir_.Subtract(a.steps, least_step), a.holds};
    if (std::max(shape.offsets->highest, shape.steps->highest) >= kMaxDistance) return std::nullopt;
    if (a.stride->width() == 64) shape.holds = ir_.And(a.holds, ir_.Less(a.stride, kMaxDistance));
    return Extent{shape, ir_.Add(ir_.Multiply(ir_.Extend(a.stride), shape.steps->highest),
                                 shape.offsets->highest)};
  }

  Node* DoesNotWrap(const Extent& extent, bool is_signed) {
    Node* base = extent.shape.base;
    const uint64_t highest = LowBits(base->width() - (is_signed ? 1 : 0));
    if (base->width() == 32 && !extent.span->IsConstant()) {
      return ir_.AtMost(ir_.Add(ir_.Extend(base, is_signed), extent.span), ir_.U64(highest), true);
    }
    Node* span = base->width() == 32 ? ir_.Low(extent.span) : extent.span;
    return ir_.AtMost(base, ir_.Subtract(ir_.Constant(base->type, highest), span), is_signed);
  }

  MaybeShape Derive(const Node& node, llvm::ArrayRef<Shape> x) {
    switch (node.op) {
      case Op::kAdd:
        return Add(x[0], x[1]);
      case Op::kSubtract:
        return Add(x[0], Scale(x[1], ir_.Constant(node.type, UINT64_MAX)));
      case Op::kMultiply:
        return x[1].IsUniform()   ? Multiply(x[0], ValueOf(x[1]), x[1].holds)
               : x[0].IsUniform() ? Multiply(x[1], ValueOf(x[0]), x[0].holds)
                                  : std::nullopt;
      case Op::kShiftLeft:
        if (!x[1].IsUniform()) return std::nullopt;
        return Multiply(x[0], ir_.ShiftLeft(ir_.Constant(node.type, 1), ValueOf(x[1])), x[1].holds);
      case Op::kShiftRight:
        if (!node[1]->IsConstant()) return std::nullopt;
        return ShiftRight(x[0], node[1]->immediate % node.width(), node.is_signed());
      case Op::kAnd:
        if (node[1]->IsConstant() && llvm::isShiftedMask_64(node[1]->immediate))
          return Field(x[0], node[1]->immediate);
        [[fallthrough]];
      case Op::kOr:
      case Op::kXor:
        if (node.op == Op::kXor && node[1]->IsAllOnes()) return Add(Scale(x[0], node[1]), x[1]);
        return Bitwise(node.op, x[0], x[1]);
      case Op::kMin:
      case Op::kMax:
        return x[1].IsUniform() ? Clamp(node, x[0], x[1]) : std::nullopt;
      case Op::kExtend:
        return Extend(x[0], node.is_signed());
      case Op::kLow:
        return Low(x[0]);
      case Op::kHigh: {
        const MaybeShape high = ShiftRight(x[0], 32, false);
        return high ? MaybeShape(Low(*high)) : std::nullopt;
      }
      case Op::kPair: {
        const MaybeShape low = x[1].offsets->varies ? std::nullopt : Extend(x[0], false);
        if (!low) return std::nullopt;
        // A stride of 64 bits seldom has a high dword.
        Node* holds = ir_.And(x[1].holds, ir_.Equal(x[1].stride, 0U));
        return Add(*low, Plain(ir_.Pair(ir_.U32(0), ValueOf(x[1])), ir_.U64(0), holds));
      }
      default:
        return std::nullopt;
    }
  }

 private:
  // Their sum is the shape that was cut. `low` lies below a power of two, and `high` is a multiple.
  struct Parts {
    Shape low;
    Shape high;
  };

  Node* ValueOf(const Shape& uniform) { return ir_.Add(uniform.base, uniform.offsets); }

  // The lane that is least, as distances from the first go.
  Node* Least(const Node* known) {
    int64_t least = 0;
    for (unsigned lane = 0; lane < ir_.function.wave_size; ++lane) {
      least = std::min(least,
                       llvm::SignExtend64(known->InLane(lane) - known->InLane(0), known->width()));
    }
    return ir_.Constant(known->type, known->InLane(0) + least);
  }

  MaybeShape Add(const Shape& a, const Shape& b) {
    const bool shares_stride = !a.HasStride() || !b.HasStride() || a.stride == b.stride;
    if (!shares_stride && a.steps != b.steps) return std::nullopt;
    Node* stride = !shares_stride  ? ir_.Add(a.stride, b.stride)
                   : a.HasStride() ? a.stride
                                   : b.stride;
    Node* steps = shares_stride ? ir_.Add(a.steps, b.steps) : a.steps;
    Node* base = ir_.Add(a.base, b.base);
    Node* offsets = ir_.Add(a.offsets, b.offsets);
    return Strided(base, offsets, stride, steps, ir_.And(a.holds, b.holds));
  }

  Shape Scale(const Shape& a, Node* constant) {
    Node* base = ir_.Multiply(a.base, constant);
    Node* offsets = ir_.Multiply(a.offsets, constant);
    return Strided(base, offsets, a.stride, ir_.Multiply(a.steps, constant), a.holds);
  }

  MaybeShape Multiply(Shape a, Node* factor, Node* holds) {
    a.holds = ir_.And(a.holds, holds);
    if (factor->IsConstant()) return Scale(a, factor);
    Node* zero = ir_.Constant(factor->type, 0);
    if (!a.HasStride())
      return Strided(ir_.Multiply(a.base, factor), zero, factor, a.offsets, a.holds);
    if (a.offsets->varies) return std::nullopt;
    Node* base = ir_.Multiply(ValueOf(a), factor);
    return Strided(base, zero, ir_.Multiply(a.stride, factor), a.steps, a.holds);
  }

  // Gives each part to `convert`, once no lane has wrapped.
  MaybeShape Unwrapped(const Shape& a, bool is_signed,
                       llvm::function_ref<Node*(Node*, bool)> convert, bool converts_stride) {
    const std::optional<Extent> extent = Rebase(a);
    if (!extent) return std::nullopt;
    const Shape& x = extent->shape;
    Node* holds = ir_.And(x.holds, DoesNotWrap(*extent, is_signed));
    Node* base = convert(x.base, is_signed);
    Node* offsets = convert(x.offsets, false);
    Node* stride = converts_stride ? convert(x.stride, false) : x.stride;
    return Strided(base, offsets, stride, convert(x.steps, false), holds);
  }

  MaybeShape Extend(const Shape& a, bool is_signed) {
    return Unwrapped(a, is_signed, [&](Node* x, bool sign) { return ir_.Extend(x, sign); }, true);
  }

  Shape Low(const Shape& a) {
    const std::array low = {ir_.Low(a.base), ir_.Low(a.offsets), ir_.Low(a.stride),
                            ir_.Low(a.steps)};
    return Strided(low[0], low[1], low[2], low[3], a.holds);
  }

  std::optional<Parts> Cut(const Shape& a, unsigned bits) {
    const uint64_t mask = LowBits(bits);
    const std::optional<Extent> extent = Rebase(a);
    const bool is_narrow = extent && extent->shape.offsets->highest <= mask &&
                           (!a.HasStride() || bits >= kUsualStrideBits);
    if ((a.steps->ones & mask) == 0) {
      // The lanes keep their own low bits, if the base's add no carry to them.
      Node* shared = ir_.And(a.offsets, mask)->varies ? ir_.Constant(a.base->type, 0)
                                                      : ir_.And(a.offsets, mask);
      Node* base = ir_.Add(a.base, shared);
      Node* offsets = ir_.Subtract(a.offsets, shared);
      Node* low_base = ir_.And(base, mask);
      Node* low_offsets = ir_.And(offsets, mask);
      Node* fits = ir_.AtMost(low_base, ir_.Constant(base->type, mask - low_offsets->highest));
      if (fits->Is(1) || !is_narrow) {
        Node* holds = ir_.And(a.holds, fits);
        Node* high_base = ir_.And(base, ~mask);
        return Parts{Plain(low_base, low_offsets, holds),
                     Strided(high_base, ir_.And(offsets, ~mask), a.stride, a.steps, holds)};
      }
    }
    if (!is_narrow) return std::nullopt;
    // All lanes agree above those bits.
    const Shape& x = extent->shape;
    Node* low_base = ir_.And(x.base, mask);
    Node* holds =
        ir_.And(x.holds, ir_.AtMost(ir_.Add(ir_.Extend(low_base), extent->span), ir_.U64(mask)));
    Node* high_base = ir_.And(x.base, ~mask);
    return Parts{Strided(low_base, x.offsets, x.stride, x.steps, holds),
                 Plain(high_base, ir_.Constant(x.base->type, 0), holds)};
  }

  MaybeShape ShiftRight(const Shape& a, unsigned count, bool is_signed) {
    const std::optional<Parts> parts = Cut(a, count);
    if (!parts) return std::nullopt;
    const auto shift = [&](Node* x, bool sign) { return ir_.ShiftRight(x, uint64_t{count}, sign); };
    return Unwrapped(parts->high, is_signed, shift, false);
  }

  MaybeShape Field(Shape a, uint64_t mask) {
    if (const unsigned end = std::bit_width(mask); end < a.base->width()) {
      const std::optional<Parts> parts = Cut(a, end);
      if (!parts) return std::nullopt;
      a = parts->low;
    }
    if (mask % 2 != 0) return a;
    const std::optional<Parts> parts = Cut(a, std::countr_zero(mask));
    return parts ? MaybeShape(parts->high) : std::nullopt;
  }

  // The bases and the offsets are combined apart, if the bases have none of the bits in which lanes
  // differ.
  MaybeShape Bitwise(Op op, const Shape& a, const Shape& b) {
    if (a.HasStride() || b.HasStride()) return std::nullopt;
    uint64_t differing = 0;
    for (const Shape* x : {&a, &b}) differing |= ir_.Xor(x->offsets, x->offsets->InLane(0))->ones;
    const auto base_of = [&](const Shape& x) {
      return ir_.Add(x.base, x.offsets->InLane(0) & ~differing);
    };
    Node* left = base_of(a);
    Node* right = base_of(b);
    Node* holds = ir_.And(a.holds, b.holds);
    holds = ir_.And(holds, ir_.Equal(ir_.And(left, differing), uint64_t{0}));
    Node* offsets = ir_.And(a.offsets, differing);
    if (op == Op::kAnd && b.IsUniform() && !b.base->Is(0)) {
      // A mask that the code computes mostly wraps an index round a power of two.
      right = ValueOf(b);
      holds = ir_.And(holds, ir_.Equal(ir_.And(right, differing), differing));
    } else {
      holds = ir_.And(holds, ir_.Equal(ir_.And(right, differing), uint64_t{0}));
      offsets = ir_.Binary(op, offsets, ir_.And(b.offsets, differing));
    }
    return Plain(ir_.Binary(op, left, right), offsets, holds);
  }

  // Only the waves at an edge of the grid usually reach a bound.
  MaybeShape Clamp(const Node& node, Shape a, const Shape& bound) {
    const std::optional<Extent> extent = Rebase(a);
    if (!extent) return std::nullopt;
    Node* first = extent->shape.base;
    Node* last = ir_.Add(first, first->width() == 32 ? ir_.Low(extent->span) : extent->span);
    Node* limit = ValueOf(bound);
    Node* inside = node.op == Op::kMin ? ir_.AtMost(last, limit, node.is_signed())
                                       : ir_.AtMost(limit, first, node.is_signed());
    a.holds = ir_.And(extent->shape.holds, bound.holds);
    a.holds = ir_.And(a.holds, DoesNotWrap(*extent, node.is_signed()));
    a.holds = ir_.And(a.holds, inside);
    return a;
  }

  Builder& ir_;
};

}  // namespace

std::optional<Shape> Shape::OfPlain(Builder& builder, Node* value) {
  const bool is_sum = value->op == Op::kAdd && (*value)[0]->IsKnown() && !(*value)[1]->varies;
  if (value->varies && !value->IsKnown() && !is_sum) return std::nullopt;
  Node* holds = builder.Bool(true);
  if (is_sum) return Rules(builder).Plain((*value)[1], (*value)[0], holds);
  Node* zero = builder.Constant(value->type, 0);
  return value->varies ? Rules(builder).Plain(zero, value, holds)
                       : Rules(builder).Plain(value, zero, holds);
}

std::optional<Extent> ExtentOf(Builder& builder, const Shape& shape) {
  return Rules(builder).Rebase(shape);
}

Node* DoesNotWrap(Builder& builder, const Extent& extent, bool is_signed) {
  return Rules(builder).DoesNotWrap(extent, is_signed);
}

Shape AddShapes(Builder& builder, const Shape& a, Node* uniform) {
  const Shape b = *Shape::OfPlain(builder, uniform);
  Node* base = builder.Add(a.base, b.base);
  return Rules(builder).Strided(base, builder.Add(a.offsets, b.offsets), a.stride, a.steps,
                                a.holds);
}

std::optional<Shape> DeriveShape(Builder& builder, const Node& node,
                                 llvm::ArrayRef<Shape> operands) {
  const std::optional<Shape> shape = Rules(builder).Derive(node, operands);
  return shape && !shape->holds->Is(0) ? shape : std::nullopt;
}

}  // namespace wavejit::jit::ir
