#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace wavejit::cli {

// As much of a Python literal as the header of a .npy file uses.
struct PythonLiteral {
  // Nothing if the text is not one literal.
  static std::optional<PythonLiteral> Parse(std::string_view text);

  // A dict's value for a string key, or null.
  const PythonLiteral* Find(std::string_view key) const;
  bool is_string() const { return source[0] == '\'' || source[0] == '"'; }
  bool is_sequence() const { return source[0] == '(' || source[0] == '['; }
  // A string without its quotes; escapes stay as written.
  std::string_view unquoted() const { return source.substr(1, source.size() - 2); }

  std::string_view source;           // Never empty.
  std::vector<PythonLiteral> items;  // A dict's keys and values alternate.
};

}  // namespace wavejit::cli
