#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"

namespace wavejit::cli::bench {

// Neither takes an empty list.
double Median(std::vector<double> values);
// The range over the median.
double Spread(const std::vector<double>& values);

struct Result {
  double Rate() const { return wave_instructions / Median(run_seconds); }
  // The peer's time over ours, as the median of the rounds.
  std::optional<double> PeerRatio() const;

  std::string name;
  uint64_t wave_instructions = 0;  // Of one run, and likewise `operations`.
  uint64_t operations = 0;
  double decode_seconds = 0;
  double compile_seconds = 0;
  double cached_compile_seconds = 0;
  std::vector<double> run_seconds;
  std::vector<double> peer_seconds;
  std::string peer_error;
};

// A result beside an earlier one of the same name.
struct Change {
  Change(const Result& now, const Result& before);

  double speedup;
  double baseline_spread;
  const char* verdict;  // "faster" or "slower" only if the two ranges do not overlap.
};

using Fields = std::map<std::string, std::variant<std::string, int64_t, bool>>;

// A whole run of the benchmark.
struct Results {
  // Reads what Json wrote, as far as a comparison needs it.
  static absl::StatusOr<Results> Read(const std::string& path);
  // `baseline` may be null.
  std::string Json(const Results* baseline) const;

  const Result* Find(const std::string& name) const;
  // A line for each part of the fingerprint that is not the same in both.
  std::vector<std::string> Differences(const Results& baseline) const;
  // The fingerprint on one line.
  std::string Describe() const;

  Fields engine;
  Fields settings;
  std::string peer;
  std::vector<Result> rows;
};

}  // namespace wavejit::cli::bench
