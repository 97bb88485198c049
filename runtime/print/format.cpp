#include "runtime/print/format.h"

#include <bit>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"

namespace wavejit::print {
namespace {

// A width is the kernel's own number.
constexpr int64_t kMaxWidth = 1 << 16;

struct Conversion {
  std::string flags;  // With the % and the width and precision.
  unsigned lanes = 1;
  unsigned integer_bits = 32;
  char letter = 0;
};

uint64_t BitsOf(std::string_view bytes) {
  uint64_t bits = 0;
  std::memcpy(&bits, bytes.data(), std::min(bytes.size(), sizeof bits));
  return bits;
}

double RealOf(std::string_view bytes) {
  if (bytes.size() >= sizeof(double)) return std::bit_cast<double>(BitsOf(bytes));
  if (bytes.size() == sizeof(float))
    return std::bit_cast<float>(static_cast<uint32_t>(BitsOf(bytes)));
  return llvm::APFloat(llvm::APFloat::IEEEhalf(), llvm::APInt(16, BitsOf(bytes) & 0xffff))
      .convertToDouble();
}

int64_t ReadWidth(llvm::StringRef& text, Arguments& arguments) {
  int64_t width = 0;
  if (text.consume_front("*")) {
    width = static_cast<int32_t>(BitsOf(arguments.NextNumber().value_or("")));
  } else if (!text.empty() && llvm::isDigit(text[0])) {
    text.consumeInteger(10, width);
  }
  return std::clamp(width, -kMaxWidth, kMaxWidth);
}

// `text` follows a %.
Conversion ReadConversion(llvm::StringRef& text, Arguments& arguments) {
  const llvm::StringRef flags = text.take_front(text.find_first_not_of("-+ #0"));
  text = text.drop_front(flags.size());
  Conversion conversion = {"%" + flags.str()};
  if (const int64_t width = ReadWidth(text, arguments); width != 0)
    absl::StrAppend(&conversion.flags, width);
  if (text.consume_front(".")) {
    if (const int64_t precision = ReadWidth(text, arguments); precision >= 0)
      absl::StrAppend(&conversion.flags, ".", precision);
  }
  if (text.consume_front("v")) text.consumeInteger(10, conversion.lanes);
  const llvm::StringRef length = text.take_front(text.find_first_not_of("hljztL"));
  conversion.integer_bits = length == "hh"                     ? 8
                            : length == "h"                    ? 16
                            : length.empty() || length == "hl" ? 32
                                                               : 64;
  text = text.drop_front(length.size());
  if (!text.empty()) conversion.letter = text.front();
  text = text.substr(1);
  return conversion;
}

template <typename Value>
void Append(std::string& text, const std::string& format, const Value& value) {
  if (!absl::FormatUntyped(&text, absl::UntypedFormatSpec(format), {absl::FormatArg(value)}))
    text += format;
}

void AppendNumber(std::string& text, const Conversion& conversion, std::string_view bytes) {
  const std::string format = conversion.flags + conversion.letter;
  const unsigned bits = std::clamp<unsigned>(8 * bytes.size(), 8, conversion.integer_bits);
  if (llvm::StringRef("aefg").contains(llvm::toLower(conversion.letter))) {
    Append(text, format, RealOf(bytes));
  } else if (conversion.letter == 'd' || conversion.letter == 'i') {
    Append(text, format, llvm::SignExtend64(BitsOf(bytes), bits));
  } else if (conversion.letter == 'c') {
    Append(text, format, static_cast<char>(BitsOf(bytes)));
  } else if (conversion.letter == 'p') {
    Append(text, conversion.flags + "s", absl::StrCat("0x", absl::Hex(BitsOf(bytes))));
  } else {
    Append(text, format, BitsOf(bytes) & llvm::maxUIntN(bits));
  }
}

bool Convert(std::string& text, const Conversion& conversion, Arguments& arguments) {
  if (conversion.letter == 's') {
    const std::optional<std::string_view> string = arguments.NextString();
    if (string) Append(text, conversion.flags + "s", std::string(*string));
    return string.has_value();
  }
  if (!llvm::StringRef("diouxXaAeEfFgGcp").contains(conversion.letter) ||
      !llvm::is_contained({1U, 2U, 3U, 4U, 8U, 16U}, conversion.lanes)) {
    return false;
  }
  const std::optional<std::string_view> bytes = arguments.NextNumber();
  if (!bytes) return false;
  const size_t size = bytes->size() / std::bit_ceil(conversion.lanes);
  for (unsigned lane = 0; lane < conversion.lanes; ++lane) {
    if (lane != 0) text += ',';
    AppendNumber(text, conversion, bytes->substr(lane * size, size));
  }
  return true;
}

}  // namespace

std::optional<std::string_view> Arguments::Take(size_t bytes) {
  if (sizes_ != nullptr) bytes = taken_ < sizes_->size() ? (*sizes_)[taken_++] : SIZE_MAX;
  if (bytes > bytes_.size()) return std::nullopt;
  return std::exchange(bytes_, bytes_.substr(bytes)).substr(0, bytes);
}

std::optional<std::string_view> Arguments::NextNumber() { return Take(sizeof(uint64_t)); }

std::optional<std::string_view> Arguments::NextString() {
  const size_t length = std::min(bytes_.find('\0'), bytes_.size());
  const std::optional<std::string_view> padded = Take(llvm::alignTo(length + 1, sizeof(uint64_t)));
  return padded ? std::optional(padded->substr(0, length)) : std::nullopt;
}

std::string Format(std::string_view format, Arguments arguments) {
  std::string text;
  for (llvm::StringRef rest = format; !rest.empty();) {
    const llvm::StringRef plain = rest.take_front(rest.find('%'));
    text += plain;
    const llvm::StringRef start = rest = rest.drop_front(plain.size());
    if (rest.consume_front("%%")) {
      text += '%';
    } else if (rest.consume_front("%") &&
               !Convert(text, ReadConversion(rest, arguments), arguments)) {
      text += start.drop_back(rest.size());
    }
  }
  return text;
}

}  // namespace wavejit::print
