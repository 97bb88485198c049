#pragma once

#include <string_view>

#include "absl/status/status.h"
#include "lib/loader/code_object.h"

namespace wavejit {

// Gives each argument its `element` and `lanes`, and a type's name if it has none. They come from
// the metadata, or else from the kernel's mangled name, or else from DWARF.
void FindParameterTypes(CodeObject& code);

// The rule of wavejit_parameter_check_type. Both types have NumPy's names.
bool Fits(std::string_view given, std::string_view element, bool is_array);

}  // namespace wavejit
