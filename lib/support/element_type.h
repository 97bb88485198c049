#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace wavejit {

// A type of number, as users name it: u32, for one.
struct ElementType {
  enum class Kind : uint8_t { kSigned, kUnsigned, kFloat, kBrainFloat };

  const char* name;
  Kind kind;
  uint32_t size;
  const char* numpy;  // NumPy has no bf16, so its bits are saved as uint16.

  bool is_float() const { return kind == Kind::kFloat || kind == Kind::kBrainFloat; }
  std::string numpy_name() const;
  // These two read `size` bytes. No value is rounded, and the text reads back as the same one.
  long double ValueOf(const void* bytes) const;
  std::string Format(const void* bytes) const;
};

// Null if there is none.
const ElementType* FindElementType(const std::string& name);
const ElementType* FindElementType(ElementType::Kind kind, uint64_t size);
const ElementType* FindNumpyType(const std::string& numpy_name);
std::string ElementTypeNames();
// "float32" for "<f4"; empty for what is no number.
std::string NumpyName(std::string_view description);

}  // namespace wavejit
