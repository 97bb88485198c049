#pragma once

#include <optional>

#include "jit/lower/value.h"

namespace wavejit::jit {

// The low dword of `a - b`, for two scalars that are made alike but for the constants they add.
std::optional<uint32_t> Difference(const Value& a, const Value& b);

}  // namespace wavejit::jit
