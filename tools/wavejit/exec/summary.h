#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "tools/wavejit/check_flags.h"

namespace wavejit::cli {

// What the processes under `wavejit exec` wrote in their ledgers.
struct ExecSummary {
  struct Totals {
    uint64_t launches = 0;
    uint64_t wave_instructions = 0;
    double run_seconds = 0;
    double compile_seconds = 0;
  };

  // Their reports go to `checker`.
  static ExecSummary Read(const std::filesystem::path& folder, const Checker* checker);
  std::string Json(const std::string& target, uint32_t gpus, const CheckFlags& checks) const;
  // The kernels by time, for a person.
  std::string Table() const;

  unsigned processes = 0;  // That opened the GPU.
  Totals totals;
  std::map<std::string, Totals> kernels;
  std::set<std::string> approximate;
  std::vector<std::string> faults;
  bool passed_limit = false;
  unsigned captures = 0;
  unsigned failed_captures = 0;
};

}  // namespace wavejit::cli
