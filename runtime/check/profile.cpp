#include <algorithm>
#include <span>

#include "absl/strings/str_format.h"
#include "runtime/check/report.h"

namespace wavejit::check {
namespace {

constexpr size_t kShown = 15;

double Percent(uint64_t part, uint64_t whole) { return whole == 0 ? 0 : 100.0 * part / whole; }

void AddMix(const char* title, const std::map<std::string, uint64_t>& counts, uint64_t total,
            std::string& text) {
  std::vector<std::pair<std::string, uint64_t>> sorted(counts.begin(), counts.end());
  std::ranges::sort(sorted, std::greater(), &std::pair<std::string, uint64_t>::second);
  absl::StrAppendFormat(&text, "\n%s\n", title);
  for (const auto& [name, count] : std::span(sorted).first(std::min(kShown, sorted.size()))) {
    absl::StrAppendFormat(&text, "%14d %5.1f%%  %s\n", count, Percent(count, total), name);
  }
}

void AddTop(const char* title, std::vector<ProfileRow>& rows, uint64_t ProfileRow::* by,
            std::string& text) {
  std::ranges::sort(rows, std::greater(), by);
  absl::StrAppendFormat(&text, "\n%s\n", title);
  for (const ProfileRow& row : std::span(rows).first(std::min(kShown, rows.size()))) {
    if (row.*by == 0) break;
    const std::string lanes =
        row.lanes == 0 ? "" : absl::StrFormat("%.0f%%", Percent(row.active_lanes, row.lanes));
    absl::StrAppendFormat(&text, "%14d %6s  %+06d  %s%s%s\n", row.*by, lanes, row.offset,
                          row.instruction, row.source.empty() ? "" : "  // ", row.source);
  }
}

}  // namespace

std::string DescribeProfile(std::vector<ProfileRow> rows) {
  ProfileRow total;
  std::map<std::string, uint64_t> units;
  std::map<std::string, uint64_t> mnemonics;
  for (const ProfileRow& row : rows) {
    total.count += row.count;
    total.lanes += row.lanes;
    total.active_lanes += row.active_lanes;
    total.bank_conflicts += row.bank_conflicts;
    units[row.unit] += row.count;
    mnemonics[row.instruction.substr(0, row.instruction.find(' '))] += row.count;
  }
  std::string text = absl::StrFormat(
      "kernel %s: %d wave instructions, %.1f%% lane use, %d LDS bank conflicts\n", rows[0].kernel,
      total.count, Percent(total.active_lanes, total.lanes), total.bank_conflicts);
  AddMix("Instruction mix by unit", units, total.count, text);
  AddMix("Instruction mix by mnemonic", mnemonics, total.count, text);
  AddTop("Hottest instructions: executions, lane use, offset", rows, &ProfileRow::count, text);
  if (total.bank_conflicts != 0) {
    AddTop("LDS bank conflicts: extra cycles, lane use, offset", rows, &ProfileRow::bank_conflicts,
           text);
  }
  return text + "\n";
}

}  // namespace wavejit::check
