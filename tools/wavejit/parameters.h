#pragma once

#include <string>

#include "absl/status/status.h"
#include "wavejit/wavejit.h"

namespace wavejit::cli {

// One indented line for each parameter, with the --arg that fits it.
std::string DescribeParameters(const wavejit_kernel_info& kernel);

// `type` is NumPy's name for the numbers that were given, or empty for raw bytes.
absl::Status CheckType(const wavejit_parameter_info& parameter, const std::string& type);

}  // namespace wavejit::cli
