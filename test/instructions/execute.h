#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "runtime/exec/executor.h"
#include "test/instructions/case.h"
#include "test/instructions/state.h"

namespace wavejit {

// A case that is ready to run. A mistake in it fails the test.
struct PreparedCase {
  explicit PreparedCase(const Case& test);

  const Target& target;
  CaseState before;
  std::vector<uint8_t> code;
};

struct Outcome {
  CaseState state;
  std::optional<Fault> fault;
  uint64_t instructions = 0;
  std::set<uint64_t> stepped;  // The offsets in the code that single steps started from.
};

// Runs by single steps if there is no tier.
Outcome Execute(const PreparedCase& test, std::optional<Tier> tier);

}  // namespace wavejit
