#pragma once

#include "jit/ir/shape.h"
#include "llvm/ADT/DenseMap.h"

namespace wavejit::jit::ir {

// Follows a value's operands for its shape, with the assumptions that are likely.
class ShapeFinder {
 public:
  // With `trusts_lanes`, it takes the lanes of a select to agree.
  ShapeFinder(Builder& builder, bool trusts_lanes) : ir_(builder), trusts_lanes_(trusts_lanes) {}

  // The shape need only hold in the lanes of the mask.
  std::optional<Shape> Find(Node* value, Node* lanes, unsigned depth = 0);

 private:
  std::optional<Shape> Derive(Node* value, Node* lanes, unsigned depth);
  std::optional<Shape> OfSelect(const Node& select, Node* lanes, unsigned depth);

  Builder& ir_;
  const bool trusts_lanes_;
  llvm::DenseMap<std::pair<Node*, Node*>, std::optional<Shape>> found_;
};

}  // namespace wavejit::jit::ir
