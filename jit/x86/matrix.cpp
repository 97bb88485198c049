#include "jit/x86/matrix.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "jit/ir/operands.h"
#include "jit/x86/floats.h"
#include "jit/x86/matrix_operand.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/InlineAsm.h"

namespace wavejit::jit::x86 {
namespace {

constexpr uint32_t kOne = std::bit_cast<uint32_t>(1.0F);

struct Operands {
  MatrixOperand a;
  MatrixOperand b;
  std::optional<MatrixOperand> b_offsets;  // In bytes, for each element of a sparse A.
  unsigned steps;
  bool are_integers;
};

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
void AccumulateTile(Builder& builder, const Operands& operands, size_t first,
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

Value SelectorOffsets(Builder& builder, const Value& selectors, unsigned element_bytes) {
  const unsigned row_bits = std::countr_zero(builder.geometry.wave_size * element_bytes);
  std::vector<Value> offsets;
  for (const Value& selector : *selectors.elements) {
    const Value row = builder.Apply(Op::kAnd, selector, ir::MatmulOperands::kSelectorReach - 1);
    offsets.push_back(builder.Apply(Op::kShiftLeft, row, row_bits));
  }
  return Value::Array(std::move(offsets));
}

Operands MapOperands(Builder& builder, const MatrixProduct& product) {
  const bool sparse = product.selectors.type.is_array();
  auto a =
      MatrixOperand::Map(builder, product.a, product.a_starts, product.a_steps, product.dwords);
  auto b = MatrixOperand::Map(builder, product.b, product.b_starts, product.b_steps,
                              (sparse ? ir::MatmulOperands::kSelectorReach : 1) * product.dwords);
  std::optional<MatrixOperand> offsets;
  if (sparse)
    offsets =
        a.Over(SelectorOffsets(builder, product.selectors, b.element_bytes() * product.dwords));
  return Operands{std::move(a), std::move(b), std::move(offsets), product.a_steps.type.length,
                  product.c.type.element() == pcode::kI32};
}

void StageOperands(Operands& operands, const Value& factor, Repeater& repeater) {
  const Value one = Value::Known(pcode::kF32, kOne);
  if (operands.b_offsets) operands.b_offsets->Stage("selectors", one, false, repeater);
  operands.b.Stage("matrix_b", one, false, repeater);
  operands.a.Stage("matrix_a", factor, true, repeater);
}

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
  Operands operands = MapOperands(builder, product);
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
  std::vector<Value> elements;
  for (uint64_t i = 0; i < rows; ++i)
    elements.push_back(builder.LoadRow(builder.At(sums, i * row)).As(product.c.type.element()));
  return Value::Array(std::move(elements));
}

Value LowerMatrixProduct(Builder& builder, const MatrixProduct& product, llvm::Value* rows) {
  Operands operands = MapOperands(builder, product);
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
