#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "llvm/ADT/StringRef.h"

namespace wavejit::cli {

// A type of --arg, such as u32.
struct ElementType {
  enum class Kind : uint8_t { kSigned, kUnsigned, kFloat, kBrainFloat };

  const char* name;
  Kind kind;
  uint32_t size;
  const char* numpy;  // NumPy has no bf16, so its bits are saved as uint16.

  std::string numpy_name() const;
  // The value's bytes. Floats round to nearest; a value out of range is an error.
  absl::StatusOr<std::string> Encode(const std::string& text) const;
};

// Null if there is none of that name.
const ElementType* FindElementType(const std::string& name);
const ElementType* FindNumpyType(const std::string& numpy_name);
std::string ElementTypeNames();
// "float32" for "<f4"; empty for what is no number.
std::string NumpyName(llvm::StringRef description);

}  // namespace wavejit::cli
