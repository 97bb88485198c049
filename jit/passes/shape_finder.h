#pragma once

#include "jit/ir/shape.h"
#include "llvm/ADT/DenseMap.h"

namespace wavejit::jit::ir {

// Follows a value's operands for its shape, with the assumptions that are likely.
class ShapeFinder {
 public:
  explicit ShapeFinder(Builder& builder) : ir_(builder) {}

  // The shape need only hold in the lanes of the mask.
  std::optional<Shape> Find(Node* value, Node* lanes, unsigned depth = 0);

 private:
  std::optional<Shape> Derive(Node* value, Node* lanes, unsigned depth);
  std::optional<Shape> OfSelect(const Node& select, Node* lanes, unsigned depth);

  Builder& ir_;
  llvm::DenseMap<std::pair<Node*, Node*>, std::optional<Shape>> found_;
};

}  // namespace wavejit::jit::ir
