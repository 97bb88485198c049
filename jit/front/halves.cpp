#include "jit/front/halves.h"

#include <map>

#include "jit/ir/operands.h"
#include "llvm/ADT/STLExtras.h"

namespace wavejit::jit {
namespace {

using ir::Op;

unsigned HalvesWith(uint64_t bits) {
  return ((bits & 0xffff) != 0 ? 1 : 0) | ((bits & 0xffff0000) != 0 ? 2 : 0);
}

// The bits of each value that can change what the instruction does.
class Demands {
 public:
  explicit Demands(const ir::Function& function) : bits_(function.nodes.size()) {}

  uint64_t Of(const ir::Node* node) const { return bits_[node->id]; }

  void Add(const ir::Node* node, uint64_t bits) {
    if ((bits &= ~bits_[node->id]) == 0) return;
    bits_[node->id] |= bits;
    for (const auto& [i, operand] : llvm::enumerate(node->operands))
      Add(operand, OfOperand(*node, i, bits));
  }

 private:
  static uint64_t OfOperand(const ir::Node& node, size_t index, uint64_t bits) {
    const bool shifts_by_constant = node.operands.size() == 2 && index == 0 &&
                                    node[1]->IsConstant() && node[1]->immediate < node.width();
    switch (node.op) {
      case Op::kAnd:
        return bits & node[1 - index]->ones;
      case Op::kOr:
      case Op::kXor:
        return bits;
      case Op::kSelect:
        return index == 0 ? UINT64_MAX : bits;
      case Op::kShiftLeft:
        return shifts_by_constant ? (bits & ir::LowBits(node.width())) >> node[1]->immediate
                                  : UINT64_MAX;
      case Op::kShiftRight:
        if (!shifts_by_constant) return UINT64_MAX;
        return bits << node[1]->immediate | (node.is_signed() ? 1ULL << (node.width() - 1) : 0);
      case Op::kStore:
        return index < ir::AccessOperand::kData
                   ? UINT64_MAX
                   : ir::LowBits(8 * std::min<unsigned>(ir::Transfer::Of(node).bytes, 4));
      default:
        return UINT64_MAX;
    }
  }

  std::vector<uint64_t> bits_;
};

// Follows a half of a value back through masks and shifts, to the value and half that it copies.
std::pair<const ir::Node*, unsigned> SourceOf(const ir::Node* value, unsigned half) {
  const uint64_t bits = uint64_t{0xffff} << 16 * half;
  for (size_t i = 0; i < 2 && value->operands.size() == 2; ++i) {
    const ir::Node* other = (*value)[1 - i];
    if ((value->op == Op::kOr && (other->ones & bits) == 0) ||
        (value->op == Op::kAnd && other->IsConstant() && (other->immediate & bits) == bits)) {
      return SourceOf((*value)[i], half);
    }
  }
  if (value->op == (half == 1 ? Op::kShiftLeft : Op::kShiftRight) && (*value)[1]->Is(16))
    return SourceOf((*value)[0], 1 - half);
  return {value, half};
}

std::vector<Facts::Part> PartsOf(const std::map<unsigned, uint64_t>& bits_by_register) {
  std::vector<Facts::Part> parts;
  for (const auto& [number, bits] : bits_by_register) {
    if (HalvesWith(bits) != Facts::kBothHalves)
      parts.push_back({static_cast<uint16_t>(number), static_cast<uint8_t>(HalvesWith(bits))});
  }
  return parts;
}

}  // namespace

RegisterHalves FindHalves(const ir::Function& instruction, std::span<const RegisterValue> reads,
                          std::span<const RegisterValue> writes) {
  Demands demands(instruction);
  std::map<unsigned, uint64_t> written;
  for (const RegisterValue& write : writes) {
    uint64_t changed = UINT32_MAX;
    for (const RegisterValue& read : reads) {
      for (const unsigned half : {0, 1}) {
        if (read.number == write.number &&
            SourceOf(write.value, half) == std::pair(read.value, half))
          changed &= ~(uint64_t{0xffff} << 16 * half);
      }
    }
    // A copy onto itself still reads and writes.
    if (changed == 0) changed = UINT32_MAX;
    written[write.number] |= changed;
    demands.Add(write.value, changed);
  }
  for (const ir::Node& node : instruction.nodes) {
    if (node.op == Op::kWriteVector) {
      demands.Add(node[0], UINT64_MAX);
      demands.Add(node[1], UINT64_MAX);
    } else if (node.has_effect || ir::IsTerminator(node.op)) {
      demands.Add(&node, UINT64_MAX);
    }
  }
  std::map<unsigned, uint64_t> used;
  for (const RegisterValue& read : reads) used[read.number] |= demands.Of(read.value);
  return {PartsOf(used), PartsOf(written)};
}

}  // namespace wavejit::jit
