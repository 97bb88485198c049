#include "tools/wavejit/parameters.h"

#include <array>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "tools/wavejit/element_type.h"

namespace wavejit::cli {
namespace {

constexpr auto kOpenClTypes = std::to_array<std::pair<std::string_view, const char*>>({
    {"char", "i8"},
    {"uchar", "u8"},
    {"short", "i16"},
    {"ushort", "u16"},
    {"int", "i32"},
    {"uint", "u32"},
    {"long", "i64"},
    {"ulong", "u64"},
    {"half", "f16"},
    {"float", "f32"},
    {"double", "f64"},
});

// The element of a type such as "float", "float*" or "float4*"; null for a struct or a typedef.
const ElementType* ElementOf(std::string_view type) {
  const std::string_view element = type.substr(0, type.find_last_not_of("0123456789* ") + 1);
  for (const auto& [opencl, name] : kOpenClTypes) {
    if (opencl == element) return FindElementType(name);
  }
  return nullptr;
}

std::string FittingForms(const wavejit_parameter_info& parameter) {
  const ElementType* element = ElementOf(parameter.type);
  switch (parameter.kind) {
    case WAVEJIT_PARAMETER_BUFFER:
      return absl::StrCat("in:PATH, out:", element == nullptr ? "TYPE" : element->name,
                          ":COUNT:PATH or inout:PATH:OUTPATH");
    case WAVEJIT_PARAMETER_LOCAL:
      return "local:BYTES";
    case WAVEJIT_PARAMETER_VALUE:
      if (element != nullptr && element->size == parameter.size) {
        return absl::StrCat(element->name, ":VALUE");
      }
      return absl::StrCat(parameter.size <= sizeof(uint64_t) ? "TYPE:VALUE or " : "",
                          "bytes:PATH, of ", parameter.size, " bytes");
    default:
      return "not supported";
  }
}

}  // namespace

std::string DescribeParameters(const wavejit_kernel_info& kernel) {
  std::string lines;
  for (size_t i = 0; i < kernel.parameter_count; ++i) {
    const wavejit_parameter_info& parameter = *kernel.parameters[i];
    const std::string declaration = absl::StrCat(parameter.type, " ", parameter.name);
    absl::StrAppendFormat(&lines, "\n    %2d  %-18s  %s", i,
                          absl::StripAsciiWhitespace(declaration), FittingForms(parameter));
  }
  return lines;
}

std::optional<std::string> DtypeWarning(const wavejit_parameter_info& parameter,
                                        const std::string& dtype) {
  if (dtype != "'<f8'" && dtype != "'<i8'") return std::nullopt;
  const ElementType* element = ElementOf(parameter.type);
  // A pointer to bytes is the usual way to take anything.
  if (element == nullptr || element->size == 1 || element->size == 8) return std::nullopt;
  return absl::StrCat("the array is ", dtype == "'<f8'" ? "float64" : "int64",
                      ", but the kernel takes ", parameter.type, "; its bytes are not converted");
}

}  // namespace wavejit::cli
