#include "lib/pcode/lexer.h"

#include <algorithm>

#include "absl/strings/ascii.h"

namespace wavejit::pcode {
namespace {

bool IsWordCharacter(char c) { return absl::ascii_isalnum(c) || c == '_'; }

size_t NumberLength(std::string_view rest) {
  const char exponent = rest.starts_with("0x") ? 'p' : 'e';
  size_t n = 1;
  for (; n < rest.size(); ++n) {
    const char c = rest[n];
    const bool point = c == '.' && !rest.substr(n).starts_with("..");
    const bool sign = (c == '+' || c == '-') && absl::ascii_tolower(rest[n - 1]) == exponent;
    if (!IsWordCharacter(c) && !point && !sign) break;
  }
  return n;
}

Token ReadToken(std::string_view rest, const Location& where) {
  const char c = rest[0];
  if (absl::ascii_isdigit(c)) return {Token::kNumber, rest.substr(0, NumberLength(rest)), where};
  if (IsWordCharacter(c)) {
    const auto end = std::ranges::find_if_not(rest, IsWordCharacter);
    return {Token::kName, {rest.begin(), end}, where};
  }
  if (c == '"') {
    const size_t end = rest.find_first_of("\"\n", 1);
    if (end == std::string_view::npos || rest[end] != '"') throw Error(where, "unclosed string");
    return {Token::kString, rest.substr(0, end + 1), where};
  }
  for (const std::string_view pair : {"==", "!=", "<=", ">=", "<<", ">>", "&&", "||", "->", ".."}) {
    if (rest.starts_with(pair)) return {Token::kSymbol, rest.substr(0, 2), where};
  }
  if (std::string_view("+-*/%&|^~!<>=?:;,()[]{}").find(c) == std::string_view::npos) {
    throw Error(where, "unexpected character " + Quoted(rest.substr(0, 1)));
  }
  return {Token::kSymbol, rest.substr(0, 1), where};
}

bool CanEndStatement(const Token& token) {
  if (token.kind != Token::kSymbol) return token.kind != Token::kLineEnd;
  // A star that touches a word is part of a pattern.
  if (token.text == "*")
    return token.where.column > 1 && !absl::ascii_isspace(*std::prev(token.text.begin()));
  return token.text == ")" || token.text == "]" || token.text == "}";
}

bool ContinuesStatement(const Token& token) {
  if (token.kind == Token::kName) return token.text == "else";
  return token.kind == Token::kSymbol &&
         (token.text.size() == 2 ||
          std::string_view("+*/%&|^<>=?:{").find(token.text[0]) != std::string_view::npos);
}

}  // namespace

std::vector<Token> Lex(const SpecFile& file) {
  std::vector<Token> tokens;
  std::string open_brackets;
  const std::string_view text = file.text;
  unsigned line = 1;
  size_t line_start = 0;
  const auto locate = [&](size_t at) {
    return Location{file.path, line, static_cast<unsigned>(at - line_start + 1)};
  };
  for (size_t at = 0; at < text.size();) {
    if (text[at] == '\n') {
      const bool in_block = open_brackets.empty() || open_brackets.back() == '{';
      if (in_block && !tokens.empty() && CanEndStatement(tokens.back())) {
        tokens.push_back({Token::kLineEnd, text.substr(at, 1), locate(at)});
      }
      ++line;
      line_start = ++at;
    } else if (absl::ascii_isspace(text[at])) {
      ++at;
    } else if (text[at] == '#') {
      at = std::min(text.find('\n', at), text.size());
    } else {
      const Token token = ReadToken(text.substr(at), locate(at));
      const char c = token.text[0];
      if (c == '(' || c == '[' || c == '{') open_brackets.push_back(c);
      if ((c == ')' || c == ']' || c == '}') && !open_brackets.empty()) open_brackets.pop_back();
      if (!tokens.empty() && tokens.back().kind == Token::kLineEnd && ContinuesStatement(token)) {
        tokens.pop_back();
      }
      tokens.push_back(token);
      at += token.text.size();
    }
  }
  tokens.push_back({Token::kFileEnd, text.substr(text.size()), locate(text.size())});
  return tokens;
}

}  // namespace wavejit::pcode
