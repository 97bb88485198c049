#include <bit>
#include <set>

#include "jit/ir/operands.h"
#include "jit/ir/rewriter.h"
#include "jit/passes/passes.h"
#include "jit/passes/shape_finder.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace wavejit::jit::ir {
namespace {

class AccessChooser {
 public:
  AccessChooser(Builder& builder, uint32_t lds_bytes)
      : ir_(builder), shapes_(builder, /*trusts_lanes=*/true), lds_bytes_(lds_bytes) {}

  Node* Choose(const Node& old, llvm::SmallVector<Node*> x) {
    const std::optional<Extent> extent = ExtentOfLanes(x);
    if (!extent) return Gather(old, std::move(x));
    const Shape& shape = extent->shape;
    Transfer transfer = Transfer::Of(old);
    Node* lanes = x[AccessOperand::kLanes];
    const bool loads = old.op == Op::kLoad;
    llvm::SmallVector<Node*> regular = {
        shape.base, ir_.Extend(shape.stride), shape.steps,          shape.offsets,
        lanes,      x[AccessOperand::kSite],  x[AccessOperand::kPc]};
    regular.append(x.begin() + AccessOperand::kData, x.end());
    Node* holds = shape.holds;
    if (!loads && shape.IsUniform()) holds = ir_.And(holds, KeepLastLane(regular));

    Node* bytes = ir_.Add(extent->span, transfer.bytes);
    transfer.is_special = loads && !(lanes->IsAllOnes() && HasNoGaps(shape, transfer.bytes));
    Node* inside =
        transfer.space == Space::kLds
            ? IsInLds(shape.base, bytes)
            : ir_.Append(Op::kReaches, kBool, {shape.base, bytes, x[AccessOperand::kSite]},
                         transfer.Immediate());
    Node* guard = ir_.And(holds, inside);
    const Op fast = loads ? Op::kRegularLoad : Op::kRegularStore;
    if (guard->Is(1)) return ir_.Append(fast, kVoid, regular, transfer.Immediate());

    const auto arm = [&](Op op, llvm::ArrayRef<Node*> operands, const Transfer& how) {
      Node* access = ir_.Append(op, kVoid, operands, how.Immediate());
      return llvm::map_to_vector(llvm::seq(loads ? how.dwords() : 0),
                                 [&](unsigned i) { return ir_.Result(access, i); });
    };
    Block* usual = ir_.Body([&] { return arm(fast, regular, transfer); });
    Block* slow = ir_.Body(
        [&] {
          ir_.Append(Op::kMiss, kVoid,
                     {x[AccessOperand::kPc], x[AccessOperand::kSite], shape.holds});
          transfer = Transfer::Of(old);
          transfer.method = Transfer::kService;
          SeparateUniform(transfer.space, x);
          return arm(old.op, x, transfer);
        },
        /*is_cold=*/true);
    return ir_.Append(Op::kIf, kVoid, {guard}, 0, {usual, slow});
  }

 private:
  std::optional<Extent> ExtentOfLanes(llvm::ArrayRef<Node*> x) {
    Node* lanes = x[AccessOperand::kLanes];
    const std::optional<Shape> found = shapes_.Find(x[AccessOperand::kAddress], lanes);
    if (!found || lanes->Is(0)) return std::nullopt;
    Shape shape = AddShapes(ir_, *found, x[AccessOperand::kOffset]);
    if (lanes->IsConstant()) {
      // An inactive lane goes with the active one before it.
      Node* sources = ir_.Lanes(kU32, [&](unsigned lane) {
        const uint64_t so_far = lanes->immediate & LowBits(lane + 1);
        return so_far != 0 ? std::bit_width(so_far) - 1 : std::countr_zero(lanes->immediate);
      });
      shape.offsets = ir_.Permute(shape.offsets, sources);
      shape.steps = ir_.Permute(shape.steps, sources);
    }
    return ExtentOf(ir_, shape);
  }

  bool HasNoGaps(const Shape& shape, unsigned bytes) const {
    std::set<uint64_t> offsets;
    for (unsigned lane = 0; lane < ir_.function.wave_size; ++lane)
      offsets.insert(shape.offsets->InLane(lane));
    return !shape.HasStride() && std::ranges::adjacent_find(offsets, [&](uint64_t a, uint64_t b) {
                                   return b - a > bytes;
                                 }) == offsets.end();
  }

  Node* IsInLds(Node* base, Node* bytes) {
    Node* end = ir_.Add(ir_.Extend(base), bytes);
    return end->highest <= lds_bytes_ ? ir_.Bool(true)
                                      : ir_.AtMost(end, ir_.Extend(ir_.Leaf(Op::kLdsBytes, kU32)));
  }

  // Of the lanes that store to one address, the last wins. Gives whether there is one.
  Node* KeepLastLane(llvm::MutableArrayRef<Node*> regular) {
    Node* lanes =
        std::exchange(regular[RegularOperand::kLanes], ir_.Constant(ir_.function.MaskType(), 1));
    Node* last = ir_.Xor(ir_.Low(ir_.Unary(Op::kLeadingZeros, lanes)), ir_.function.wave_size - 1);
    for (Node*& dword : regular.drop_front(RegularOperand::kData)) dword = ir_.Permute(dword, last);
    return ir_.Not(ir_.Equal(lanes, 0U));
  }

  // A flat address decides its space before the offset is added.
  void SeparateUniform(Space space, llvm::MutableArrayRef<Node*> x) {
    Node*& address = x[AccessOperand::kAddress];
    if (space == Space::kFlat || address->op != Op::kAdd || !address->varies ||
        (*address)[1]->varies)
      return;
    x[AccessOperand::kOffset] = ir_.Add(x[AccessOperand::kOffset], (*address)[1]);
    address = (*address)[0];
  }

  Node* Gather(const Node& old, llvm::SmallVector<Node*> x) {
    Transfer transfer = Transfer::Of(old);
    transfer.method = Transfer::kGather;
    if (transfer.space == Space::kLds || HasOneHighDword(x[AccessOperand::kAddress]))
      SeparateUniform(transfer.space, x);
    return ir_.Append(old.op, kVoid, x, transfer.Immediate());
  }

  // A gather takes its lanes from 4 GiB, which a negative index would lie outside.
  static bool HasOneHighDword(const Node* address) {
    return address->op == Op::kAdd && (*address)[0]->ones >> 63 == 0;
  }

  Builder& ir_;
  ShapeFinder shapes_;
  const uint32_t lds_bytes_;
};

// An inline gather is ten times the code of a call, and saves only the call.
void LimitGathers(Function& function) {
  constexpr size_t kMaxInlineGathers = 64;
  std::vector<Node*> gathers;
  for (Node& node : function.nodes) {
    if ((node.op == Op::kLoad || node.op == Op::kStore) && node[AccessOperand::kAddress]->varies &&
        Transfer::Of(node).method != Transfer::kService)
      gathers.push_back(&node);
  }
  std::ranges::sort(gathers, {},
                    [](const Node* node) { return std::pair(-node->block->frequency, node->id); });
  for (Node* node : llvm::drop_begin(gathers, std::min(gathers.size(), kMaxInlineGathers))) {
    Transfer transfer = Transfer::Of(*node);
    transfer.method = Transfer::kService;
    node->immediate = transfer.Immediate();
  }
}

}  // namespace

void ChooseAccesses(Function& function, PassContext& context) {
  Rewriter rewriter(function);
  AccessChooser chooser(rewriter.ir, context.lds_bytes);
  rewriter.Run([&](const Node& old) -> Node* {
    if ((old.op != Op::kLoad && old.op != Op::kStore) || Transfer::Of(old).space == Space::kScratch)
      return nullptr;
    return chooser.Choose(old, rewriter.Operands(old));
  });
  LimitGathers(function);
}

}  // namespace wavejit::jit::ir
