#pragma once

#include <string>

#include "tools/wavejit/bench/results.h"

namespace wavejit::cli::bench {

// An SVG picture of each workload's rate, with the baseline's and the peer's. `baseline` may be
// null.
std::string Chart(const Results& results, const Results* baseline);

}  // namespace wavejit::cli::bench
