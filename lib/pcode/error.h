#pragma once

#include <exception>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace wavejit::pcode {

struct Location {
  std::string_view file;
  unsigned line = 0;
  unsigned column = 0;

  std::string ToString() const {
    return std::string(file) + ":" + std::to_string(line) + ":" + std::to_string(column);
  }
};

// Unwinds the recursive passes. Each pass turns it into a status at its edge, with Guarded.
struct Error : std::exception {
  Error(const Location& where, const std::string& cause)
      : message(where.ToString() + ": " + cause) {}
  const char* what() const noexcept override { return message.c_str(); }

  std::string message;
};

template <typename Pass>
auto Guarded(const Pass& pass) -> absl::StatusOr<decltype(pass())> {
  try {
    return pass();
  } catch (const Error& error) {
    return absl::InvalidArgumentError(error.message);
  }
}

inline std::string Quoted(std::string_view text) { return "'" + std::string(text) + "'"; }

}  // namespace wavejit::pcode
