#include "lib/support/element_type.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"

namespace wavejit {
namespace {

using enum ElementType::Kind;

constexpr auto kTypes = std::to_array<ElementType>({
    {"i8", kSigned, 1, "|i1"},
    {"i16", kSigned, 2, "<i2"},
    {"i32", kSigned, 4, "<i4"},
    {"i64", kSigned, 8, "<i8"},
    {"u8", kUnsigned, 1, "|u1"},
    {"u16", kUnsigned, 2, "<u2"},
    {"u32", kUnsigned, 4, "<u4"},
    {"u64", kUnsigned, 8, "<u8"},
    {"f16", kFloat, 2, "<f2"},
    {"bf16", kBrainFloat, 2, "<u2"},
    {"f32", kFloat, 4, "<f4"},
    {"f64", kFloat, 8, "<f8"},
});

float ValueOfHalf(uint64_t bits) {
  const auto exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<float>(bits & 1023);
  const float special = fraction == 0 ? INFINITY : NAN;
  const float finite =
      std::ldexp(fraction + (exponent == 0 ? 0.0F : 1024.0F), std::max(exponent, 1) - 25);
  return std::copysign(exponent == 31 ? special : finite, bits >> 15 == 0 ? 1.0F : -1.0F);
}

template <typename Float>
std::string ShortestText(Float value) {
  const bool is_plain = value == 0 || (std::abs(value) >= 1e-4 && std::abs(value) < 1e15);
  std::array<char, 64> text;
  const auto format = is_plain ? std::chars_format::fixed : std::chars_format::scientific;
  return {text.data(), std::to_chars(text.begin(), text.end(), value, format).ptr};
}

}  // namespace

long double ElementType::ValueOf(const void* bytes) const {
  uint64_t bits = 0;
  std::memcpy(&bits, bytes, size);
  if (kind == kUnsigned) return bits;
  if (kind == kSigned) return static_cast<int64_t>(bits << (64 - 8 * size)) >> (64 - 8 * size);
  if (size == 8) return std::bit_cast<double>(bits);
  if (size == 2 && kind == kFloat) return ValueOfHalf(bits);
  return std::bit_cast<float>(static_cast<uint32_t>(bits << (32 - 8 * size)));
}

std::string ElementType::Format(const void* bytes) const {
  const long double value = ValueOf(bytes);
  if (kind == kUnsigned) return std::to_string(static_cast<uint64_t>(value));
  if (kind == kSigned) return std::to_string(static_cast<int64_t>(value));
  if (size == 2) return absl::StrFormat("%.5g", static_cast<double>(value));
  return size == 4 ? ShortestText(static_cast<float>(value))
                   : ShortestText(static_cast<double>(value));
}

const ElementType* FindElementType(ElementType::Kind kind, uint64_t size) {
  const auto* found = std::ranges::find_if(
      kTypes, [&](const ElementType& type) { return type.kind == kind && type.size == size; });
  return found == kTypes.end() ? nullptr : found;
}

const ElementType* FindElementType(const std::string& name) {
  const auto* found = std::ranges::find(kTypes, name, &ElementType::name);
  return found == kTypes.end() ? nullptr : found;
}

std::string NumpyName(std::string_view description) {
  description.remove_prefix(std::min(description.find_first_not_of("'<>|="), description.size()));
  if (description.ends_with('\'')) description.remove_suffix(1);
  unsigned bytes = 0;
  const char* end = description.data() + description.size();
  if (description.size() < 2 || std::from_chars(&description[1], end, bytes).ptr != end) return "";
  if (description[0] == 'b') return "bool";
  for (const std::string kind : {"int", "uint", "float", "complex"}) {
    if (kind[0] == description[0]) return kind + std::to_string(8 * bytes);
  }
  return "";
}

std::string ElementType::numpy_name() const {
  return kind == kBrainFloat ? "bfloat16" : NumpyName(numpy);
}

const ElementType* FindNumpyType(const std::string& numpy_name) {
  const auto* found = std::ranges::find(kTypes, numpy_name, &ElementType::numpy_name);
  return found == kTypes.end() ? nullptr : found;
}

std::string ElementTypeNames() {
  return absl::StrJoin(kTypes, " ",
                       [](std::string* out, const ElementType& type) { *out += type.name; });
}

}  // namespace wavejit
