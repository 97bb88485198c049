#include "runtime/check/profile.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "llvm/Demangle/Demangle.h"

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
    absl::StrAppendFormat(&text, "%14d %6s  %-12s  %s%s%s\n", row.*by,
                          Share(row.active_lanes, row.lanes), DescribeOffset(row.offset),
                          row.instruction, row.source.empty() ? "" : "  // ", row.source);
  }
}

void AddLines(const std::vector<ProfileRow>& rows, uint64_t total, std::string& text) {
  const std::map<SourceLine, ProfileRow> by_line = TotalsByLine(rows);
  if (by_line.empty()) return;
  std::vector<std::pair<SourceLine, ProfileRow>> lines(by_line.begin(), by_line.end());
  std::ranges::sort(lines, {},
                    [](const auto& each) { return std::pair(~each.second.count, each.first); });
  text += "\nTotals by source line: instructions, share, lane use, global bytes, coalescing\n";
  for (const auto& [line, sum] : lines) {
    absl::StrAppendFormat(&text, "%14d %5.1f%% %6s %14d %6s  %s\n", sum.count,
                          Percent(sum.count, total), Share(sum.active_lanes, sum.lanes),
                          sum.bytes_read + sum.bytes_written,
                          Share(sum.fewest_cache_lines, sum.cache_lines), line.ToString());
  }
}

std::string DescribeKernel(std::vector<ProfileRow> rows) {
  const ProfileRow total = TotalOf(rows);
  std::map<std::string, uint64_t> units;
  std::map<std::string, uint64_t> mnemonics;
  for (const ProfileRow& row : rows) {
    units[row.unit] += row.count;
    mnemonics[row.instruction.substr(0, row.instruction.find(' '))] += row.count;
  }
  std::string text = absl::StrFormat(
      "kernel %s: %d wave instructions, %.1f%% lane use, %d LDS bank conflicts\n"
      "%d bytes of global memory read and %d written, %d of LDS, %d of scratch\n",
      llvm::demangle(rows[0].kernel), total.count, Percent(total.active_lanes, total.lanes),
      total.bank_conflicts, total.bytes_read, total.bytes_written, total.lds_bytes,
      total.scratch_bytes);
  AddLines(rows, total.count, text);
  AddMix("Instruction mix by unit", units, total.count, text);
  AddMix("Instruction mix by mnemonic", mnemonics, total.count, text);
  AddTop("Hottest instructions: executions, lane use, offset", rows, &ProfileRow::count, text);
  if (total.bank_conflicts != 0) {
    AddTop("LDS bank conflicts: extra cycles, lane use, offset", rows, &ProfileRow::bank_conflicts,
           text);
  }
  return text + "\n";
}

}  // namespace

ProfileRow TotalOf(std::span<const ProfileRow> rows) {
  ProfileRow total;
  for (const ProfileRow& row : rows) total.Add(row);
  return total;
}

std::optional<SourceLine> LineOf(const ProfileRow& row) {
  const std::vector<SourceLine> lines = SourceLine::Parse(row.source);
  if (lines.empty()) return std::nullopt;
  return lines.front().IsInLibrary() ? lines.back() : lines.front();
}

std::map<SourceLine, ProfileRow> TotalsByLine(std::span<const ProfileRow> rows) {
  std::map<SourceLine, ProfileRow> totals;
  for (const ProfileRow& row : rows) {
    const std::optional<SourceLine> line = LineOf(row);
    if (!line) continue;
    const auto [entry, is_new] = totals.try_emplace(*line, row);
    if (!is_new) entry->second.Add(row);
  }
  return totals;
}

std::string Share(uint64_t part, uint64_t whole) {
  return whole == 0 ? "" : absl::StrFormat("%.0f%%", Percent(part, whole));
}

std::string ProfileText(const Report& report) {
  std::string text;
  for (std::vector<ProfileRow>& rows : report.Profiles()) text += DescribeKernel(std::move(rows));
  return text;
}

}  // namespace wavejit::check
