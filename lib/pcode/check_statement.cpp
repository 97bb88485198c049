#include <algorithm>
#include <ranges>

#include "lib/pcode/body_checker.h"

namespace wavejit::pcode {
namespace {

constexpr unsigned kMaxLength = 1024;

Term Number(const Expr& expr) {
  if (const std::optional<Integer> integer = ParseInteger(expr.text)) return *integer;
  if (const std::optional<double> real = ParseReal(expr.text)) return *real;
  throw Error(expr.where, Quoted(expr.text) + " is not a number");
}

bool IsVoid(const Term& term) {
  return IsTyped(term) && std::get<const Node*>(term)->type == kVoid;
}

bool IsEmpty(const Node* node) { return node->op == Op::kBlock && node->operands.empty(); }

bool OnlyReachesMemory(const Node& node) {
  const bool is_allowed = node.op <= Op::kRoundEven || node.op == Op::kLane ||
                          node.op == Op::kLoad || node.op == Op::kStore || node.op == Op::kRepeat;
  return is_allowed && (node.callee == nullptr || OnlyReachesMemory(*node.callee->body)) &&
         std::ranges::all_of(node.operands,
                             [](const Node* each) { return OnlyReachesMemory(*each); });
}

}  // namespace

Term BodyChecker::Evaluate(const Expr& expr) {
  const auto check_all = [&] {
    std::vector<Operand> operands;
    operands.reserve(expr.children.size());
    for (const Expr& child : expr.children) operands.push_back(Check(child));
    return operands;
  };
  switch (expr.kind) {
    case Expr::kName:
      return Name(expr);
    case Expr::kNumber:
      return Number(expr);
    case Expr::kString:
      throw Error(expr.where, "a string can only be part of a mnemonic");
    case Expr::kUnary:
      return Unary(expr);
    case Expr::kBinary:
      return Binary(expr);
    case Expr::kCall: {
      const std::vector<Operand> operands = check_all();
      return Call(operands[0], std::span(operands).subspan(1));
    }
    case Expr::kIndex:
      return Index(expr);
    case Expr::kSlice:
      return Slice(expr);
    case Expr::kArray:
      return Array(check_all(), expr.where);
    case Expr::kArrayType: {
      const unsigned length = AsCount(Check(expr.children[0]), kMaxLength);
      const Type element = AsType(Check(expr.children[1]));
      if (length == 0 || element.is_array()) throw Error(expr.where, "this is no array type");
      return element.ArrayOf(length);
    }
    case Expr::kBlock:
      return Block(expr);
    case Expr::kChoice:
    case Expr::kIf:
      return Conditional(expr);
    case Expr::kComprehension:
    case Expr::kFor:
      return Loop(expr);
    case Expr::kLet:
    case Expr::kVar:
      return Bind(expr);
    case Expr::kAssign:
      return Assign(expr);
  }
  __builtin_unreachable();
}

Term BodyChecker::Block(const Expr& expr) {
  const size_t outer = scope_.size();
  Nodes statements;
  Operand last{Make(Op::kBlock, kVoid, expr.where), &expr.where};
  for (const Expr& statement : expr.children) {
    if (const Node* node = As(last, kVoid); !IsEmpty(node)) statements.push_back(node);
    last = Check(statement);
  }
  scope_.resize(outer);
  return Sequence(statements, last);
}

Term BodyChecker::Sequence(const Nodes& statements, const Operand& result) {
  if (statements.empty()) return result.term;
  return WithCommonType({&result, 1}, [=, this](Type type) {
    Nodes nodes = statements;
    nodes.push_back(As(result, type));
    return Make(Op::kBlock, type, *result.where, std::move(nodes));
  });
}

Term BodyChecker::Conditional(const Expr& expr) {
  const Operand condition = Check(expr.children[0]);
  const auto otherwise = [&] {
    return expr.children.size() > 2 ? Check(expr.children[2])
                                    : Operand{Make(Op::kBlock, kVoid, expr.where), &expr.where};
  };
  if (const auto* known = std::get_if<bool>(&condition.term)) {
    return *known ? Evaluate(expr.children[1]) : otherwise().term;
  }
  const Node* test = As(condition, kBool);
  std::vector<Operand> arms = {Check(expr.children[1]), otherwise()};
  const Op op = expr.kind == Expr::kIf ? Op::kIf : Op::kSelect;
  if (op == Op::kSelect && IsVoid(arms[0].term)) throw Error(expr.where, "'?:' needs values");
  return WithCommonType(arms, [=, this, &expr](Type type) {
    // An arm that only faults has no value to give.
    const auto arm = [&](const Operand& operand) {
      const Node* node = IsVoid(operand.term) ? Natural(operand) : nullptr;
      if (node == nullptr || type == kVoid || node->op != Op::kUnsupported)
        return As(operand, type);
      return Make(Op::kBlock, type, expr.where, {node, Make(Op::kConstant, type, expr.where)});
    };
    return Make(op, type, expr.where, {test, arm(arms[0]), arm(arms[1])});
  });
}

Term BodyChecker::Loop(const Expr& expr) {
  const unsigned from = AsCount(Check(expr.children[0]), kMaxLength);
  const Operand end = Check(expr.children[1]);
  if (expr.kind == Expr::kFor && from == 0 && IsTyped(end.term)) return Repeat(expr, end);
  const unsigned to = AsCount(end, kMaxLength);
  std::vector<Operand> rounds;
  for (unsigned i = from; i < to; ++i) {
    scope_.push_back({expr.text, Integer{i}});
    rounds.push_back(Check(expr.children[2]));
    scope_.pop_back();
  }
  if (expr.kind == Expr::kComprehension) return Array(std::move(rounds), expr.where);
  Nodes statements;
  for (const Operand& round : rounds) statements.push_back(As(round, kVoid));
  return Make(Op::kBlock, kVoid, expr.where, std::move(statements));
}

Term BodyChecker::Repeat(const Expr& expr, const Operand& count) {
  const std::vector<Variable> outer = scope_;
  for (Variable& variable : scope_) variable.assignable = false;
  const Node* counter = NewLocal(kU32, expr.where);
  scope_.push_back({expr.text, counter});
  const Node* body = As(Check(expr.children[2]), kVoid);
  scope_ = outer;
  if (!OnlyReachesMemory(*body)) {
    throw Error(expr.where, "a loop with a run-time count can only compute and reach memory");
  }
  return Make(Op::kRepeat, kVoid, expr.where, {As(count, kU32), body}, counter->value);
}

Term BodyChecker::Bind(const Expr& expr) {
  const Operand initial = Check(expr.children[0]);
  const bool typed = expr.children.size() > 1;
  if (expr.kind == Expr::kLet && !typed && IsKnown(initial.term)) {
    scope_.push_back({expr.text, initial.term});
    return Make(Op::kBlock, kVoid, expr.where);
  }
  const Node* value = typed ? As(initial, AsType(Check(expr.children[1]))) : Natural(initial);
  const Node* local = NewLocal(value->type, expr.where);
  scope_.push_back({expr.text, local, nullptr, expr.kind == Expr::kVar});
  return Make(Op::kSetLocal, kVoid, expr.where, {value}, local->value);
}

Term BodyChecker::Assign(const Expr& expr) {
  const Expr& place = expr.children[0];
  const Expr& name = place.kind == Expr::kIndex ? place.children[0] : place;
  if (name.kind != Expr::kName) throw Error(place.where, "this cannot be assigned");
  const Operand value = Check(expr.children[1]);
  const auto variables = std::views::reverse(scope_);
  const auto variable = std::ranges::find(variables, name.text, &Variable::name);
  if (variable == variables.end() && &name == &place) {
    return CallAccessor(FunctionDecl::kOutput, name.text, value);
  }
  if (variable == variables.end() || !variable->assignable) {
    throw Error(place.where, Quoted(name.text) + " is not a 'var' or an output");
  }
  const Node* local = Natural(Check(name));
  if (&name == &place) {
    return Make(Op::kSetLocal, kVoid, expr.where, {As(value, local->type)}, local->value);
  }
  if (!local->type.is_array()) throw Error(place.where, Quoted(name.text) + " is not an array");
  const unsigned index = AsCount(Check(place.children[1]), local->type.length - 1);
  return Make(Op::kSetElement, kVoid, expr.where,
              {Make(Op::kConstant, kU32, expr.where, {}, index), As(value, local->type.element())},
              local->value);
}

}  // namespace wavejit::pcode
