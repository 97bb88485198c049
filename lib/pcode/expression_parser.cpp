#include "lib/pcode/expression_parser.h"

#include <utility>

#include "absl/cleanup/cleanup.h"

namespace wavejit::pcode {
namespace {

// Bounds the recursion of every pass over the tree.
constexpr unsigned kMaxDepth = 200;

int Tightness(const Token& token) {
  static constexpr std::pair<std::string_view, int> kOperators[] = {
      {"||", 1}, {"&&", 2}, {"==", 3}, {"!=", 3}, {"<", 3},  {"<=", 3}, {">", 3},
      {">=", 3}, {"|", 4},  {"^", 5},  {"&", 6},  {"<<", 7}, {">>", 7}, {"+", 8},
      {"-", 8},  {"*", 9},  {"/", 9},  {"%", 9},  {"as", 10}};
  for (const auto& [text, tightness] : kOperators) {
    if (token.text == text) return tightness;
  }
  return 0;
}

template <typename... Children>
Expr Make(Expr::Kind kind, const Location& where, std::string_view text, Children... children) {
  Expr expr{kind, where, text};
  (expr.children.push_back(std::move(children)), ...);
  return expr;
}

}  // namespace

const Token& ExpressionParser::Take() {
  if (Peek().kind == Token::kFileEnd) Fail("more");
  return tokens_[next_++];
}

bool ExpressionParser::Accept(std::string_view text) {
  if (Peek().text != text) return false;
  ++next_;
  return true;
}

bool ExpressionParser::AcceptAcrossLines(std::string_view text) {
  if (Peek().kind == Token::kLineEnd && tokens_[next_ + 1].text == text) ++next_;
  return Accept(text);
}

void ExpressionParser::Expect(std::string_view text) {
  if (!Accept(text)) Fail(Quoted(text));
}

std::string_view ExpressionParser::Name() {
  if (Peek().kind != Token::kName) Fail("a name");
  return Take().text;
}

void ExpressionParser::SkipSeparators() {
  while (Accept("\n") || Accept(";")) {
  }
}

void ExpressionParser::EndStatement() {
  if (Peek().text != "}" && Peek().kind != Token::kFileEnd && !Accept("\n") && !Accept(";")) {
    Fail("the end of the line");
  }
  SkipSeparators();
}

void ExpressionParser::Fail(const std::string& expected) const {
  std::string found = Quoted(Peek().text);
  if (Peek().kind == Token::kLineEnd) found = "the end of the line";
  if (Peek().kind == Token::kFileEnd) found = "the end of the file";
  throw Error(Peek().where, "expected " + expected + ", found " + found);
}

void ExpressionParser::Deepen() {
  if (++depth_ > kMaxDepth) throw Error(Peek().where, "this is nested too deeply");
}

Expr ExpressionParser::Block() {
  const absl::Cleanup restore = [this, depth = depth_] { depth_ = depth; };
  Deepen();
  Expr block{Expr::kBlock, Peek().where};
  Expect("{");
  SkipSeparators();
  while (!Accept("}")) {
    block.children.push_back(Statement());
    EndStatement();
  }
  return block;
}

Expr ExpressionParser::Statement() {
  const Token& first = Peek();
  if (Accept("let") || Accept("var")) {
    Expr binding{first.text == "let" ? Expr::kLet : Expr::kVar, first.where, Name()};
    if (Accept(":")) binding.children.push_back(Expression());
    Expect("=");
    binding.children.insert(binding.children.begin(), Expression());
    return binding;
  }
  if (Accept("for")) {
    Expr loop = Range(Expr::kFor);
    loop.children.push_back(Block());
    return loop;
  }
  Expr expr = Expression();
  if (!Accept("=")) return expr;
  return Make(Expr::kAssign, first.where, "", std::move(expr), Expression());
}

Expr ExpressionParser::Range(Expr::Kind kind) {
  Expr loop{kind, Previous().where, Name()};
  Expect("in");
  loop.children.push_back(Binary(1));
  Expect("..");
  loop.children.push_back(Binary(1));
  return loop;
}

Expr ExpressionParser::If() {
  Deepen();
  Expr expr{Expr::kIf, Previous().where};
  expr.children.push_back(Expression());
  expr.children.push_back(Block());
  if (Accept("else")) expr.children.push_back(Accept("if") ? If() : Block());
  return expr;
}

Expr ExpressionParser::Expression() {
  const absl::Cleanup restore = [this, depth = depth_] { depth_ = depth; };
  Deepen();
  Expr condition = Binary(1);
  if (!Accept("?")) return condition;
  Expr choice = Make(Expr::kChoice, Previous().where, "", std::move(condition));
  choice.children.push_back(Expression());
  Expect(":");
  choice.children.push_back(Expression());
  return choice;
}

Expr ExpressionParser::Binary(int tightness) {
  const absl::Cleanup restore = [this, depth = depth_] { depth_ = depth; };
  Expr left = Unary();
  while (Tightness(Peek()) >= tightness) {
    Deepen();
    const Token& op = Take();
    Expr right = op.text == "as" ? Postfix(false) : Binary(Tightness(op) + 1);
    left = Make(Expr::kBinary, op.where, op.text, std::move(left), std::move(right));
  }
  return left;
}

Expr ExpressionParser::Unary() {
  const Token& op = Peek();
  if (!Accept("-") && !Accept("!") && !Accept("~")) return Postfix(true);
  Deepen();
  return Make(Expr::kUnary, op.where, op.text, Unary());
}

Expr ExpressionParser::Postfix(bool indexable) {
  const absl::Cleanup restore = [this, depth = depth_] { depth_ = depth; };
  Deepen();
  Expr expr = Primary();
  for (;; Deepen()) {
    const Location where = expr.where;
    if (Accept("(")) {
      expr = Make(Expr::kCall, where, "", std::move(expr));
      List(")", [&] { expr.children.push_back(Expression()); });
    } else if (indexable && Accept("[")) {
      expr = Make(Expr::kIndex, where, "", std::move(expr), Expression());
      if (Accept(":")) {
        expr.kind = Expr::kSlice;
        expr.children.push_back(Expression());
      }
      Expect("]");
    } else {
      return expr;
    }
  }
}

Expr ExpressionParser::Primary() {
  const Token& token = Peek();
  if (Accept("if")) return If();
  if (Accept("[")) return Bracketed(token.where);
  if (token.text == "{") return Block();
  if (Accept("(")) {
    Expr inner = Expression();
    Expect(")");
    return inner;
  }
  switch (token.kind) {
    case Token::kName:
      return {Expr::kName, token.where, Take().text};
    case Token::kNumber:
      return {Expr::kNumber, token.where, Take().text};
    case Token::kString:
      return {Expr::kString, token.where, Take().text.substr(1, token.text.size() - 2)};
    default:
      Fail("an expression");
  }
}

Expr ExpressionParser::Bracketed(const Location& where) {
  if (Accept("for")) {
    Expr comprehension = Range(Expr::kComprehension);
    Expect(":");
    comprehension.children.push_back(Expression());
    Expect("]");
    return comprehension;
  }
  Expr array{Expr::kArray, where};
  List("]", [&] { array.children.push_back(Expression()); });
  if (array.children.size() == 1 && Peek().kind == Token::kName && Touching()) {
    array.kind = Expr::kArrayType;
    array.children.push_back(Postfix(false));
  }
  return array;
}

}  // namespace wavejit::pcode
