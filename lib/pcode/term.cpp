#include "lib/pcode/term.h"

#include <bit>
#include <optional>

#include "absl/numeric/int128.h"
#include "absl/strings/str_format.h"
#include "llvm/ADT/APFloat.h"

namespace wavejit::pcode {
namespace {

std::optional<double> AsReal(const Term& term) {
  if (const auto* integer = std::get_if<Integer>(&term)) return static_cast<double>(*integer);
  if (const auto* real = std::get_if<double>(&term)) return *real;
  return std::nullopt;
}

const llvm::fltSemantics& FormatOf(Type type) {
  if (type == kBf16) return llvm::APFloat::BFloat();
  if (type == kF16) return llvm::APFloat::IEEEhalf();
  return type == kF32 ? llvm::APFloat::IEEEsingle() : llvm::APFloat::IEEEdouble();
}

template <typename T>
std::optional<Term> Compare(std::string_view op, T a, T b) {
  if (op == "==") return a == b;
  if (op == "!=") return a != b;
  if constexpr (!std::is_same_v<T, Type>) {
    if (op == "<") return a < b;
    if (op == "<=") return a <= b;
    if (op == ">") return a > b;
    if (op == ">=") return a >= b;
  }
  return std::nullopt;
}

std::optional<Term> FoldIntegers(std::string_view op, Integer a, Integer b) {
  Integer result = 0;
  const auto checked = [&](bool overflow) {
    return overflow ? std::nullopt : std::optional<Term>(result);
  };
  if (op == "+") return checked(__builtin_add_overflow(a, b, &result));
  if (op == "-") return checked(__builtin_sub_overflow(a, b, &result));
  const auto fits = [](Integer x) { return x >= INT64_MIN && x <= Integer{1} << 64; };
  if (op == "*" && fits(a) && fits(b)) return static_cast<Integer>(absl::uint128(a) * b);
  if (op == "/" && b > 0) return a / b;
  if (op == "%" && b > 0) return a % b;
  if (op == "&") return a & b;
  if (op == "|") return a | b;
  if (op == "^") return a ^ b;
  if (op == "<<" && b >= 0 && b <= 64) return a << b;
  if (op == ">>" && b >= 0 && b <= 64) return a >> b;
  return Compare(op, a, b);
}

std::optional<Term> FoldReals(std::string_view op, double a, double b) {
  if (op == "+") return a + b;
  if (op == "-") return a - b;
  if (op == "*") return a * b;
  if (op == "/") return a / b;
  return Compare(op, a, b);
}

std::optional<Term> FoldBools(std::string_view op, bool a, bool b) {
  if (op == "&&" || op == "&") return a && b;
  if (op == "||" || op == "|") return a || b;
  return Compare(op == "^" ? "!=" : op, a, b);
}

std::optional<Term> Fold(std::string_view op, const Term& left, const Term& right) {
  if (left.index() == right.index()) {
    if (const auto* a = std::get_if<Integer>(&left)) {
      return FoldIntegers(op, *a, std::get<Integer>(right));
    }
    if (const auto* a = std::get_if<bool>(&left)) return FoldBools(op, *a, std::get<bool>(right));
    if (const auto* a = std::get_if<Type>(&left)) return Compare(op, *a, std::get<Type>(right));
  }
  const std::optional<double> a = AsReal(left);
  const std::optional<double> b = AsReal(right);
  return a && b ? FoldReals(op, *a, *b) : std::nullopt;
}

}  // namespace

std::string Describe(const Term& term) {
  if (const auto* node = std::get_if<const Node*>(&term)) return (*node)->type.ToString();
  if (const auto* integer = std::get_if<Integer>(&term)) {
    return absl::StrFormat("the literal %d", absl::int128(*integer));
  }
  if (const auto* real = std::get_if<double>(&term)) {
    return absl::StrFormat("the literal %#.17g", *real);
  }
  if (const auto* flag = std::get_if<bool>(&term)) return *flag ? "true" : "false";
  if (const auto* type = std::get_if<Type>(&term)) return "the type " + type->ToString();
  if (const auto* callable = std::get_if<Callable>(&term)) {
    return "the function " + std::string(callable->name);
  }
  return "a literal";
}

Type NaturalType(const Operand& operand) {
  const Term& term = operand.term;
  if (const auto* node = std::get_if<const Node*>(&term)) return (*node)->type;
  if (const auto* untyped = std::get_if<Untyped>(&term)) return untyped->fallback;
  if (const auto* integer = std::get_if<Integer>(&term)) {
    if (*integer < 0) return *integer < INT32_MIN ? kI64 : kI32;
    return *integer > UINT32_MAX ? kU64 : kU32;
  }
  if (std::holds_alternative<double>(term)) return kF32;
  if (std::holds_alternative<bool>(term)) return kBool;
  throw Error(*operand.where, "expected a value, found " + Describe(term));
}

uint64_t LiteralBits(const Operand& literal, Type type) {
  const Term& term = literal.term;
  if (const auto* flag = std::get_if<bool>(&term); flag != nullptr && type == kBool) return *flag;
  if (const auto* integer = std::get_if<Integer>(&term); integer != nullptr && type.is_integer()) {
    // Either reading of the bits will do, so that ~3 is a u32 and 0x80000000 an i32.
    const Integer limit = Integer{1} << type.bits;
    if (*integer < -limit || *integer >= limit) {
      throw Error(*literal.where, Describe(term) + " does not fit in " + type.ToString());
    }
    return static_cast<uint64_t>(*integer & (limit - 1));
  }
  if (const std::optional<double> real = AsReal(term); real && type.is_float()) {
    llvm::APFloat value(*real);
    bool inexact = false;
    value.convert(FormatOf(type), llvm::RoundingMode::NearestTiesToEven, &inexact);
    return value.bitcastToAPInt().getZExtValue();
  }
  throw Error(*literal.where, "expected " + type.ToString() + ", found " + Describe(term));
}

Term FoldKnown(std::string_view op, const Term& left, const Term& right, const Location& where) {
  std::optional<Term> result = Fold(op, left, right);
  if (!result) {
    throw Error(where,
                "cannot apply " + Quoted(op) + " to " + Describe(left) + " and " + Describe(right));
  }
  return *std::move(result);
}

}  // namespace wavejit::pcode
