#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <variant>

#include "lib/pcode/number.h"
#include "lib/pcode/tree.h"

namespace wavejit::pcode {

// A function or primitive, passed by name.
struct Callable {
  std::string_view name;
};

// A run-time value made of literals, such as `c ? 1 : 0`, that waits to learn its type.
struct Untyped {
  Type fallback;
  std::function<const Node*(Type)> as;
};

// What an expression means to the checker. All but the first two are known at check time.
using Term = std::variant<const Node*, Untyped, Integer, double, bool, Type, Callable>;

// A term and the place that it comes from.
struct Operand {
  Term term;
  const Location* where;
};

inline bool IsKnown(const Term& term) { return term.index() >= 2; }
inline bool IsTyped(const Term& term) { return term.index() == 0; }

// For messages, and to tell instances of a generic function apart.
std::string Describe(const Term& term);

// The type that a value takes where nothing asks for one.
Type NaturalType(const Operand& operand);

// The bits of a literal as `type`. Throws Error if it does not fit.
uint64_t LiteralBits(const Operand& literal, Type type);

// Works out `left op right` for terms that are known. Throws Error.
Term FoldKnown(std::string_view op, const Term& left, const Term& right, const Location& where);

}  // namespace wavejit::pcode
