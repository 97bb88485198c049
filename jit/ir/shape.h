#pragma once

#include "jit/ir/builder.h"

namespace wavejit::jit::ir {

// An integer whose lanes are base + stride * steps + offsets, modulo its width. The base and the
// stride are uniform, and the steps and the offsets are known. Most addresses have a shape.
struct Shape {
  // For a value that is uniform, known, or the sum of two such.
  static std::optional<Shape> OfPlain(Builder& builder, Node* value);

  bool HasStride() const { return !steps->Is(0); }
  bool IsUniform() const { return !HasStride() && !offsets->varies; }

  Node* base;
  Node* offsets;
  Node* stride;
  Node* steps;
  Node* holds;  // A uniform condition. Where it is false, the shape says nothing.
};

// A shape whose lowest steps and offsets are 0, so that its base is the least of its lanes.
struct Extent {
  Shape shape;
  Node* span;  // A u64, from the base to the highest lane at most.
};

// Nothing if the lanes lie too far apart.
std::optional<Extent> ExtentOf(Builder& builder, const Shape& shape);

// Whether no lane of the extent has wrapped, as a signed or an unsigned number.
Node* DoesNotWrap(Builder& builder, const Extent& extent, bool is_signed);

Shape AddShapes(Builder& builder, const Shape& a, Node* uniform);

// The shape of a node whose operands have these. Some rules hold only while no carry falls between
// the lanes. They assume that where it is likely, and else give nothing.
std::optional<Shape> DeriveShape(Builder& builder, const Node& node,
                                 llvm::ArrayRef<Shape> operands);

}  // namespace wavejit::jit::ir
