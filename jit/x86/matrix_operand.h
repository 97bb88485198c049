#pragma once

#include <optional>
#include <vector>

#include "jit/x86/builder.h"
#include "jit/x86/matrix_repeater.h"

namespace wavejit::jit::x86 {

// A matrix operand in memory. It is read in pieces: host vectors of its sums' type.
class MatrixOperand {
 public:
  using Places = std::vector<uint32_t>;  // Each is an element's number times WAVE, plus a lane.

  // A step reaches `reach` elements.
  static MatrixOperand Map(Builder& builder, const Value& elements, const Value& starts,
                           const Value& steps, unsigned reach);

  // Stores the chunks that the maps reach, times `factor`. Pairs of halves convert quickest when
  // they may stay side by side, which suits an operand that is only broadcast.
  void Stage(const char* name, const Value& factor, bool keeps_pairs, Repeater& repeater);

  // The same maps over other elements, of which there must be as many.
  MatrixOperand Over(const Value& elements) const;

  // Where the piece's lanes start. Pieces with equal starts read the same values.
  llvm::ArrayRef<uint32_t> Starts(size_t piece) const;
  // The address that step `k`, a run-time value, reads from.
  llvm::Value* AtStep(llvm::Value* k) const;
  // The same for the step that is `steps` later, if all lie as those from the first do.
  llvm::Value* Later(llvm::Value* at_step, unsigned steps) const;
  // In bytes, from the first piece to one that is chosen at run time.
  llvm::Value* DistanceToPiece(llvm::Value* piece) const;
  llvm::Value* Load(llvm::Value* at_step, size_t piece, bool is_volatile = false) const;
  // Where the one element lies that all the piece's lanes read; null if they read several.
  llvm::Value* SharedElement(llvm::Value* at_step, size_t piece) const;
  llvm::Value* LoadFirstDword(llvm::Value* at_step, size_t piece) const;

  unsigned count() const { return type_.length * (holds_pairs_ ? 2 : 1); }
  unsigned element_bytes() const { return type_.bits / 8; }

 private:
  explicit MatrixOperand(Builder& builder) : builder_(&builder) {}

  void SetElements(const Value& elements, bool holds_pairs);
  unsigned PieceLanes() const { return builder_->geometry.chunk_lanes * 4 / element_bytes(); }
  // Where the wave's registers hold the elements just as they would be staged, or null.
  llvm::Value* FindInRegisters(const Repeater& repeater) const;
  uint32_t ByteOffset(uint32_t place) const;
  void Store(llvm::Value* piece, uint32_t offset, const Value& factor) const;
  void StagePairs(llvm::Value* chunk, uint32_t place, const Value& factor) const;

  Builder* builder_;
  Type type_;
  std::vector<Value::Parts> parts_;  // Of each element: its pieces, or a pair's chunks.
  Places starts_;
  Places steps_;
  std::vector<bool> chunk_is_read_;
  bool holds_pairs_ = false;
  bool keeps_pairs_ = false;
  llvm::Value* buffer_ = nullptr;
  llvm::Value* step_offsets_ = nullptr;
};

// A 32- or 64-bit value's lanes in order, as pieces, and back.
Value::Parts ToPieces(Builder& builder, const Value& value);
Value FromPieces(Builder& builder, Type type, llvm::ArrayRef<llvm::Value*> pieces);

}  // namespace wavejit::jit::x86
