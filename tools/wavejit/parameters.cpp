#include "tools/wavejit/parameters.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "lib/support/element_type.h"
#include "tools/wavejit/errors.h"

namespace wavejit::cli {
namespace {

std::string FittingForms(const wavejit_parameter_info& parameter) {
  const ElementType* element = FindNumpyType(parameter.element);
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

absl::Status CheckType(const wavejit_parameter_info& parameter, const std::string& type) {
  if (type.empty() || wavejit_parameter_check_type(&parameter, type.c_str()) == WAVEJIT_OK)
    return absl::OkStatus();
  return BadInput(wavejit_last_error(), "; the kernel takes ", parameter.type);
}

}  // namespace wavejit::cli
