#pragma once

#include "runtime/debug/scope.h"

namespace wavejit::debug {

struct Evaluated {
  std::string name;  // The text without its type.
  Value value;
  bool in_hex = false;
};

// From "EXPRESSION[@COUNT] [TYPE] [hex]". docs/debugging.md has the forms.
absl::StatusOr<Evaluated> Evaluate(Scope& scope, const std::string& text);
// What a pointer points at.
Value Dereference(Scope& scope, const Value& pointer);

}  // namespace wavejit::debug
