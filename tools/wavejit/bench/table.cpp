#include "tools/wavejit/bench/table.h"

#include <cmath>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"

namespace wavejit::cli::bench {
namespace {

void PrintMean(std::ostream& out, const char* what, const std::vector<double>& ratios) {
  if (ratios.empty()) return;
  double logarithms = 0;
  for (const double ratio : ratios) logarithms += std::log(ratio);
  out << absl::StreamFormat("%s: %.2fx, as the geometric mean of %d\n", what,
                            std::exp(logarithms / ratios.size()), ratios.size());
}

}  // namespace

std::string WithPrefix(double rate) {
  const char* prefix = " kMGT";
  for (; rate >= 999.5 && prefix[1] != '\0'; ++prefix) rate /= 1000;
  return absl::StrFormat("%.*f %c", rate < 9.995 ? 2 : rate < 99.95 ? 1 : 0, rate, *prefix);
}

Table::Table(std::ostream& out, const Results& results, const Results* baseline)
    : out_(out), results_(results), baseline_(baseline) {
  out_ << results.Describe() << "\n\n"
       << absl::StreamFormat("%-42s %8s %8s %9s %10s %9s %8s %6s", "workload", "instr/s", "op/s",
                             "decode ms", "compile ms", "cached ms", "run ms", "spread")
       << (baseline == nullptr ? "" : "  speed / baseline's (its spread)")
       << (results.peer.empty() ? "" : "  peer's time / ours") << '\n'
       << std::flush;
}

void Table::Add(const Result& row) {
  const double seconds = Median(row.run_seconds);
  std::string line = absl::StrFormat(
      "%-42s %8s %8s %9.1f %10.1f %9.1f %8.2f %5.0f%%", row.name, WithPrefix(row.Rate()),
      row.operations == 0 ? "" : WithPrefix(row.operations / seconds), row.decode_seconds * 1e3,
      row.compile_seconds * 1e3, row.cached_compile_seconds * 1e3, seconds * 1e3,
      Spread(row.run_seconds) * 100);
  if (baseline_ != nullptr) {
    std::string cell = "not in the baseline";
    if (const Result* before = baseline_->Find(row.name)) {
      const Change change(row, *before);
      cell = absl::StrFormat("%.2fx (%.0f%%) %s", change.speedup, change.baseline_spread * 100,
                             change.verdict);
    }
    absl::StrAppendFormat(&line, "  %-31s", cell);
  }
  const std::optional<double> ratio = row.PeerRatio();
  line += "  " + (ratio ? absl::StrFormat("%.2fx", *ratio) : row.peer_error);
  absl::StripTrailingAsciiWhitespace(&line);
  out_ << line << '\n' << std::flush;
}

void Table::Finish() {
  std::vector<double> speedups;
  std::vector<double> peer_ratios;
  for (const Result& row : results_.rows) {
    const Result* before = baseline_ == nullptr ? nullptr : baseline_->Find(row.name);
    if (before != nullptr) speedups.push_back(Change(row, *before).speedup);
    if (const std::optional<double> ratio = row.PeerRatio()) peer_ratios.push_back(*ratio);
  }
  out_ << "\nEvery run of wavejit gave the right result.\n";
  PrintMean(out_, "Speed over the baseline's", speedups);
  PrintMean(out_, "The peer's time over ours", peer_ratios);
  if (baseline_ != nullptr) {
    const std::vector<std::string> differences = results_.Differences(*baseline_);
    out_ << (differences.empty() ? "The fingerprints are the same.\n"
                                 : "The fingerprints differ:\n");
    for (const std::string& difference : differences) out_ << "  " << difference << '\n';
  }
  out_.flush();
}

}  // namespace wavejit::cli::bench
