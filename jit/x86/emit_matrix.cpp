#include "jit/ir/operands.h"
#include "jit/x86/branch.h"
#include "jit/x86/emitter.h"
#include "jit/x86/matrix.h"
#include "llvm/ADT/MapVector.h"

namespace wavejit::jit::x86 {
namespace {

// The next effect, if all that it does is to put the product's sums into whole registers.
const ir::Node* FindWriteOfSums(const ir::Node& product, unsigned sums) {
  const auto& nodes = product.block->nodes;
  const auto next = std::find_if(llvm::find(nodes, &product) + 1, nodes.end(),
                                 [](const ir::Node* node) { return node->op != ir::Op::kResult; });
  if (next == nodes.end()) return nullptr;
  const ir::Node& write = **next;
  if (write.op != ir::Op::kWriteVector || write.operands.size() != 2 + sums ||
      !write[1]->Is(UINT64_MAX) || product.width() != 32) {
    return nullptr;
  }
  const bool takes_sums = llvm::all_of(llvm::seq(sums), [&](unsigned i) {
    const ir::Node& sum = *write[2 + i];
    return sum.op == ir::Op::kResult && sum[0] == &product && sum.immediate == i;
  });
  return takes_sums ? &write : nullptr;
}

}  // namespace

// A product reads its registers as it goes. Only C may lie under D, and only exactly.
llvm::Value* Emitter::OverwritesOperand(const ir::Node& product, const ir::Node& write) {
  const auto c = llvm::ArrayRef(product.operands).take_back(write.operands.size() - 2);
  llvm::MapVector<const ir::Node*, llvm::SmallVector<ir::Node*>> reads;
  for (ir::Node* node : product.block->nodes) {
    if (node == &product) break;
    if (node->op == ir::Op::kReadVector) reads[(*node)[0]].push_back(node);
  }
  const unsigned row = builder_.geometry.row_bytes();
  llvm::Value* d = RegisterAddress(write);
  llvm::Value* harms = ir_.getFalse();
  for (auto& [offset, rows] : reads) {
    std::ranges::sort(rows, {}, &ir::Node::immediate);
    const uint64_t count = rows.back()->immediate + 1 - rows.front()->immediate;
    llvm::Value* first = RegisterAddress(*rows.front());
    llvm::Value* overlaps = ir_.CreateAnd(ir_.CreateICmpULT(first, builder_.At(d, c.size() * row)),
                                          ir_.CreateICmpULT(d, builder_.At(first, count * row)));
    const auto others = llvm::ArrayRef(product.operands).drop_back(c.size());
    if (count == c.size() && llvm::equal(rows, c) &&
        std::ranges::find_first_of(others, c) == others.end())
      overlaps = ir_.CreateAnd(overlaps, ir_.CreateICmpNE(first, d));
    harms = ir_.CreateOr(harms, overlaps);
  }
  return harms;
}

std::vector<Value> Emitter::Matmul(const ir::Node& node) {
  const auto lengths = ir::MatmulOperands::Of(node);
  const Type a = (lengths.holds_pairs & 1) != 0 ? pcode::kU32 : node.type;
  const Type b = (lengths.holds_pairs & 2) != 0 ? pcode::kU32 : node.type;
  const unsigned selectors = lengths.is_sparse ? lengths.a << (lengths.holds_pairs & 1) : 0;
  const unsigned sums =
      (node.operands.size() - lengths.a - lengths.b - 2 * lengths.steps - selectors - 1) / 3;
  llvm::ArrayRef<ir::Node*> rest = node.operands;
  const auto take = [&](unsigned count, Type type = pcode::kU32) {
    std::vector<Value> elements = GetAll(rest.take_front(count));
    rest = rest.drop_front(count);
    for (Value& element : elements) element.type = type;
    return count == 0 ? Value() : Value::Array(std::move(elements));
  };
  const MatrixProduct product = {take(lengths.a, a),      take(sums),      take(lengths.steps),
                                 take(lengths.b, b),      take(sums),      take(lengths.steps),
                                 take(1, pcode::kF32)[0], take(selectors), take(sums, node.type),
                                 lengths.dwords};
  if (!node.bodies.empty()) {
    llvm::DenseMap<const ir::Node*, Held> outer;
    for (ir::Node* each : node.bodies[0]->nodes) {
      ir::ForEachUse(*each, [&](const ir::Node* value) {
        if (value->block != node.bodies[0]) outer[value] = {Get(value)};
      });
    }
    const auto step = [&](Builder& narrow, LoadParameter load) {
      Emitter inner(narrow, state_);
      inner.held_ = outer;
      inner.load_parameter_ = load;
      return inner.EmitBody(*node.bodies[0]).front();
    };
    return *LowerSteppedProduct(builder_, product, lengths.products, step).elements;
  }
  const ir::Node* write = homes_ == nullptr ? FindWriteOfSums(node, sums) : nullptr;
  if (write == nullptr) return *LowerMatrixProduct(builder_, product, nullptr).elements;

  // Each tile goes to its registers when it is done, or LLVM would spill it until the last is.
  const unsigned bytes = sums * builder_.geometry.row_bytes();
  llvm::Value* registers = RegisterAddress(*write);
  llvm::Value* harms = OverwritesOperand(node, *write);
  llvm::Value* aside = builder_.StackBytes("matrix_d", bytes);
  const Value results =
      LowerMatrixProduct(builder_, product, ir_.CreateSelect(harms, aside, registers));
  Branch if_aside(builder_, builder_.Uniform(pcode::kBool, harms), false);
  ir_.CreateMemCpyInline(registers, {}, aside, {}, ir_.getInt64(bytes));
  if_aside.Otherwise();
  if_aside.Join();
  early_write_ = write;
  return *results.elements;
}

}  // namespace wavejit::jit::x86
