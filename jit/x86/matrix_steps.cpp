#include <string>

#include "jit/x86/matrix.h"
#include "jit/x86/product_operands.h"

namespace wavejit::jit::x86 {
namespace {

// Calls `body` with each multiple of `stride` below `end`, of which there must be one.
void Count(Builder& builder, uint64_t end, uint64_t stride,
           llvm::function_ref<void(llvm::Value*)> body) {
  llvm::IRBuilder<>& ir = builder.ir;
  llvm::BasicBlock* before = ir.GetInsertBlock();
  llvm::BasicBlock* loop = builder.NewBlock("count");
  ir.CreateBr(loop);
  ir.SetInsertPoint(loop);
  llvm::PHINode* counter = ir.CreatePHI(ir.getInt64Ty(), 2);
  counter->addIncoming(ir.getInt64(0), before);
  body(counter);
  llvm::Value* next = ir.CreateAdd(counter, ir.getInt64(stride));
  counter->addIncoming(next, ir.GetInsertBlock());
  llvm::BasicBlock* after = builder.NewBlock("counted");
  ir.CreateCondBr(ir.CreateICmpNE(next, ir.getInt64(end)), loop, after);
  ir.SetInsertPoint(after);
}

}  // namespace

Value LowerSteppedProduct(Builder& builder, const MatrixProduct& product, unsigned products,
                          llvm::function_ref<Value(Builder&, LoadParameter)> step) {
  llvm::IRBuilder<>& ir = builder.ir;
  ProductOperands operands = MapOperands(builder, product);
  Repeater repeater(ir);
  StageOperands(operands, product.factor, repeater);
  const unsigned row = builder.geometry.row_bytes();
  const unsigned chunk = 4 * builder.geometry.chunk_lanes;
  const unsigned rows = product.c.type.length;
  llvm::Value* sums = builder.StackBytes(("sums" + std::to_string(rows)).c_str(), rows * row);
  uint64_t stored = 0;
  for (const Value& element : *product.c.elements) {
    for (llvm::Value* each : builder.Chunks(element))
      ir.CreateStore(repeater.Repeat(each), builder.At(sums, stored++ * chunk));
  }

  Geometry narrow = builder.geometry;
  narrow.chunks_in_loop = 2;  // They share their loads of A.
  Builder inner(ir.getContext(), narrow);
  inner.takes_any_nan = true;
  // A sum's steps depend on each other, so the sums are the inner loop.
  Count(builder, operands.steps, products, [&](llvm::Value* k) {
    llvm::Value* a_step = operands.a.AtStep(k);
    llvm::Value* b_step = operands.b.AtStep(k);
    llvm::Value* offsets_step = operands.b_offsets ? operands.b_offsets->AtStep(k) : nullptr;
    Count(builder, stored, narrow.chunks(), [&](llvm::Value* piece) {
      llvm::Value* into_a = operands.a.DistanceToPiece(piece);
      llvm::Value* a = builder.InRegister(ir.CreatePtrAdd(a_step, into_a));
      llvm::Value* b =
          builder.InRegister(ir.CreatePtrAdd(b_step, operands.b.DistanceToPiece(piece)));
      llvm::Value* offsets = operands.b_offsets ? ir.CreatePtrAdd(offsets_step, into_a) : nullptr;
      llvm::Value* sum = ir.CreateGEP(builder.ChunkType(), sums, piece);
      const auto load = [&](unsigned place, bool again) {
        const unsigned factor = place / product.dwords;
        if (factor == 2 * products) return inner.LoadRow(sum, again);
        const llvm::IRBuilder<>::InsertPointGuard guard(ir);
        ir.SetInsertPoint(inner.ir.GetInsertBlock());
        const bool is_a = factor < products;
        const MatrixOperand& operand = is_a ? operands.a : operands.b;
        llvm::Value* address = builder.At(operand.Later(is_a ? a : b, factor % products),
                                          uint64_t{place % product.dwords} * row);
        Value::Parts chunks;
        for (unsigned i = 0; i < narrow.chunks(); ++i) {
          llvm::Value* selected = address;
          if (!is_a && operands.b_offsets) {
            llvm::Value* offset =
                operands.b_offsets->LoadFirstDword(operands.a.Later(offsets, factor % products), i);
            selected = ir.CreatePtrAdd(address, ir.CreateZExt(offset, ir.getInt64Ty()));
          }
          chunks.push_back(ir.CreateBitCast(operand.Load(selected, i, again), builder.ChunkType()));
        }
        return inner.Varying(pcode::kU32, std::move(chunks));
      };
      inner.ir.SetInsertPoint(ir.GetInsertBlock());
      inner.StoreRow(step(inner, load), sum);
      ir.SetInsertPoint(inner.ir.GetInsertBlock());
    });
  });
  std::vector<Value> elements(rows);
  for (uint64_t i = 0; i < rows; ++i)
    elements[i] = builder.LoadRow(builder.At(sums, i * row)).As(product.c.type.element());
  return Value::Array(std::move(elements));
}

}  // namespace wavejit::jit::x86
