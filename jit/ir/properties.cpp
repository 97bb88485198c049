#include "jit/ir/properties.h"

#include <bit>

#include "jit/ir/operands.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace wavejit::jit::ir {
namespace {

struct Bounds {
  uint64_t ones = UINT64_MAX;
  uint64_t highest = UINT64_MAX;
};

Bounds Either(const Node* a, const Node* b) {
  return {a->ones | b->ones, std::max(a->highest, b->highest)};
}

uint64_t FromBit(unsigned bit) { return ~LowBits(std::min(bit, 64U)); }

Bounds BoundsOfShift(const Node& node) {
  const Node* a = node[0];
  const bool is_logical = !node.is_signed() || a->ones >> (node.width() - 1) == 0;
  const unsigned count = node[1]->immediate % node.width();
  if (node.op == Op::kShiftRight) {
    if (!is_logical) return {};
    return node[1]->IsConstant() ? Bounds{a->ones >> count, a->highest >> count}
                                 : Bounds{UINT64_MAX, a->highest};
  }
  if (!node[1]->IsConstant()) return {FromBit(std::countr_zero(a->ones))};
  return {a->ones << count, llvm::SaturatingMultiply(a->highest, uint64_t{1} << count)};
}

Bounds BoundsOfResult(const Node& owner, unsigned place) {
  if (owner.op == Op::kIf)
    return Either((*owner.bodies[0]->terminator)[place], (*owner.bodies[1]->terminator)[place]);
  if (owner.op == Op::kMatmul || owner.op == Op::kAtomic) return {};
  return {LowBits(8 * std::min<unsigned>(Transfer::Of(owner).bytes, 4))};
}

Bounds BoundsOf(const Node& node, unsigned wave_size) {
  const Node* a = node.operands.empty() ? nullptr : node[0];
  const Node* b = node.operands.size() < 2 ? nullptr : node[1];
  switch (node.op) {
    case Op::kConstant:
    case Op::kFirstId:
      return {node.immediate};
    case Op::kLanes: {
      Bounds all = {0, 0};
      for (const uint64_t each : llvm::ArrayRef(*node.lanes).take_front(wave_size)) {
        all = {all.ones | each, std::max(all.highest, each)};
      }
      return all;
    }
    case Op::kAddress:
      return {kAddressLimit - 4};
    case Op::kLaunchPointer:
      return {~uint64_t{3}};
    case Op::kLdsBytes:
      return {LowBits(24)};
    case Op::kWaveIndex:
      return {UINT64_MAX, node.immediate};
    case Op::kAdd:
      return {(a->ones & b->ones) == 0 ? a->ones | b->ones
                                       : FromBit(std::countr_zero(a->ones | b->ones)),
              llvm::SaturatingAdd(a->highest, b->highest)};
    case Op::kSubtract:
      return {FromBit(std::countr_zero(a->ones | b->ones))};
    case Op::kMultiply:
      return {FromBit(std::countr_zero(a->ones) + std::countr_zero(b->ones)),
              llvm::SaturatingMultiply(a->highest, b->highest)};
    case Op::kAnd:
      return {a->ones & b->ones, std::min(a->highest, b->highest)};
    case Op::kOr:
    case Op::kXor:
      return {a->ones | b->ones, llvm::SaturatingAdd(a->highest, b->highest)};
    case Op::kShiftLeft:
    case Op::kShiftRight:
      return BoundsOfShift(node);
    case Op::kMin:
      return node.is_signed() ? Either(a, b)
                              : Bounds{a->ones | b->ones, std::min(a->highest, b->highest)};
    case Op::kMax:
      return Either(a, b);
    case Op::kPopcount:
    case Op::kLeadingZeros:
    case Op::kTrailingZeros:
      return {UINT64_MAX, node.width()};
    case Op::kExtend:
      return node.is_signed() && a->ones >> 31 != 0 ? Bounds{a->ones | FromBit(32)}
                                                    : Bounds{a->ones, a->highest};
    case Op::kLow:
    case Op::kPermute:
      return {a->ones, a->highest};
    case Op::kHigh:
      return {a->ones >> 32, a->highest >> 32};
    case Op::kPair:
      return {a->ones | b->ones << 32, a->highest | b->highest << 32};
    case Op::kSelect:
      return Either(b, node[2]);
    case Op::kRarely:
      return node.bodies.empty() ? Either(b, node[2]) : Bounds{};
    case Op::kPhi:
      return {node.ones};
    case Op::kResult:
      return BoundsOfResult(*a, node.immediate);
    default:
      return {node.type.kind == Type::kSigned ? UINT64_MAX : LowBits(node.type.bits)};
  }
}

bool Varies(const Node& node) {
  const auto varies = [](const Node* each) { return each->varies; };
  switch (node.op) {
    case Op::kLanes:
    case Op::kLaneBit:
    case Op::kReadVector:
    case Op::kItemIds:
    case Op::kMatmul:
    case Op::kAtomic:
      return true;
    case Op::kBallot:
      return false;
    case Op::kPermute:
      return llvm::all_of(node.operands, varies);
    case Op::kPhi:
      return node.varies;
    case Op::kLoad:
      // Each lane has its own scratch, which a flat address may reach too.
      return node[AccessOperand::kAddress]->varies ||
             llvm::is_contained({Space::kFlat, Space::kScratch}, Transfer::Of(node).space);
    case Op::kResult:
      if (node[0]->op != Op::kIf) return node[0]->varies;
      return llvm::any_of(node[0]->bodies, [&](const Block* body) {
        return varies((*body->terminator)[node.immediate]);
      });
    case Op::kRarely:
      return llvm::any_of(node.operands, varies) ||
             (!node.bodies.empty() && varies((*node.bodies[0]->terminator)[0]));
    default:
      return llvm::any_of(node.operands, varies);
  }
}

Scope ScopeOf(const Node& node) {
  switch (node.op) {
    case Op::kInput:
      return Scope::kField;
    case Op::kAddress:
    case Op::kLaunchWord:
    case Op::kLaunchPointer:
    case Op::kLdsBytes:
      return Scope::kLaunch;
    case Op::kGroupWord:
      return Scope::kGroup;
    case Op::kWaveIndex:
    case Op::kFirstId:
      return Scope::kWave;
    default:
      break;
  }
  if (!Floats(node.op)) return Scope::kWave;
  // Only uniform integers are worked out before the code runs.
  Scope scope =
      IsLeaf(node.op) || (IsInteger(node.op) && !node.varies) ? Scope::kConstant : Scope::kLaunch;
  for (const Node* operand : node.operands) scope = std::max(scope, operand->scope);
  return scope;
}

}  // namespace

void DeriveProperties(Node& node, unsigned wave_size) {
  node.varies = Varies(node);
  node.scope = ScopeOf(node);
  node.has_effect =
      node.op >= Op::kWriteScalar || llvm::any_of(node.bodies, [](const Block* body) {
        return llvm::any_of(body->nodes, [](const Node* each) { return each->has_effect; });
      });
  const Bounds bounds = BoundsOf(node, wave_size);
  node.ones = bounds.ones & LowBits(node.width()) & LowBits(std::bit_width(bounds.highest));
  node.highest = std::min(bounds.highest, node.ones);
  if (node.IsConstant()) node.example = node.immediate;
  if (!node.IsField() || IsLeaf(node.op)) return;
  const auto x = [&](size_t i) { return i < node.operands.size() ? node[i]->example : 0; };
  node.example = Evaluate(node.op, node[0]->width(), node.is_signed(), x(0), x(1), x(2));
}

}  // namespace wavejit::jit::ir
