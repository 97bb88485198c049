#pragma once

#include "jit/ir/function.h"

namespace wavejit::jit::ir {

// No instruction of a region lies at or above this address.
inline constexpr uint64_t kAddressLimit = uint64_t{1} << 47;

// Works out from a node's operands whether it varies, its scope and its bounds. A phi or a leaf
// keeps what it is given, where its operation does not say.
void DeriveProperties(Node& node, unsigned wave_size);

}  // namespace wavejit::jit::ir
