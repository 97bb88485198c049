#include "jit/x86/matrix.h"

#include <algorithm>
#include <numeric>

#include "jit/x86/floats.h"
#include "jit/x86/product_operands.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/InlineAsm.h"

namespace wavejit::jit::x86 {
namespace {

// Each dword of `a` and `b` is two i16s, and `sum` gets both products.
llvm::Value* AddPairProducts(Builder& builder, llvm::Value* a, llvm::Value* b, llvm::Value* sum) {
  llvm::IRBuilder<>& ir = builder.ir;
  llvm::Type* piece = sum->getType();
  llvm::Value* products = builder.HostInstruction("vpmaddwd", a, b);
  return ir.CreateBitCast(ir.CreateAdd(ir.CreateBitCast(sum, products->getType()), products),
                          piece);
}

// HostFma(b, splat(*a), sum) as one host instruction.
llvm::Value* FmaFromMemory(llvm::IRBuilder<>& ir, llvm::Value* a, llvm::Value* b,
                           llvm::Value* sum) {
  llvm::Type* piece = sum->getType();
  const char* text = piece->getScalarSizeInBits() == 64 ? "vfmadd231pd ${2}{1to8}, $1, $0"
                                                        : "vfmadd231ps ${2}{1to16}, $1, $0";
  auto* signature = llvm::FunctionType::get(piece, {piece, a->getType(), piece}, false);
  llvm::CallInst* call =
      ir.CreateCall(llvm::InlineAsm::get(signature, text, "=v,v,*m,0", false), {b, a, sum});
  call->addParamAttr(1, llvm::Attribute::get(ir.getContext(), llvm::Attribute::ElementType,
                                             piece->getScalarType()));
  call->setOnlyReadsMemory();
  call->setDoesNotThrow();
  return call;
}

// Adds every step's products to `sums`, the pieces from `first`, which stay in host registers.
void AccumulateTile(Builder& builder, const ProductOperands& operands, size_t first,
                    llvm::MutableArrayRef<llvm::Value*> sums) {
  llvm::IRBuilder<>& ir = builder.ir;
  llvm::BasicBlock* before = ir.GetInsertBlock();
  llvm::BasicBlock* loop = builder.NewBlock("tile");
  ir.CreateBr(loop);
  ir.SetInsertPoint(loop);
  llvm::PHINode* k = ir.CreatePHI(ir.getInt64Ty(), 2, "k");
  k->addIncoming(ir.getInt64(0), before);
  std::vector<llvm::PHINode*> running;
  for (llvm::Value* sum : sums) {
    running.push_back(ir.CreatePHI(sum->getType(), 2));
    running.back()->addIncoming(sum, before);
  }

  // The operand with fewer distinct pieces stays in registers while the other streams past.
  std::vector<size_t> order(sums.size());
  std::iota(order.begin(), order.end(), first);
  const auto distinct = [&](const MatrixOperand& operand) {
    llvm::DenseSet<llvm::ArrayRef<uint32_t>> starts;
    for (const size_t piece : order) starts.insert(operand.Starts(piece));
    return starts.size();
  };
  const bool streams_a = operands.b_offsets || distinct(operands.a) >= distinct(operands.b);
  const MatrixOperand& streamed = streams_a ? operands.a : operands.b;
  std::ranges::sort(order, {}, [&](size_t i) { return std::pair(streamed.Starts(i).front(), i); });

  // With an index in its address, a load and its FMA issue apart.
  const bool embeds = builder.geometry.uses_avx512 && !operands.are_integers;
  llvm::Value* a = embeds ? builder.InRegister(operands.a.AtStep(k)) : operands.a.AtStep(k);
  llvm::Value* b = operands.b.AtStep(k);
  llvm::Value* offsets = operands.b_offsets ? operands.b_offsets->AtStep(k) : nullptr;
  for (const size_t piece : order) {
    llvm::Value* row = b;
    if (operands.b_offsets) {
      llvm::Value* offset = operands.b_offsets->LoadFirstDword(offsets, piece);
      row = ir.CreatePtrAdd(b, ir.CreateZExt(offset, ir.getInt64Ty()));
    }
    const size_t i = piece - first;
    llvm::Value* right = operands.b.Load(row, piece);
    if (llvm::Value* shared = embeds ? operands.a.SharedElement(a, piece) : nullptr) {
      sums[i] = FmaFromMemory(ir, shared, right, running[i]);
    } else {
      llvm::Value* left = operands.a.Load(a, piece);
      sums[i] = operands.are_integers ? AddPairProducts(builder, left, right, running[i])
                                      : HostFma(ir, right, left, running[i]);
    }
    running[i]->addIncoming(sums[i], loop);
  }
  llvm::Value* next = ir.CreateAdd(k, ir.getInt64(1));
  k->addIncoming(next, loop);
  llvm::BasicBlock* after = builder.NewBlock("tile_done");
  ir.CreateCondBr(ir.CreateICmpNE(next, ir.getInt64(operands.steps)), loop, after);
  ir.SetInsertPoint(after);
}

}  // namespace

Value LowerMatrixProduct(Builder& builder, const MatrixProduct& product, llvm::Value* rows) {
  ProductOperands operands = MapOperands(builder, product);
  std::vector<llvm::Value*> sums;
  for (const Value& element : *product.c.elements) {
    llvm::append_range(sums, ToPieces(builder, element));
  }

  Repeater repeater(builder.ir);
  StageOperands(operands, product.factor, repeater);

  // Enough sums to hide the latency of FMA, with registers left for the operands and, with
  // integers, their products.
  size_t tile_size = operands.are_integers ? 8 : 12;
  if (builder.HasMaskRegisters()) tile_size = 16;
  for (size_t first = 0; first < sums.size(); first += tile_size) {
    const auto tile = llvm::MutableArrayRef(sums).drop_front(first).take_front(tile_size);
    for (llvm::Value*& sum : tile) sum = repeater.Repeat(sum);
    AccumulateTile(builder, operands, first, tile);
    if (rows == nullptr) continue;
    for (const auto& [i, sum] : llvm::enumerate(tile))
      builder.ir.CreateStore(sum, builder.At(rows, (first + i) * 4 * builder.geometry.chunk_lanes));
  }

  const size_t pieces = sums.size() / product.c.type.length;
  std::vector<Value> elements;
  for (size_t first = 0; first < sums.size(); first += pieces) {
    elements.push_back(
        FromPieces(builder, product.c.type.element(), llvm::ArrayRef(sums).slice(first, pieces)));
  }
  return Value::Array(std::move(elements));
}

}  // namespace wavejit::jit::x86
