#include "tools/wavejit/scalar_text.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/Support/Error.h"
#include "tools/wavejit/options.h"

namespace wavejit::cli {
namespace {

using enum ElementType::Kind;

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

absl::StatusOr<std::string> ParseScalar(const ElementType& type, const std::string& text) {
  WAVEJIT_ASSIGN_OR_RETURN(const uint64_t bits,
                           type.is_float() ? FloatBits(type, text) : IntegerBits(type, text));
  return std::string(reinterpret_cast<const char*>(&bits), type.size);
}

}  // namespace wavejit::cli
