#include "jit/ir/builder.h"
#include "jit/passes/passes.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

namespace wavejit::jit::ir {
namespace {

// Cold code gets its own copy of what only it needs, unless several would copy a chain this long.
constexpr unsigned kLongestCopiedChain = 24;
constexpr double kLeastTrips = 3;
constexpr double kRoundsOfBody = 16;
// Frequencies that differ by less are the same.
constexpr double kTolerance = 1.05;

// After Click, "Global Code Motion / Global Value Numbering".
class Placer {
 public:
  explicit Placer(Function& function)
      : function_(function), live_(FindLive(function)), infos_(function.nodes.size()) {}

  void Run() {
    FindDominators(function_);
    for (Block* block : function_.blocks) Survey(*block, nullptr);
    FindWarm();
    if (WarmLongChains()) FindWarm();
    FindEarliest();
    ChooseBlocks();
    for (Node& node : function_.nodes) {
      if (live_[node.id] && Floats(node.op) && node.block != nullptr)
        node.block->nodes.push_back(&node);
    }
    for (Block& block : function_.all_blocks) std::ranges::sort(block.nodes, {}, &Node::id);
    for (Block* block : function_.blocks) FillWarm(*block);
  }

 private:
  using Copies = llvm::DenseMap<const Node*, Node*>;

  struct Info {
    bool is_warm = false;             // Some use is not cold, so the node gets a block.
    const void* cold_user = nullptr;  // The one that needs it, or this pass if there are several.
    Block* earliest = nullptr;
    Block* latest = nullptr;
  };

  // Drops dead nodes, and notes for each body the outermost cold one that it is in.
  void Survey(Block& block, Block* cold) {
    if (cold != nullptr) cold_roots_[&block] = cold;
    const auto is_dead = [&](const Node* node) { return !live_[node->id]; };
    std::erase_if(block.phis, is_dead);
    std::erase_if(block.nodes, is_dead);
    for (const Node* node : block.nodes) {
      for (Block* body : node->bodies) {
        const bool is_sure =
            node->op == Op::kIf &&
            llvm::any_of(node->bodies, [](const Block* each) { return each->is_cold; });
        body->frequency = block.frequency * (is_sure               ? 1
                                             : node->op == Op::kIf ? 0.5
                                                                   : kRoundsOfBody);
        Survey(*body, cold == nullptr && body->is_cold ? body : cold);
      }
    }
  }

  bool NeedsBlock(const Node& node) const {
    return live_[node.id] && Floats(node.op) && !node.IsFree();
  }

  // Phis come first, since their operands may have later ids. Otherwise users precede operands.
  void ForEachUser(llvm::function_ref<void(Node&)> visit) {
    for (const Block* block : function_.blocks) {
      for (Node* phi : block->phis) visit(*phi);
    }
    for (Node& node : llvm::reverse(function_.nodes)) {
      if (live_[node.id] && node.op != Op::kPhi && !node.IsFree()) visit(node);
    }
  }

  void FindWarm() {
    ForEachUser([&](const Node& node) {
      const Info& info = infos_[node.id];
      const void* user = !Floats(node.op) ? cold_roots_.lookup(node.block)
                         : info.is_warm   ? nullptr
                                          : info.cold_user;
      for (const auto& [i, operand] : llvm::enumerate(node.operands)) {
        const void* cold = user == nullptr && node.op == Op::kRarely && i == 2 ? &node : user;
        Info& needed = infos_[operand->id];
        needed.is_warm |= cold == nullptr;
        needed.cold_user = needed.cold_user == nullptr || needed.cold_user == cold ? cold : this;
      }
    });
  }

  bool WarmLongChains() {
    std::vector<unsigned> lengths(infos_.size());
    bool found = false;
    for (const Node& node : function_.nodes) {
      Info& info = infos_[node.id];
      if (!NeedsBlock(node) || info.is_warm || info.cold_user != this) continue;
      unsigned length = 0;
      for (const Node* operand : node.operands) length = std::max(length, lengths[operand->id] + 1);
      info.is_warm = length > kLongestCopiedChain;
      lengths[node.id] = info.is_warm ? 0 : length;
      found |= info.is_warm;
    }
    return found;
  }

  void FindEarliest() {
    for (const Node& node : function_.nodes) {
      if (!live_[node.id]) continue;
      Block*& earliest = infos_[node.id].earliest = node.block;
      if (earliest != nullptr) continue;
      const unsigned first = node.scope == Scope::kWave    ? Function::kWaveBlock
                             : node.scope == Scope::kGroup ? Function::kGroupBlock
                                                           : 0;
      earliest = function_.blocks[function_.is_kernel ? first : 0];
      for (const Node* operand : node.operands) {
        if (Block* other = infos_[operand->id].earliest; other->depth > earliest->depth)
          earliest = other;
      }
    }
  }

  // A loop that tests before it works is often one of several versions, of which most never run.
  static bool MaySkipItsLoop(const Block& block) {
    return llvm::any_of(block.predecessors,
                        [&](const Block* each) { return each->index >= block.index; }) &&
           llvm::any_of(block.successors,
                        [&](const Block* each) {
                          return each->frequency < block.frequency / kLeastTrips;
                        }) &&
           llvm::none_of(block.nodes, [](const Node* each) { return each->varies; });
  }

  // Among blocks that run as often, arithmetic on vectors stays near its operands, which it may
  // free. All else goes near its users.
  Block* Choose(const Node& node) {
    const Info& info = infos_[node.id];
    const bool frees = llvm::any_of(
        node.operands, [](const Node* each) { return each->varies && !each->IsFree(); });
    const bool is_per_wave = !function_.is_kernel || info.earliest->index >= Function::kWaveBlock;
    Block* best = info.latest;
    for (Block* block = best; block->depth > info.earliest->depth;) {
      block = block->dominator;
      if (node.varies && is_per_wave && MaySkipItsLoop(*block)) break;
      if (frees ? block->frequency <= best->frequency * kTolerance
                : block->frequency * kTolerance < best->frequency)
        best = block;
    }
    return best;
  }

  void ChooseBlocks() {
    ForEachUser([&](Node& node) {
      if (Floats(node.op) && infos_[node.id].is_warm) node.block = Choose(node);
      Block* block = node.block != nullptr ? node.block : infos_[node.id].latest;
      if (const Block* cold = cold_roots_.lookup(block)) block = cold->dominator;
      for (const auto& [i, operand] : llvm::enumerate(node.operands)) {
        Block*& latest = infos_[operand->id].latest;
        if (NeedsBlock(*operand))
          latest = CommonDominator(latest, node.op == Op::kPhi ? block->predecessors[i] : block);
      }
    });
  }

  void FillWarm(Block& block) {
    for (Node* node : block.nodes) {
      if (node->op == Op::kRarely) {
        GiveBody(*node, Copies());
        continue;
      }
      for (Block* body : node->bodies) body->is_cold ? FillCold(*body, Copies()) : FillWarm(*body);
    }
  }

  void GiveBody(Node& rarely, const Copies& copies) {
    Builder builder(function_);
    Node* general = rarely.operands.pop_back_val();
    rarely.bodies = {builder.Body([&] { return llvm::SmallVector{general}; }, /*is_cold=*/true)};
    FillCold(*rarely.bodies[0], copies);
  }

  void FillCold(Block& block, Copies copies) {
    for (Node* node : std::exchange(block.nodes, {})) {
      CopyOperands(*node, block, copies);
      for (Block* body : node->bodies) FillCold(*body, copies);
      block.nodes.push_back(node);
    }
    CopyOperands(*block.terminator, block, copies);
  }

  // Adds to the block a copy of each floating node that the user needs at once.
  void CopyOperands(Node& user, Block& block, Copies& copies) {
    const auto eager = [](Node& node) {
      return llvm::MutableArrayRef(node.operands).take_front(node.op == Op::kRarely ? 2 : SIZE_MAX);
    };
    std::vector<Node*> needed;
    const auto need_operands = [&](Node& node) {
      for (Node* operand : eager(node)) {
        if (operand->block == nullptr && !operand->IsFree() && copies.try_emplace(operand).second)
          needed.push_back(operand);
      }
    };
    const auto use_copies = [&](Node& node) {
      for (Node*& operand : eager(node)) operand = copies.lookup_or(operand, operand);
    };
    need_operands(user);
    for (size_t i = 0; i < needed.size(); ++i)
      need_operands(*needed[i]);  // NOLINT(modernize-loop-convert)
    std::ranges::sort(needed, {}, &Node::id);
    for (const Node* original : needed) {
      Node& copy = function_.nodes.emplace_back(*original);
      copy.id = function_.nodes.size() - 1;
      copy.block = &block;
      use_copies(copy);
      if (copy.op == Op::kRarely) {
        Copies made;
        for (const auto& each : copies) {
          if (each.second != nullptr) made.insert(each);
        }
        GiveBody(copy, made);
      }
      block.nodes.push_back(copies[original] = &copy);
    }
    use_copies(user);
  }

  Function& function_;
  const std::vector<bool> live_;
  std::vector<Info> infos_;
  llvm::DenseMap<const Block*, Block*> cold_roots_;
};

}  // namespace

void PlaceNodes(Function& function, PassContext& /*context*/) { Placer(function).Run(); }

}  // namespace wavejit::jit::ir
