#pragma once

#include <optional>
#include <string_view>

namespace wavejit::pcode {

// Holds every literal of every integer type, signed or not.
using Integer = __int128;

// Decimal, 0x or 0b, with optional underscores.
std::optional<Integer> ParseInteger(std::string_view text);
// Decimal or hexadecimal floating point.
std::optional<double> ParseReal(std::string_view text);

}  // namespace wavejit::pcode
