#include "jit/lower/difference.h"

#include "llvm/IR/PatternMatch.h"

namespace wavejit::jit {
namespace {

constexpr unsigned kDeepestDifference = 10;

std::optional<uint64_t> DifferenceAt(unsigned depth, llvm::Value* a, llvm::Value* b) {
  using namespace llvm::PatternMatch;  // NOLINT(google-build-using-namespace)
  if (a == b) return 0;
  if (depth == kDeepestDifference) return std::nullopt;
  const auto of = [&](llvm::Value* x, llvm::Value* y) { return DifferenceAt(depth + 1, x, y); };
  const auto sum = [](std::optional<uint64_t> x, std::optional<uint64_t> y) {
    return x && y ? std::optional(*x + *y) : std::nullopt;
  };
  llvm::Value* rest = nullptr;
  uint64_t m = 0;
  uint64_t n = 0;
  if (match(a, m_ConstantInt(m)) && match(b, m_ConstantInt(n))) return m - n;
  if (match(a, m_c_Add(m_Value(rest), m_ConstantInt(m)))) return sum(of(rest, b), m);
  if (match(b, m_c_Add(m_Value(rest), m_ConstantInt(n)))) return sum(of(a, rest), -n);

  auto* left = llvm::dyn_cast<llvm::Instruction>(a);
  auto* right = llvm::dyn_cast<llvm::Instruction>(b);
  if (!llvm::isa_and_present<llvm::BinaryOperator, llvm::CastInst>(left) || right == nullptr ||
      !left->isSameOperationAs(right)) {
    return std::nullopt;
  }
  const std::optional<uint64_t> first = of(left->getOperand(0), right->getOperand(0));
  if (!first || left->isCast()) return first == 0U ? first : std::nullopt;
  const std::optional<uint64_t> second = of(left->getOperand(1), right->getOperand(1));
  if (left->getOpcode() == llvm::Instruction::Add) return sum(first, second);
  if (second != 0U) return std::nullopt;
  if (match(a, m_Mul(m_Value(), m_ConstantInt(m)))) return *first * m;
  return first == 0U ? first : std::nullopt;
}

}  // namespace

std::optional<uint32_t> Difference(const Value& a, const Value& b) {
  if (a.kind != b.kind) return std::nullopt;
  return a.kind == Value::kKnown ? a.bits - b.bits : DifferenceAt(0, a.parts[0], b.parts[0]);
}

}  // namespace wavejit::jit
