#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/wavejit/check_flags.h"
#include "wavejit/wavejit.hpp"

namespace wavejit::cli {

void WriteEngineAndFidelity(llvm::json::OStream& json, const std::vector<std::string>& approximate);

// What `run` measured.
struct Report {
  std::string Json(const CheckFlags& checks) const;
  // One line for a person.
  std::string Summary() const;

  std::string target;
  std::string kernel;
  uint64_t wave_instructions = 0;  // Of the last run.
  std::vector<double> run_seconds;
  Statistics statistics;
  std::optional<bool> matches_capture;  // For a replay.
};

}  // namespace wavejit::cli
