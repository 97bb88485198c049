#pragma once

#include <set>
#include <utility>
#include <vector>

#include "lib/pcode/generation.h"
#include "test/instructions/execute.h"

namespace wavejit {

// Generations that inherit an instruction give it the same one.
using Meaning = std::pair<const pcode::InstructionDecl*, std::string>;
Meaning MeaningOf(const pcode::Definition& definition);

// The meanings of the instructions at these offsets in a case's code.
std::set<Meaning> MeaningsAt(const PreparedCase& test, const std::set<uint64_t>& offsets);

// Of one case's targets, those worth running: one for each difference in machine code, pcode or
// result. WAVEJIT_TEST_MATRIX=full keeps all, and `quick` only one.
std::vector<Case> Select(std::vector<Case> targets);

// Puts the targets of each case together.
std::vector<std::vector<Case>> ByName(const std::vector<Case>& cases);

// Compiling is most of a case's time, so only the full matrix runs both tiers everywhere.
struct Ways {
  bool patterns;  // Single steps and tier 1.
  bool regions;
};
Ways WaysFor(const Case& test, bool is_first);

}  // namespace wavejit
