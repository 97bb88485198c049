#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "jit/ir/operands.h"
#include "jit/ir/text.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

namespace wavejit::jit::ir {
namespace {

std::string NumberText(uint64_t bits, unsigned width) {
  const int64_t number = llvm::SignExtend64(bits, std::max(width, 32U));
  return number >= -4096 && number <= 0xffff ? absl::StrCat(number) : absl::StrFormat("%#x", bits);
}

// Each run of lanes in equal steps is first:step*count.
std::string LanesText(const Node& node, unsigned wave_size) {
  std::vector<std::string> runs;
  const auto step_at = [&](unsigned lane) {
    return (node.InLane(lane + 1) - node.InLane(lane)) & LowBits(std::max(node.width(), 32U));
  };
  for (unsigned lane = 0, count = 1; lane < wave_size; lane += count) {
    for (count = 1; lane + count < wave_size && step_at(lane + count - 1) == step_at(lane);)
      ++count;
    if (count == 2) count = 1;
    runs.push_back(NumberText(node.InLane(lane), node.width()));
    if (count > 1)
      absl::StrAppend(&runs.back(), ":", NumberText(step_at(lane), node.width()), "*", count);
  }
  return absl::StrCat(" [", absl::StrJoin(runs, " "), "]");
}

class Printer {
 public:
  explicit Printer(const Function& function) : function_(function), live_(FindLive(function)) {
    for (const Block* block : function.blocks) blocks_.try_emplace(block, blocks_.size());
  }

  std::string Run() {
    absl::StrAppend(&text_, function_.is_kernel ? "kernel" : "code", " wave", function_.wave_size,
                    "\n");
    for (const Block* block : function_.blocks) {
      absl::StrAppend(&text_, "b", blocks_[block], Names(" <- ", block->predecessors));
      if (block->frequency != 1) absl::StrAppendFormat(&text_, " * %.3g", block->frequency);
      text_ += ":";
      if (block->pc) absl::StrAppend(&text_, "  ; at ", static_cast<int64_t>(*block->pc));
      if (block->piece != 0) absl::StrAppend(&text_, "  ; in piece ", block->piece);
      text_ += "\n";
      PrintNodes(*block, "  ");
    }
    return std::move(text_);
  }

 private:
  std::string Names(const char* arrow, llvm::ArrayRef<Block*> blocks) {
    const auto name = [&](std::string* out, const Block* block) {
      absl::StrAppend(out, "b", blocks_[block]);
    };
    return blocks.empty() ? "" : arrow + absl::StrJoin(blocks, ", ", name);
  }

  std::string Name(const Node* node) {
    if (node->IsConstant() && node->type == kBool) return node->Is(1) ? "true" : "false";
    if (node->IsConstant())
      return NumberText(node->immediate, node->width()) + (node->width() == 64 ? "L" : "");
    return absl::StrCat(node->varies ? "v" : "s",
                        names_.try_emplace(node, names_.size()).first->second);
  }

  // Those that the operand needs and that have no line yet.
  void PrintFloating(const Node* operand, const std::string& indent) {
    std::vector<const Node*> needed = {operand};
    for (size_t i = 0; i < needed.size(); ++i) {
      const Node* node = needed[i];
      if (node->block != nullptr || node->IsConstant() || !printed_.insert(node).second) {
        needed[i] = nullptr;
      } else {
        llvm::append_range(needed, node->operands);
      }
    }
    std::erase(needed, nullptr);
    std::ranges::sort(needed, {}, &Node::id);
    for (const Node* node : needed) PrintLine(*node, indent);
  }

  void PrintNodes(const Block& block, const std::string& indent) {
    for (const Node* phi : block.phis) {
      if (live_[phi->id]) PrintLine(*phi, indent);
    }
    for (const auto& [i, node] : llvm::enumerate(block.nodes)) {
      const auto run = std::ranges::find(block.runs, i, &ir::Run::first);
      if (run != block.runs.end()) {
        absl::StrAppend(&text_, indent, "; a loop of ", run->count, " nodes, for ", run->unroll,
                        " host vectors at a time",
                        run->busy == nullptr ? "\n" : ", which skips idle ones\n");
      }
      if (!live_[node->id]) continue;
      for (const Node* operand : node->operands) PrintFloating(operand, indent);
      PrintLine(*node, indent);
    }
    for (const Block* successor : block.successors) {
      const size_t place =
          llvm::find(successor->predecessors, &block) - successor->predecessors.begin();
      for (const Node* phi : successor->phis) {
        if (live_[phi->id]) PrintFloating((*phi)[place], indent);
      }
    }
    for (const Node* operand : block.terminator->operands) PrintFloating(operand, indent);
    PrintLine(*block.terminator, indent);
  }

  void PrintLine(const Node& node, const std::string& indent) {
    const bool has_value =
        node.type != kVoid || (!node.has_effect && !IsTerminator(node.op)) ||
        llvm::is_contained({Op::kIf, Op::kLoad, Op::kAtomic, Op::kScalarLoad}, node.op);
    absl::StrAppend(&text_, indent, has_value ? Name(&node) + " = " : "",
                    std::string(InfoOf(node.op).name));
    if (node.from != kVoid) absl::StrAppend(&text_, ".", node.from.ToString());
    if (node.type != kVoid) absl::StrAppend(&text_, " ", node.type.ToString());
    if (HasTransfer(node.op)) {
      const Transfer transfer = Transfer::Of(node);
      absl::StrAppend(&text_, " ", kSpaceNames[static_cast<int>(transfer.space)], " #",
                      transfer.bytes);
      if (transfer.method != Transfer::kProbe)
        absl::StrAppend(&text_, " ", kMethodNames[transfer.method]);
      if (transfer.is_special) text_ += " special";
    } else if (node.immediate != 0) {
      absl::StrAppend(&text_, " #", NumberText(node.immediate, 64));
    }
    if (node.lanes != nullptr) text_ += LanesText(node, function_.wave_size);
    for (const auto& [i, operand] : llvm::enumerate(node.operands))
      absl::StrAppend(&text_, i == 0 ? " " : ", ", Name(operand));
    if (IsTerminator(node.op)) text_ += Names(" -> ", node.block->successors);
    for (const Block* body : node.bodies) {
      text_ += body->is_cold ? " cold {\n" : " {\n";
      PrintNodes(*body, indent + "  ");
      text_ += indent + "}";
    }
    text_ += "\n";
  }

  const Function& function_;
  const std::vector<bool> live_;
  llvm::DenseMap<const Block*, unsigned> blocks_;
  llvm::DenseMap<const Node*, unsigned> names_;
  llvm::DenseSet<const Node*> printed_;
  std::string text_;
};

}  // namespace

std::string Print(const Function& function) { return Printer(function).Run(); }

}  // namespace wavejit::jit::ir
