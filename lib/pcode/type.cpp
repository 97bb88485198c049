#include "lib/pcode/type.h"

#include <charconv>

namespace wavejit::pcode {

std::optional<Type> Type::Named(std::string_view name) {
  if (name == "bool") return pcode::kBool;
  if (name == "bf16") return kBf16;
  if (name.size() < 2) return std::nullopt;
  uint8_t bits = 0;
  const char* end = name.data() + name.size();
  if (std::from_chars(name.data() + 1, end, bits).ptr != end) return std::nullopt;
  if (name[0] == 'f' && (bits == 16 || bits == 32 || bits == 64)) return Type{kFloat, bits};
  if (bits == 0 || (bits > 32 && bits != 64)) return std::nullopt;
  if (name[0] == 'u') return Type{kUnsigned, bits};
  if (name[0] == 'i') return Type{kSigned, bits};
  return std::nullopt;
}

std::string Type::ToString() const {
  if (is_array()) return "[" + std::to_string(length) + "]" + element().ToString();
  if (kind == kVoid) return "no value";
  if (kind == kBool) return "bool";
  constexpr const char* kPrefixes[] = {"u", "i", "f", "bf"};
  return kPrefixes[kind - kUnsigned] + std::to_string(bits);
}

}  // namespace wavejit::pcode
