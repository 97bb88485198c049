#include "compiler/machine/control_flow.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

namespace wavejit::compiler {
namespace {

class Linearizer {
 public:
  Linearizer(llvm::Function& function, Emitter& emitter, MachineCode& code)
      : emitter_(emitter), code_(code), loops_(llvm::DominatorTree(function)) {
    const llvm::ReversePostOrderTraversal<llvm::Function*> traversal(&function);
    for (auto [rank, block] : llvm::enumerate(traversal)) ranks_[block] = rank;
    Order({traversal.begin(), traversal.end()}, nullptr);
  }

  void Run() {
    code_.blocks.front().lanes_next = {code_.blocks.size()};
    for (auto [i, source] : llvm::enumerate(order_)) {
      Visit(*source, i + 1 < order_.size() ? order_[i + 1] : nullptr);
    }
    for (const BasicBlock* source : order_) {
      for (const BasicBlock* next : llvm::successors(source)) {
        code_.blocks[bodies_[source]].lanes_next.push_back(bodies_[next]);
      }
    }
    code_.blocks.back().Add("s_endpgm").has_effect = true;
  }

 private:
  struct Edge {
    const BasicBlock* to;
    std::optional<Register> condition;
    bool is_inverted = false;

    std::string Filter() const { return is_inverted ? "s_and_not1_b32 " : "s_and_b32 "; }
  };

  void Order(std::vector<BasicBlock*> blocks, const llvm::Loop* loop) {
    std::ranges::sort(blocks, {}, [&](const BasicBlock* block) { return ranks_[block]; });
    for (BasicBlock* block : blocks) {
      const llvm::Loop* own = loops_.getLoopFor(block);
      if (own == loop) {
        order_.push_back(block);
      } else if (own->getHeader() == block && own->getParentLoop() == loop) {
        Order(own->getBlocks(), own);
      }
    }
  }

  // Code between the bodies runs even with no lanes, so that every waiting mask gets its value.
  void Visit(const BasicBlock& source, const BasicBlock* next) {
    const llvm::Loop* loop = loops_.getLoopFor(&source);
    const bool starts_loop = loops_.isLoopHeader(&source);
    if (starts_loop) OpenExits(*loop);
    bodies_[&source] = code_.blocks.size();
    Block& body = code_.blocks.emplace_back();
    body.may_have_no_lanes = !starts_loop && !source.isEntryBlock();
    const std::optional<Register> condition = emitter_.Emit(source, body);

    std::vector<Edge> edges;
    if (const BasicBlock* only = source.getUniqueSuccessor()) {
      edges = {{only}};
    } else if (condition) {
      const Instruction* branch = source.getTerminator();
      edges = {{branch->getSuccessor(0), condition}, {branch->getSuccessor(1), condition, true}};
    }
    for (; loop != nullptr && !loop->contains(next); loop = loop->getParentLoop()) {
      Go(std::exchange(edges, {}), loop->getHeader());
      const size_t start = bodies_[loop->getHeader()];
      code_.blocks.back().loop_start = start;
      code_.blocks[start].loop_end = code_.blocks.size() - 1;
    }
    Go(edges, next);
  }

  // Lanes leave a loop in different rounds, so each exit gathers them from before the first.
  void OpenExits(const llvm::Loop& loop) {
    llvm::SmallVector<BasicBlock*> exits;
    loop.getUniqueExitBlocks(exits);
    for (const BasicBlock* exit : exits) {
      if (waiting_.contains(exit)) continue;
      const Register mask = waiting_[exit] = code_.NewRegister(Bank::kScalar);
      code_.blocks.back().Add("s_mov_b32 %, 0", {Out(mask)});
    }
  }

  void Defer(const Edge& edge, Block& block) {
    const auto waiting = waiting_.find(edge.to);
    const Register lanes = code_.NewRegister(Bank::kScalar);
    if (edge.condition) {
      block.Add(edge.Filter() + "%, exec_lo, %", {Out(lanes), In(*edge.condition)});
    } else {
      block.Add("s_mov_b32 %, exec_lo", {Out(lanes)});
    }
    if (waiting == waiting_.end()) {
      waiting_[edge.to] = lanes;
    } else {
      block.Add("s_or_b32 %, %, %", {Out(waiting->second), In(waiting->second), In(lanes)});
    }
  }

  // Sends the active lanes along the edges, and makes those for `next` the active ones.
  void Go(const std::vector<Edge>& edges, const BasicBlock* next) {
    Block& block = code_.blocks.emplace_back();
    for (const Edge& edge : edges) {
      if (edge.to != next) Defer(edge, block);
    }
    const auto direct = std::ranges::find(edges, next, &Edge::to);
    if (direct != edges.end() && direct->condition) {
      block.Add(direct->Filter() + "exec_lo, exec_lo, %", {In(*direct->condition)}).has_effect =
          true;
    }
    if (const auto waiting = waiting_.find(next); waiting != waiting_.end()) {
      const char* join =
          direct != edges.end() ? "s_or_b32 exec_lo, exec_lo, %" : "s_mov_b32 exec_lo, %";
      block.Add(join, {In(waiting->second)}).has_effect = true;
      waiting_.erase(waiting);
    }
  }

  Emitter& emitter_;
  MachineCode& code_;
  llvm::LoopInfo loops_;
  llvm::DenseMap<const BasicBlock*, size_t> ranks_;
  std::vector<const BasicBlock*> order_;
  llvm::DenseMap<const BasicBlock*, size_t> bodies_;
  // The lanes that have branched to a block that the wave has yet to reach.
  llvm::DenseMap<const BasicBlock*, Register> waiting_;
};

}  // namespace

void Linearize(llvm::Function& function, Emitter& emitter, MachineCode& code) {
  Linearizer(function, emitter, code).Run();
}

}  // namespace wavejit::compiler
