#pragma once

#include "lib/pcode/tree.h"

namespace wavejit::jit {

// How to lower a pcode `if` whose condition is not known. Most compute both arms, under masks.

// Whether its arms touch neither registers nor memory.
bool OnlyComputes(const pcode::Node& conditional);

// Whether it only computes, and enough that skipping an arm repays a host branch.
bool IsWorthBranching(const pcode::Node& conditional);

// Whether it chooses between scratch and other memory, or skips a rare kind of access, and writes
// no register.
bool ChoosesAccess(const pcode::Node& conditional);

}  // namespace wavejit::jit
