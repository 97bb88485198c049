#pragma once

#include <utility>

#include "absl/status/status.h"

#define WAVEJIT_RETURN_IF_ERROR(expression)                                 \
  do {                                                                      \
    if (absl::Status status_ = (expression); !status_.ok()) return status_; \
  } while (false)

// NOLINTBEGIN(bugprone-macro-parentheses): `declaration` declares a variable.
#define WAVEJIT_ASSIGN_OR_RETURN(declaration, expression) \
  WAVEJIT_ASSIGN_THROUGH(WAVEJIT_JOIN(result_, __LINE__), declaration, expression)
#define WAVEJIT_ASSIGN_THROUGH(result, declaration, expression) \
  auto result = (expression);                                   \
  if (!result.ok()) return result.status();                     \
  declaration = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

#define WAVEJIT_JOIN(a, b) WAVEJIT_JOIN_EXPANDED(a, b)
#define WAVEJIT_JOIN_EXPANDED(a, b) a##b
