#pragma once

#include "runtime/check/step.h"

namespace wavejit::check {

// Adds a vector access to its instruction's row.
void CountTraffic(const Touch& touch, ProfileRow& row);

}  // namespace wavejit::check
