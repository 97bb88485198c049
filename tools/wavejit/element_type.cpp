#include "tools/wavejit/element_type.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/Support/Error.h"
#include "tools/wavejit/options.h"

namespace wavejit::cli {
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

absl::StatusOr<uint64_t> IntegerBits(const ElementType& type, const std::string& text) {
  const unsigned width = 8 * type.size;
  // Hexadecimal gives the bits, so i32:0xffffffff is -1.
  if (type.kind == kUnsigned || absl::StartsWithIgnoreCase(text, "0x")) {
    return ParseNumber(text, 0, llvm::maxUIntN(width));
  }
  int64_t number = 0;
  const bool parsed = absl::StartsWithIgnoreCase(text, "-0x") ? absl::SimpleHexAtoi(text, &number)
                                                              : absl::SimpleAtoi(text, &number);
  if (parsed && llvm::isIntN(width, number)) return static_cast<uint64_t>(number);
  return BadInput("'", text, "' is not a whole number from ", llvm::minIntN(width), " to ",
                  llvm::maxIntN(width));
}

const llvm::fltSemantics& Semantics(const ElementType& type) {
  if (type.kind == kBrainFloat) return llvm::APFloat::BFloat();
  if (type.size == 2) return llvm::APFloat::IEEEhalf();
  return type.size == 4 ? llvm::APFloat::IEEEsingle() : llvm::APFloat::IEEEdouble();
}

absl::StatusOr<uint64_t> FloatBits(const ElementType& type, const std::string& text) {
  // APFloat rounds the digits once, to any format. But it takes a broken number such as "1e", and
  // knows only some spellings of infinity and NaN.
  double checked = 0;
  const bool is_number = absl::SimpleAtod(text, &checked);
  const bool is_word = std::ranges::none_of(text, absl::ascii_isdigit);
  llvm::APFloat number(Semantics(type));
  const auto status = llvm::expectedToOptional(number.convertFromString(
      is_word ? std::to_string(checked) : text, llvm::RoundingMode::NearestTiesToEven));
  if (!is_number || !status) {
    return BadInput("'", text, "' is not a number such as 1.5, -2e-3, 0x1p-4, inf or nan");
  }
  if ((*status & llvm::APFloat::opOverflow) != 0) {
    return BadInput(text, " is too large for ", type.name);
  }
  return number.bitcastToAPInt().getZExtValue();
}

}  // namespace

absl::StatusOr<std::string> ElementType::Encode(const std::string& text) const {
  WAVEJIT_ASSIGN_OR_RETURN(const uint64_t bits, kind == kSigned || kind == kUnsigned
                                                    ? IntegerBits(*this, text)
                                                    : FloatBits(*this, text));
  return std::string(reinterpret_cast<const char*>(&bits), size);
}

const ElementType* FindElementType(const std::string& name) {
  const auto* found = std::ranges::find(kTypes, name, &ElementType::name);
  return found == kTypes.end() ? nullptr : found;
}

std::string NumpyName(llvm::StringRef description) {
  description = description.trim("'<>|=");
  unsigned bytes = 0;
  if (description.empty() || description.drop_front().getAsInteger(10, bytes)) return "";
  if (description[0] == 'b') return "bool";
  for (const llvm::StringRef kind : {"int", "uint", "float", "complex"}) {
    if (kind[0] == description[0]) return kind.str() + std::to_string(8 * bytes);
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

}  // namespace wavejit::cli
