#include "tools/wavejit/compare/difference.h"

#include <cmath>
#include <cstring>

#include "absl/strings/str_format.h"

namespace wavejit::cli {
namespace {

bool IsWithin(const Tolerance& tolerance, long double x, long double y) {
  if (!tolerance.absolute && !tolerance.relative) return false;
  if (!std::isfinite(x) || !std::isfinite(y)) return std::isnan(x) && std::isnan(y);
  return std::abs(x - y) <= tolerance.absolute.value_or(0) +
                                tolerance.relative.value_or(0) * std::max(std::abs(x), std::abs(y));
}

std::string FormatWithPayload(const ElementType& type, const uint8_t* bytes) {
  uint64_t bits = 0;
  std::memcpy(&bits, bytes, type.size);
  return type.Format(bytes) +
         (std::isnan(type.ValueOf(bytes)) ? absl::StrFormat(" (%#x)", bits) : "");
}

}  // namespace

Difference CompareElements(const ElementType& type, std::span<const uint8_t> a,
                           std::span<const uint8_t> b, const Tolerance& tolerance) {
  Difference difference;
  for (size_t at = 0; at + type.size <= a.size(); at += type.size) {
    at += (std::ranges::mismatch(a.subspan(at), b.subspan(at)).in1 - a.subspan(at).begin()) /
          type.size * type.size;
    if (at + type.size > a.size()) break;
    const long double x = type.ValueOf(&a[at]);
    const long double y = type.ValueOf(&b[at]);
    if (std::isfinite(x - y))
      difference.largest = std::max(difference.largest, static_cast<double>(std::abs(x - y)));
    if (IsWithin(tolerance, x, y) || difference.count++ != 0) continue;
    difference.first = at / type.size;
    difference.a = FormatWithPayload(type, &a[at]);
    difference.b = FormatWithPayload(type, &b[at]);
  }
  return difference;
}

}  // namespace wavejit::cli
