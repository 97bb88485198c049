#pragma once

#include "lib/loader/code_object.h"

namespace wavejit {

// libclc 22 reads its hidden arguments as Mesa lays them out: get_work_dim, then three 32-bit
// global offsets. The metadata of code object v5 and later puts the workgroup counts there, so
// get_global_id(0) would come out too large by the count in y. Nothing in the file says that libclc
// was linked, so this looks at which words each OpenCL kernel uses. Where only libclc's layout
// explains them, the kernel's hidden arguments are changed to that layout.
void AdoptLibclcArguments(CodeObject& code);

}  // namespace wavejit
