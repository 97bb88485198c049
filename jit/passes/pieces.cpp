#include "jit/ir/builder.h"
#include "jit/ir/operands.h"
#include "jit/passes/passes.h"
#include "llvm/ADT/STLExtras.h"

namespace wavejit::jit::ir {
namespace {

// Host code generation is superlinear, and a piece is compiled only if it runs. Going from one to
// another costs about as much as a call. These count host instructions, roughly.
constexpr unsigned kLargestBlock = 6'000;
constexpr unsigned kLargestWhole = 12'000;
constexpr unsigned kLargestInLoop = 16'000;
constexpr unsigned kUsualPiece = 2'000;

unsigned SizeOf(Node& node, unsigned chunks) {
  unsigned size = 0;
  ForEachWithin(node, [&](const Node& each) {
    if (each.op == Op::kReaches) {
      size += 8;
    } else if (HasTransfer(each.op)) {
      size += 10 + 3 * chunks * Transfer::Of(each).dwords();
    } else {
      size +=
          each.varies || each.op == Op::kWriteVector ? chunks * (each.width() == 64 ? 3 : 1) : 1;
    }
  });
  return size;
}

// Moves the nodes from `first` on into a new block, which follows.
Block* SplitAt(Function& function, Block& block, unsigned first) {
  Block& rest = *function.NewBlock();
  rest.nodes.assign(block.nodes.begin() + first, block.nodes.end());
  block.nodes.resize(first);
  rest.terminator = block.terminator;
  rest.successors = std::exchange(block.successors, {});
  rest.frequency = block.frequency;
  rest.pc = block.pc;
  for (const Run& run : block.runs) {
    if (run.first >= first) rest.runs.emplace_back(run).first -= first;
  }
  block.runs.resize(block.runs.size() - rest.runs.size());
  for (Node* node : rest.nodes) node->block = &rest;
  rest.terminator->block = &rest;
  for (Block* next : rest.successors) llvm::replace(next->predecessors, &block, &rest);
  Builder builder(function);
  builder.block = &block;
  builder.End(Op::kJump, {}, &rest);
  return &rest;
}

// Gives the size of each block.
std::vector<unsigned> SplitLongBlocks(Function& function, unsigned chunks) {
  std::vector<unsigned> sizes;
  for (Block* block : std::exchange(function.blocks, {})) {
    // The first two stand for their scopes.
    const bool may_split = !function.is_kernel || function.blocks.size() >= Function::kWaveBlock;
    std::vector<unsigned> cuts;
    sizes.push_back(block->phis.size());
    auto run = block->runs.begin();
    for (const auto& [i, node] : llvm::enumerate(block->nodes)) {
      if (run != block->runs.end() && i == run->first + run->count) ++run;
      const bool in_run = run != block->runs.end() && i >= run->first;
      if (may_split && sizes.back() > kLargestBlock && node->op != Op::kResult &&
          (!in_run || i == run->first)) {
        cuts.push_back(i);
        sizes.push_back(0);
      }
      sizes.back() += SizeOf(*node, in_run ? run->unroll : chunks);
    }
    const size_t place = function.blocks.size() + 1;
    function.blocks.resize(place + cuts.size(), block);
    for (size_t i = cuts.size(); i-- > 0;)
      function.blocks[place + i] = SplitAt(function, *block, cuts[i]);
  }
  return sizes;
}

}  // namespace

void CutPieces(Function& function, PassContext& context) {
  const std::vector<unsigned> sizes = SplitLongBlocks(function, context.chunks);
  FindDominators(function);
  if (llvm::sum_of(sizes) <= kLargestWhole) return;
  unsigned piece = 0;
  unsigned size = 0;
  unsigned loop_end = 0;
  for (Block* block : function.blocks) {
    // A branch's edges stay with it, and a kernel's first piece starts its waves.
    const bool may_start =
        block->pc || (block->index > Function::kWaveBlock && sizes[block->index] > kUsualPiece / 8);
    if (may_start && size > (block->index <= loop_end ? kLargestInLoop : kUsualPiece))
      ++piece, size = 0;
    block->piece = piece;
    size += sizes[block->index];
    for (const Block* before : block->predecessors) loop_end = std::max(loop_end, before->index);
  }
}

}  // namespace wavejit::jit::ir
