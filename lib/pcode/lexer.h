#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "lib/pcode/error.h"
#include "specs/embedded.h"

namespace wavejit::pcode {

struct Token {
  enum Kind : uint8_t { kName, kNumber, kString, kSymbol, kLineEnd, kFileEnd };

  Kind kind;
  std::string_view text;  // Points into the file.
  Location where;
};

// Keeps only the line ends that finish a statement. Throws Error.
std::vector<Token> Lex(const SpecFile& file);

}  // namespace wavejit::pcode
