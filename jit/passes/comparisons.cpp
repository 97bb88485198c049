#include "jit/ir/rewriter.h"
#include "jit/passes/passes.h"
#include "jit/passes/shape_finder.h"

namespace wavejit::jit::ir {
namespace {

// A comparison's value in all the lanes, and the condition under which it is so.
struct Decision {
  Node* value;
  Node* holds;
};

std::optional<Decision> Decide(Builder& ir, const Node& comparison,
                               const std::array<Shape, 2>& sides) {
  const auto compare = [&](Node* a, Node* b) {
    return ir.Apply(comparison.op, kBool, {a, b}, comparison.from);
  };
  Node* holds = ir.And(sides[0].holds, sides[1].holds);
  if (llvm::all_of(sides,
                   [](const Shape& side) { return side.base->Is(0) && !side.HasStride(); })) {
    return Decision{compare(sides[0].offsets, sides[1].offsets), holds};
  }
  const size_t varying = sides[1].IsUniform() ? 0 : 1;
  const Shape& other = sides[1 - varying];
  const std::optional<Extent> extent =
      other.IsUniform() ? ExtentOf(ir, sides[varying]) : std::nullopt;
  if (!extent) return std::nullopt;
  holds = ir.And(holds, extent->shape.holds);
  Node* bound = ir.Add(other.base, other.offsets);
  Node* first = extent->shape.base;
  if (extent->span->Is(0))
    return Decision{varying == 0 ? compare(first, bound) : compare(bound, first), holds};
  if (comparison.op == Op::kEqual) {
    return Decision{ir.Bool(false),
                    ir.And(holds, ir.Less(extent->span, ir.Extend(ir.Subtract(bound, first))))};
  }
  Node* last = ir.Add(first, first->width() == 32 ? ir.Low(extent->span) : extent->span);
  const auto at = [&](Node* lane) {
    return varying == 0 ? compare(lane, bound) : compare(bound, lane);
  };
  holds = ir.And(holds, DoesNotWrap(ir, *extent, comparison.is_signed()));
  Node* value = at(first);
  return Decision{value, ir.And(holds, ir.Equal(value, at(last)))};
}

}  // namespace

void DecideComparisons(Function& function, PassContext& /*context*/) {
  Rewriter rewriter(function);
  Builder& ir = rewriter.ir;
  ShapeFinder shapes(ir, /*trusts_lanes=*/false);
  rewriter.Run([&](const Node& old) -> Node* {
    // What a workgroup's waves share is computed once anyway.
    if (old.op != Op::kBallot || old.scope != Scope::kWave) return nullptr;
    Node* comparison = rewriter[old[0]];
    if (comparison->op != Op::kLess && comparison->op != Op::kEqual) return nullptr;
    const std::optional<Shape> left = shapes.Find((*comparison)[0], ir.AllLanes());
    const std::optional<Shape> right = left ? shapes.Find((*comparison)[1], ir.AllLanes()) : left;
    const std::optional<Decision> decision =
        right ? Decide(ir, *comparison, {*left, *right}) : std::nullopt;
    if (!decision) return nullptr;
    Node* quick = ir.Ballot(decision->value);
    Node* fails = ir.Not(decision->holds);
    return ir.Rarely(fails, quick, ir.Ballot(comparison));
  });
}

}  // namespace wavejit::jit::ir
