#include "jit/ir/function.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace wavejit::jit::ir {
namespace {

void AdoptBodies(Block& block) {
  for (const Node* node : block.nodes) {
    for (Block* body : node->bodies) {
      body->dominator = &block;
      body->depth = block.depth + 1;
      AdoptBodies(*body);
    }
  }
}

}  // namespace

void ForEachWithin(Node& node, llvm::function_ref<void(Node&)> visit) {
  visit(node);
  for (const Block* body : node.bodies) {
    for (Node* each : body->nodes) ForEachWithin(*each, visit);
    visit(*body->terminator);
  }
}

void ForEachUse(Node& node, llvm::function_ref<void(Node*)> visit) {
  llvm::SmallPtrSet<const Block*, 4> inside;
  ForEachWithin(node, [&](const Node& each) {
    inside.insert_range(each.bodies);
    for (Node* operand : each.operands) {
      if (!inside.contains(operand->block)) visit(operand);
    }
  });
}

std::vector<bool> FindLive(const Function& function) {
  std::vector<bool> live(function.nodes.size());
  std::vector<const Node*> pending;
  const auto reach = [&](const Node* node) {
    if (!live[node->id]) pending.push_back(node);
    live[node->id] = true;
  };
  const auto reach_effects = [&](const Block* block) {
    for (const Node* node : block->nodes) {
      if (node->has_effect) reach(node);
    }
    reach(block->terminator);
  };
  llvm::for_each(function.blocks, reach_effects);
  while (!pending.empty()) {
    const Node* node = pending.back();
    pending.pop_back();
    llvm::for_each(node->operands, reach);
    llvm::for_each(node->bodies, reach_effects);
  }
  return live;
}

Block* CommonDominator(Block* a, Block* b) {
  if (a == nullptr || b == nullptr) return a == nullptr ? b : a;
  while (a != b) {
    Block*& deeper = a->depth < b->depth ? b : a;
    deeper = deeper->dominator;
  }
  return a;
}

// Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm".
void FindDominators(Function& function) {
  for (const auto& [index, block] : llvm::enumerate(function.blocks)) {
    block->index = index;
    block->dominator = nullptr;
  }
  const auto meet = [](Block* a, Block* b) {
    while (a != b) {
      Block*& later = a->index < b->index ? b : a;
      later = later->dominator;
    }
    return a;
  };
  for (bool changed = true; changed;) {
    changed = false;
    for (Block* block : llvm::drop_begin(function.blocks)) {
      Block* common = nullptr;
      for (Block* before : block->predecessors) {
        if (before->index != 0 && before->dominator == nullptr) continue;
        common = common == nullptr ? before : meet(common, before);
      }
      changed |= std::exchange(block->dominator, common) != common;
    }
  }
  for (Block* block : function.blocks) {
    block->depth = block->dominator == nullptr ? 0 : block->dominator->depth + 1;
    AdoptBodies(*block);
  }
}

}  // namespace wavejit::jit::ir
