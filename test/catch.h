#pragma once

// Catch2 v2 (Debian 12) and v3 (later releases, conda-forge) under one name.
#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <string>
#include <utility>

#include "absl/status/statusor.h"

namespace wavejit {

// A matcher, as in CHECK_THAT(text, HasText("line 3")).
inline auto HasText(const std::string& text) {
#if __has_include(<catch2/catch_test_macros.hpp>)
  return Catch::Matchers::ContainsSubstring(text);
#else
  return Catch::Matchers::Contains(text);
#endif
}

// The value; an error fails the test with its message.
template <typename T>
T ValueOf(absl::StatusOr<T> result) {
  if (!result.ok()) FAIL(result.status().ToString());
  return *std::move(result);
}

// The error's message; success fails the test.
template <typename T>
std::string ErrorOf(const absl::StatusOr<T>& result) {
  REQUIRE_FALSE(result.ok());
  return std::string(result.status().message());
}

}  // namespace wavejit
