#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace wavejit::pcode {

struct Type {
  enum Kind : uint8_t { kVoid, kBool, kUnsigned, kSigned, kFloat, kBrainFloat };

  Kind kind = kVoid;
  uint8_t bits = 0;     // Of one element.
  uint16_t length = 0;  // 0 unless this is an array.

  static constexpr Type Unsigned(unsigned bits) { return {kUnsigned, static_cast<uint8_t>(bits)}; }
  static std::optional<Type> Named(std::string_view name);

  bool is_array() const { return length != 0; }
  bool is_integer() const { return !is_array() && (kind == kUnsigned || kind == kSigned); }
  bool is_float() const { return !is_array() && (kind == kFloat || kind == kBrainFloat); }
  unsigned count() const { return is_array() ? length : 1; }
  unsigned width() const { return bits * count(); }
  Type element() const { return {kind, bits}; }
  Type ArrayOf(unsigned n) const { return {kind, bits, static_cast<uint16_t>(n)}; }
  std::string ToString() const;

  bool operator==(const Type&) const = default;
};

inline constexpr Type kVoid;
inline constexpr Type kBool{Type::kBool, 1};
inline constexpr Type kU32 = Type::Unsigned(32);
inline constexpr Type kU64 = Type::Unsigned(64);
inline constexpr Type kI32{Type::kSigned, 32};
inline constexpr Type kI64{Type::kSigned, 64};
inline constexpr Type kF16{Type::kFloat, 16};
inline constexpr Type kBf16{Type::kBrainFloat, 16};
inline constexpr Type kF32{Type::kFloat, 32};
inline constexpr Type kF64{Type::kFloat, 64};

}  // namespace wavejit::pcode
