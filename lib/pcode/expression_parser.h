#pragma once

#include <string_view>
#include <vector>

#include "lib/pcode/lexer.h"
#include "lib/pcode/syntax.h"

namespace wavejit::pcode {

// A cursor over one file's tokens that reads expressions and statements. Throws Error.
class ExpressionParser {
 public:
  explicit ExpressionParser(const SpecFile& file) : tokens_(Lex(file)) {}

  Expr Expression();
  Expr Block();

 protected:
  const Token& Peek() const { return tokens_[next_]; }
  const Token& Previous() const { return tokens_[next_ - 1]; }
  size_t Place() const { return next_; }
  void GoTo(size_t place) { next_ = place; }
  const Token& Take();
  bool Accept(std::string_view text);
  bool AcceptAcrossLines(std::string_view text);
  void Expect(std::string_view text);
  std::string_view Name();
  // Whether the next token follows the last with no space between.
  bool Touching() const { return Previous().text.end() == Peek().text.begin(); }
  void SkipSeparators();
  void EndStatement();
  [[noreturn]] void Fail(const std::string& expected) const;

  template <typename ReadItem>
  void List(std::string_view close, const ReadItem& read_item) {
    while (!Accept(close)) {
      read_item();
      if (Peek().text != close) Expect(",");
    }
  }

 private:
  Expr Statement();
  Expr If();
  Expr Range(Expr::Kind kind);
  Expr Binary(int tightness);
  Expr Unary();
  Expr Postfix(bool indexable);
  Expr Primary();
  Expr Bracketed(const Location& where);
  void Deepen();

  std::vector<Token> tokens_;
  size_t next_ = 0;
  unsigned depth_ = 0;
};

}  // namespace wavejit::pcode
