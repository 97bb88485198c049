#include "jit/ir/operands.h"
#include "jit/ir/rewriter.h"
#include "jit/passes/passes.h"
#include "lib/machine/group_frame.h"
#include "llvm/ADT/DenseMap.h"

namespace wavejit::jit::ir {
namespace {

std::optional<ConstantLoad> AsConstantLoad(Builder& builder, const Node& load, Node* address,
                                           Node* offset) {
  const Transfer transfer = Transfer::Of(load);
  if (transfer.space != Space::kGlobal || transfer.is_special || address->varies)
    return std::nullopt;
  const Node* sum = builder.Add(address, offset);
  const bool adds = sum->op == Op::kAdd && (*sum)[1]->IsConstant();
  const Node* pointer = adds ? (*sum)[0] : sum;
  if (pointer->op != Op::kLaunchPointer || (adds && (*sum)[1]->immediate > UINT16_MAX))
    return std::nullopt;
  return ConstantLoad{.pointer = static_cast<uint16_t>(pointer->immediate),
                      .offset = static_cast<uint16_t>(adds ? (*sum)[1]->immediate : 0),
                      .bytes = transfer.bytes,
                      .is_scalar = load.op == Op::kScalarLoad};
}

}  // namespace

void ReadArgumentsOnce(Function& function, PassContext& context) {
  if (!function.is_kernel) return;
  std::vector<ConstantLoad>& loads = context.constant_loads;
  llvm::DenseMap<const Node*, unsigned> first_words;
  unsigned next_word = GroupFrame::kFirstConstantWord;
  Rewriter rewriter(function);
  rewriter.Run([&](const Node& old) -> Node* {
    if (old.op == Op::kResult && first_words.contains(old[0])) {
      Node* word = rewriter.ir.Leaf(Op::kLaunchWord, kU32, first_words[old[0]] + old.immediate);
      return rewriter.ir.And(word, old.ones);
    }
    if (old.op != Op::kScalarLoad && old.op != Op::kLoad) return nullptr;
    std::optional<ConstantLoad> load =
        AsConstantLoad(rewriter.ir, old, rewriter[old[AccessOperand::kAddress]],
                       rewriter[old[AccessOperand::kOffset]]);
    if (!load) return nullptr;
    auto same =
        llvm::find_if(loads, [&](const ConstantLoad& other) { return other.Repeats(*load); });
    if (same == loads.end()) {
      const unsigned dwords = Transfer::Of(old).dwords();
      if (next_word + dwords > GroupFrame::kWords) return nullptr;
      load->word = std::exchange(next_word, next_word + dwords);
      same = loads.insert(same, *load);
    }
    first_words[&old] = same->word;
    return rewriter.ir.U32(0);
  });
}

}  // namespace wavejit::jit::ir
