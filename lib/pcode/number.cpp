#include "lib/pcode/number.h"

#include <charconv>
#include <cstdint>
#include <string>

namespace wavejit::pcode {
namespace {

template <typename Number, typename Format>
std::optional<Number> ParseWhole(std::string_view text, Format format) {
  std::string digits(text);
  std::erase(digits, '_');
  Number number{};
  const char* end = digits.data() + digits.size();
  const auto result = std::from_chars(digits.data(), end, number, format);
  if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
  return number;
}

}  // namespace

std::optional<Integer> ParseInteger(std::string_view text) {
  if (text.starts_with("0x")) return ParseWhole<uint64_t>(text.substr(2), 16);
  if (text.starts_with("0b")) return ParseWhole<uint64_t>(text.substr(2), 2);
  return ParseWhole<uint64_t>(text, 10);
}

std::optional<double> ParseReal(std::string_view text) {
  if (text.starts_with("0x")) return ParseWhole<double>(text.substr(2), std::chars_format::hex);
  return ParseWhole<double>(text, std::chars_format::general);
}

}  // namespace wavejit::pcode
