#include <algorithm>

#include "lib/pcode/body_checker.h"

namespace wavejit::pcode {
namespace {

enum Accepts : uint8_t { kBools = 1, kIntegers = 2, kFloats = 4, kNumbers = kIntegers | kFloats };

struct Operator {
  std::string_view symbol;
  Op op;
  int accepts;
  bool swapped = false;
};

constexpr Operator kOperators[] = {
    {"+", Op::kAdd, kNumbers},
    {"-", Op::kSubtract, kNumbers},
    {"*", Op::kMultiply, kNumbers},
    {"/", Op::kDivide, kNumbers},
    {"%", Op::kRemainder, kIntegers},
    {"&", Op::kAnd, kBools | kIntegers},
    {"|", Op::kOr, kBools | kIntegers},
    {"^", Op::kXor, kBools | kIntegers},
    {"&&", Op::kAnd, kBools},
    {"||", Op::kOr, kBools},
    {"<<", Op::kShiftLeft, kIntegers},
    {">>", Op::kShiftRight, kIntegers},
    {"==", Op::kEqual, kBools | kNumbers},
    {"!=", Op::kNotEqual, kBools | kNumbers},
    {"<", Op::kLess, kNumbers},
    {"<=", Op::kLessOrEqual, kNumbers},
    {">", Op::kLess, kNumbers, true},
    {">=", Op::kLessOrEqual, kNumbers, true},
};

void Require(int accepts, Type type, std::string_view symbol, const Location& where) {
  if (((accepts & kBools) != 0 && type == kBool) ||
      ((accepts & kIntegers) != 0 && type.is_integer()) ||
      ((accepts & kFloats) != 0 && type.is_float())) {
    return;
  }
  throw Error(where, "cannot apply " + Quoted(symbol) + " to " + type.ToString());
}

}  // namespace

Term BodyChecker::WithCommonType(Operands operands, const std::function<const Node*(Type)>& build) {
  std::optional<Type> fallback;
  for (const Operand& operand : operands) {
    const Type type = NaturalType(operand);
    if (type == kVoid) continue;
    if (IsTyped(operand.term) || type == kBool) return build(type);
    if (!fallback || fallback->element() == kU32) fallback = type;
  }
  if (!fallback) return build(kVoid);
  return Untyped{*fallback, build};
}

const Node* BodyChecker::Rounding(Type type, const Location& where) {
  if (type == kBf16) throw Error(where, "bf16 has no arithmetic; convert it to f32");
  const FunctionDecl* rounding = FindFunction(FunctionDecl::kFunction, "rounding");
  if (rounding == nullptr) return Make(Op::kConstant, kU32, where);
  const Operand argument{type, &where};
  return As({CallFunction(*rounding, {&argument, 1}, where), &where}, kU32);
}

Term BodyChecker::Unary(const Expr& expr) {
  const Operand operand = Check(expr.children[0]);
  const Location& where = expr.where;
  if (expr.text == "!") return Apply("^", operand, {true, &where}, where);
  if (expr.text == "~") return Apply("^", operand, {Integer{-1}, &where}, where);
  if (const auto* real = std::get_if<double>(&operand.term)) return -*real;
  if (IsKnown(operand.term)) return FoldKnown("-", Integer{0}, operand.term, where);
  return WithCommonType({&operand, 1}, [=, this, &where](Type type) {
    Require(kNumbers, type, "-", where);
    return Make(Op::kNegate, type, where, {As(operand, type)});
  });
}

Term BodyChecker::Binary(const Expr& expr) {
  const Operand left = Check(expr.children[0]);
  if (const auto* known = std::get_if<bool>(&left.term)) {
    if (expr.text == (*known ? "||" : "&&")) return *known;
  }
  const Operand right = Check(expr.children[1]);
  if (expr.text == "as") return Reinterpret(left, AsType(right));
  return Apply(expr.text, left, right, expr.where);
}

Term BodyChecker::Apply(std::string_view symbol, const Operand& left, const Operand& right,
                        const Location& where) {
  if (IsKnown(left.term) && IsKnown(right.term)) {
    return FoldKnown(symbol, left.term, right.term, where);
  }
  const Operator& op = *std::ranges::find(kOperators, symbol, &Operator::symbol);
  const bool shifts = op.op == Op::kShiftLeft || op.op == Op::kShiftRight;
  const bool compares = op.op >= Op::kEqual;
  const Operand operands[] = {left, right};
  Term result = WithCommonType({operands, shifts ? 1U : 2U}, [=, this, &op, &where](Type type) {
    Require(op.accepts, type, symbol, where);
    Nodes nodes = {As(left, type), shifts ? AnyInteger(right) : As(right, type)};
    if (op.swapped) std::swap(nodes[0], nodes[1]);
    if (type.is_float() && !compares) nodes.push_back(Rounding(type, where));
    return Make(op.op, compares ? kBool : type, where, std::move(nodes));
  });
  const auto* untyped = std::get_if<Untyped>(&result);
  return compares && untyped != nullptr ? untyped->as(untyped->fallback) : result;
}

Term BodyChecker::Convert(Type to, const Operand& from) {
  const Location& where = *from.where;
  const Type natural = NaturalType(from);
  if (!IsTyped(from.term) && natural != kBool &&
      (IsKnown(from.term) || natural.is_float() == to.is_float())) {
    return As(from, to);
  }
  const Node* value = Natural(from);
  if (natural == to) return value;
  const bool numbers = (to.is_integer() || to.is_float()) &&
                       (natural.is_integer() || natural.is_float() || natural == kBool);
  if (!numbers || (to == kBf16 && natural != kF32) || (natural == kBf16 && to != kF32)) {
    throw Error(where, "cannot convert " + natural.ToString() + " to " + to.ToString());
  }
  Nodes operands = {value};
  const bool widens = natural.is_float() && natural.bits < to.bits;
  if (to.kind == Type::kFloat && !widens) operands.push_back(Rounding(to, where));
  return Make(Op::kConvert, to, where, std::move(operands));
}

Term BodyChecker::Reinterpret(const Operand& from, Type to) {
  Type natural = NaturalType(from);
  if (!IsTyped(from.term) && !natural.is_array() && natural != kBool) {
    const std::string name = (natural.is_float() ? "f" : "u") + std::to_string(to.width());
    natural = Type::Named(name).value_or(natural);
  }
  const Node* value = As(from, natural);
  if (natural.width() != to.width()) {
    throw Error(*from.where, natural.ToString() + " and " + to.ToString() + " differ in width");
  }
  return natural == to ? value : Make(Op::kReinterpret, to, *from.where, {value});
}

Term BodyChecker::Index(const Expr& expr) {
  const Operand value = Check(expr.children[0]);
  const Operand index = Check(expr.children[1]);
  const Location& where = expr.where;
  const Type type = NaturalType(value);
  if (type.is_array()) {
    const unsigned i = AsCount(index, type.length - 1);
    const auto element = [=, this, &where](Type wanted) {
      const Node* array = As(value, wanted.element().ArrayOf(type.length));
      return Make(Op::kElement, wanted.element(), where, {array}, i);
    };
    return IsTyped(value.term) ? Term(element(type)) : Untyped{type.element(), element};
  }
  if (IsKnown(index.term) && IsTyped(value.term)) AsCount(index, type.bits - 1);
  const Operand shifted{Apply(">>", value, index, where), &where};
  const Operand bit{Apply("&", shifted, {Integer{1}, &where}, where), &where};
  return Apply("!=", bit, {Integer{0}, &where}, where);
}

Term BodyChecker::Slice(const Expr& expr) {
  const Operand value = Check(expr.children[0]);
  const Location& where = expr.where;
  const unsigned bits = IsKnown(value.term) ? 64 : AnyInteger(value)->type.bits;
  const unsigned high = AsCount(Check(expr.children[1]), bits - 1);
  const unsigned low = AsCount(Check(expr.children[2]), high);
  const unsigned width = high - low + 1;
  Operand part{Apply(">>", value, {Integer{low}, &where}, where), &where};
  if (!IsKnown(part.term)) part.term = Convert(width > 32 ? kU64 : kU32, part);
  return Apply("&", part, {(Integer{1} << width) - 1, &where}, where);
}

Term BodyChecker::Array(std::vector<Operand> elements, const Location& where) {
  if (elements.empty()) throw Error(where, "an array needs an element");
  const auto length = static_cast<unsigned>(elements.size());
  Term array = WithCommonType(elements, [=, this, &where](Type type) {
    if (type == kVoid) throw Error(where, "an element has no value");
    Nodes nodes;
    for (const Operand& element : elements) nodes.push_back(As(element, type.element()));
    return Make(Op::kArray, type.ArrayOf(length), where, std::move(nodes));
  });
  if (auto* untyped = std::get_if<Untyped>(&array)) untyped->fallback.length = length;
  return array;
}

}  // namespace wavejit::pcode
