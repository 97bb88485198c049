#include "jit/ir/pairs.h"

namespace wavejit::jit::ir {
namespace {

struct CarriedSum {
  Node* carry;
  Node* rest;  // Of the high dword.
};

std::optional<CarriedSum> AsCarriedSum(Builder& ir, Node* low, Node* high) {
  const auto match = [&](const Node* choice) -> std::optional<CarriedSum> {
    if (choice->op != Op::kSelect || (*choice)[0]->op != Op::kCarry ||
        !(*choice)[2]->IsConstant() || !(*choice)[1]->Is((*choice)[2]->immediate + 1)) {
      return std::nullopt;
    }
    Node* carry = (*choice)[0];
    if ((*carry)[0]->width() != 32 || ir.Add((*carry)[0], (*carry)[1]) != low) return std::nullopt;
    return CarriedSum{carry, (*choice)[2]};
  };
  if (high->op != Op::kAdd) return match(high);
  for (const size_t i : {0, 1}) {
    if (const auto sum = match((*high)[i]))
      return CarriedSum{sum->carry, ir.Add((*high)[1 - i], sum->rest)};
  }
  return std::nullopt;
}

Node* SplitWhole(Builder& ir, Node* low, Node* high) {
  if (high->op == Op::kHigh && ir.Low((*high)[0]) == low) return (*high)[0];
  if (low->op == Op::kLow && ir.High((*low)[0]) == high) return (*low)[0];
  const bool is_sign =
      high->op == Op::kShiftRight && high->is_signed() && (*high)[0] == low && (*high)[1]->Is(31);
  return is_sign ? ir.Extend(low, true) : nullptr;
}

// How likely it is that the two were one value. Any choice is right, but only that one folds.
int Affinity(Builder& ir, Node* low, Node* high) {
  if (SplitWhole(ir, low, high) != nullptr || AsCarriedSum(ir, low, high)) return 8;
  if (low->op == Op::kPhi && high->op == Op::kPhi && low->block == high->block) {
    return high->immediate == low->immediate + 1 ? 8 : 4;
  }
  if (high->varies && !low->varies) return -4;
  return (low->varies == high->varies ? 1 : 0) + (low->scope == high->scope ? 1 : 0);
}

}  // namespace

Node* WholeOf(Builder& builder, Node* low, Node* high) {
  if (Node* whole = SplitWhole(builder, low, high)) return whole;
  if (high->Is(0)) return builder.Extend(low);
  const std::optional<CarriedSum> sum = AsCarriedSum(builder, low, high);
  if (!sum) return nullptr;
  Node* a = (*sum->carry)[0];
  Node* b = (*sum->carry)[1];
  Node* rest = sum->rest;
  llvm::SmallVector<std::pair<Node*, Node*>> highs = {{rest, builder.U32(0)},
                                                      {builder.U32(0), rest}};
  if (rest->op == Op::kAdd) highs.append({{(*rest)[0], (*rest)[1]}, {(*rest)[1], (*rest)[0]}});
  const auto [a_high, b_high] = std::ranges::max(highs, {}, [&](const auto& each) {
    return Affinity(builder, a, each.first) + Affinity(builder, b, each.second);
  });
  Node* left = builder.Pair(a, a_high);
  return builder.Add(left, builder.Pair(b, b_high));
}

}  // namespace wavejit::jit::ir
