#include "jit/passes/shape_finder.h"

namespace wavejit::jit::ir {
namespace {

constexpr unsigned kMaxShapeDepth = 40;

bool Ascends(const Shape& shape) {
  const Node* offsets = shape.offsets;
  return llvm::SignExtend64(offsets->InLane(1) - offsets->InLane(0), offsets->width()) > 0;
}

}  // namespace

std::optional<Shape> ShapeFinder::Find(Node* value, Node* lanes, unsigned depth) {
  if (value->type == kBool) return std::nullopt;
  if (std::optional<Shape> plain = Shape::OfPlain(ir_, value)) return plain;
  if (!IsInteger(value->op) || depth == kMaxShapeDepth) return std::nullopt;
  if (const auto found = found_.find({value, lanes}); found != found_.end()) return found->second;
  const std::optional<Shape> shape = Derive(value, lanes, depth + 1);
  return found_[{value, lanes}] = shape;
}

std::optional<Shape> ShapeFinder::Derive(Node* value, Node* lanes, unsigned depth) {
  if (value->op == Op::kSelect) return OfSelect(*value, lanes, depth);
  llvm::SmallVector<Shape, 2> shapes;
  for (Node* operand : value->operands) {
    const std::optional<Shape> shape = Find(operand, lanes, depth);
    if (!shape) return std::nullopt;
    shapes.push_back(*shape);
  }
  return DeriveShape(ir_, *value, shapes);
}

// Code chooses between addresses at the edges of an array, and merges them under EXEC. Elsewhere,
// all the lanes take one operand.
std::optional<Shape> ShapeFinder::OfSelect(const Node& select, Node* lanes, unsigned depth) {
  if (select[0]->varies && !trusts_lanes_) return std::nullopt;
  const std::optional<Shape> yes = Find(select[1], lanes, depth);
  const std::optional<Shape> no = Find(select[2], lanes, depth);
  if (!yes || !no) return std::nullopt;
  Node* taking = ir_.And(ir_.Ballot(select[0]), lanes);
  Node* by_all = ir_.Equal(taking, lanes);
  Node* by_none = ir_.Equal(taking, 0U);
  const bool are_alike = yes->stride == no->stride && yes->steps == no->steps &&
                         !ir_.Subtract(yes->offsets, no->offsets)->varies;
  if (are_alike && !(yes->IsUniform() && select[0]->varies)) {
    Shape shape = *no;
    shape.base =
        ir_.Select(by_none, no->base, ir_.Add(yes->base, ir_.Subtract(yes->offsets, no->offsets)));
    Node* holds_if_taken = ir_.And(by_all, yes->holds);
    shape.holds = ir_.Select(by_none, no->holds, holds_if_taken);
    return shape;
  }
  const auto rank = [](const Shape& shape) {
    return shape.IsUniform() ? 0 : Ascends(shape) ? 2 : 1;
  };
  if (rank(*yes) == rank(*no)) return std::nullopt;
  Shape shape = rank(*yes) > rank(*no) ? *yes : *no;
  shape.holds = ir_.And(shape.holds, rank(*yes) > rank(*no) ? by_all : by_none);
  return shape;
}

}  // namespace wavejit::jit::ir
