#include "tools/wavejit/python_literal.h"

#include <algorithm>
#include <utility>

namespace wavejit::cli {
namespace {

constexpr int kMaxDepth = 32;
constexpr std::string_view kOpeners = "([{";
constexpr std::string_view kClosers = ")]}";

void SkipSpace(std::string_view& rest) {
  rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n"), rest.size()));
}

bool Consume(std::string_view& rest, char expected) {
  SkipSpace(rest);
  if (!rest.starts_with(expected)) return false;
  rest.remove_prefix(1);
  return true;
}

// The length of the string, number or name that starts `rest`; 0 if there is none.
size_t AtomLength(std::string_view rest) {
  const char quote = rest[0];
  if (quote != '\'' && quote != '"') {
    return std::min(rest.find_first_of(" \t\r\n,:()[]{}"), rest.size());
  }
  for (size_t i = 1; i < rest.size(); i += rest[i] == '\\' ? 2 : 1) {
    if (rest[i] == quote) return i + 1;
  }
  return 0;
}

std::optional<PythonLiteral> ParseNext(std::string_view& rest, int depth) {
  SkipSpace(rest);
  if (rest.empty() || depth > kMaxDepth) return std::nullopt;
  const std::string_view start = rest;
  PythonLiteral literal;
  if (const size_t bracket = kOpeners.find(rest[0]); bracket != std::string_view::npos) {
    rest.remove_prefix(1);
    bool separated = true;
    while (!Consume(rest, kClosers[bracket])) {
      auto item = ParseNext(rest, depth + 1);
      if (!item || !separated) return std::nullopt;
      literal.items.push_back(*std::move(item));
      const bool is_key = start[0] == '{' && literal.items.size() % 2 == 1;
      separated = Consume(rest, is_key ? ':' : ',');
    }
  } else {
    rest.remove_prefix(AtomLength(rest));
  }
  literal.source = start.substr(0, start.size() - rest.size());
  if (literal.source.empty()) return std::nullopt;
  return literal;
}

}  // namespace

std::optional<PythonLiteral> PythonLiteral::Parse(std::string_view text) {
  auto literal = ParseNext(text, 0);
  SkipSpace(text);
  return text.empty() ? literal : std::nullopt;
}

const PythonLiteral* PythonLiteral::Find(std::string_view key) const {
  for (size_t i = 0; i + 1 < items.size(); i += 2) {
    if (items[i].is_string() && items[i].unquoted() == key) return &items[i + 1];
  }
  return nullptr;
}

}  // namespace wavejit::cli
