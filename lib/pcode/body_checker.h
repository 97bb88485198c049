#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "lib/pcode/term.h"

namespace wavejit::pcode {

// What a Checker has made so far.
struct Instances {
  // A generic function for one list of argument types. `known` replaces a call that needs no code.
  struct Instance {
    Function function;
    std::optional<Term> known;
  };

  const Generation& generation;
  unsigned wave_size;
  std::deque<Node> nodes;
  absl::node_hash_map<std::tuple<const FunctionDecl*, const Encoding*, std::string>, Instance>
      functions;
  std::map<std::pair<const Definition*, const Encoding*>, Semantics> instructions;
};

// Checks one function or instruction. Every method throws Error.
class BodyChecker {
 public:
  BodyChecker(Instances& instances, const Encoding& encoding, unsigned depth = 0)
      : instances_(instances), encoding_(encoding), depth_(depth) {}

  Semantics CheckInstruction(const Definition& definition);

 private:
  using Operands = std::span<const Operand>;
  using Nodes = std::vector<const Node*>;

  struct Variable {
    std::string_view name;
    std::optional<Term> term;
    const Expr* family_item = nullptr;  // Checked when it is used, as it may be only text.
    bool assignable = false;
  };

  // checker.cpp: names and functions.
  Term Name(const Expr& expr);
  const FunctionDecl* FindFunction(FunctionDecl::Role role, std::string_view name) const;
  Term Call(const Operand& callee, Operands arguments);
  Term CallFunction(const FunctionDecl& function, Operands arguments, const Location& where);
  const Node* CallAccessor(FunctionDecl::Role role, std::string_view name, const Operand& argument);
  const Node* NewLocal(Type type, const Location& where);

  // check_statement.cpp
  Operand Check(const Expr& expr) { return {Evaluate(expr), &expr.where}; }
  Term Evaluate(const Expr& expr);
  Term Block(const Expr& expr);
  Term Sequence(const Nodes& statements, const Operand& result);
  Term Conditional(const Expr& expr);
  Term Loop(const Expr& expr);
  Term Repeat(const Expr& expr, const Operand& count);
  Term Bind(const Expr& expr);
  Term Assign(const Expr& expr);

  // check_operator.cpp
  Term Unary(const Expr& expr);
  Term Binary(const Expr& expr);
  Term Apply(std::string_view symbol, const Operand& left, const Operand& right,
             const Location& where);
  Term Convert(Type to, const Operand& from);
  Term Reinterpret(const Operand& from, Type to);
  Term Index(const Expr& expr);
  Term Slice(const Expr& expr);
  Term Array(std::vector<Operand> elements, const Location& where);
  const Node* Rounding(Type type, const Location& where);
  // Builds at once if an operand has a type, and otherwise waits for the place that uses it.
  Term WithCommonType(Operands operands, const std::function<const Node*(Type)>& build);

  // check_primitive.cpp
  static bool IsPrimitive(std::string_view name);
  Term CallPrimitive(std::string_view name, Operands arguments, const Location& where);
  std::optional<Term> AskAboutType(std::string_view name, const Operand& argument);
  Term MatmulBy(Operands arguments, const Location& where);
  Term MemoryAccess(Op op, Operands arguments, const Location& where);

  const Node* Make(Op op, Type type, const Location& where, Nodes operands = {},
                   uint64_t value = 0);
  const Node* As(const Operand& operand, Type type);
  const Node* Natural(const Operand& operand) { return As(operand, NaturalType(operand)); }
  const Node* AnyInteger(const Operand& operand);
  static Type AsType(const Operand& operand);
  static unsigned AsCount(const Operand& operand, unsigned limit);

  Instances& instances_;
  const Encoding& encoding_;
  unsigned depth_;
  unsigned slots_ = 0;
  std::vector<Variable> scope_;
};

}  // namespace wavejit::pcode
