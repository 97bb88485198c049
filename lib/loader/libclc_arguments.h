#pragma once

#include <string_view>

#include "lib/loader/code_object.h"

namespace wavejit {

// The variable that wavejit/opencl_compat.h defines.
inline constexpr std::string_view kStandardLayoutMark = "__wavejit_standard_layout";

// libclc 22 reads its hidden arguments as Mesa lays them out: get_work_dim, then three 32-bit
// global offsets. The metadata of code object v5 and later puts the workgroup counts there, so
// get_global_id(0) would come out too large by the count in y. Nothing in the file says that libclc
// was linked, so this looks at which words each OpenCL kernel uses, and acts as `layout` says.
void SettleHiddenArguments(CodeObject& code, HiddenLayout layout);

}  // namespace wavejit
