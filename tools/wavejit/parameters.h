#pragma once

#include <optional>
#include <string>

#include "wavejit/wavejit.h"

namespace wavejit::cli {

// One indented line for each parameter, with the --arg that fits it.
std::string DescribeParameters(const wavejit_kernel_info& kernel);

// NumPy makes 64-bit arrays unless told otherwise, and a kernel for a narrower type would read one
// as nonsense without a fault. Says so, if `dtype` looks like that mistake.
std::optional<std::string> DtypeWarning(const wavejit_parameter_info& parameter,
                                        const std::string& dtype);

}  // namespace wavejit::cli
