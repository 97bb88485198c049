#include <algorithm>
#include <filesystem>

#include "absl/strings/str_format.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/JSON.h"
#include "runtime/check/profile.h"

namespace wavejit::check {
namespace {

constexpr unsigned kContextLines = 4;

constexpr const char* kPageHead = R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="generator" content="wavejit profile 1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width"><title>wavejit profile</title>
<style>
:root { color-scheme: light dark; font: 14px system-ui, sans-serif }
body { margin: 1em 1.5em }
h1 { font-size: 1.4em } h2 { font-size: 1.1em; margin: .7em 0 .3em }
summary { font-size: 1.2em; font-weight: bold; margin-top: 1em; cursor: pointer; overflow-wrap: anywhere }
table { border-collapse: collapse; font: 12px ui-monospace, monospace }
th { position: sticky; top: 0; background: Canvas; font: bold 12px system-ui, sans-serif; vertical-align: bottom }
td, th { padding: 1px .5em; text-align: right } td { white-space: pre; tab-size: 4 }
td:last-child, th:last-child { text-align: left; width: 100% }
.kernels td:last-child { white-space: normal; overflow-wrap: anywhere }
tr { scroll-margin-top: 8em } tr:hover { background: #8882 } tr:target { background: #39f4 }
td:first-child { min-width: 5em; background: linear-gradient(to left, #f608 var(--heat, 0%), #0000 0) }
.poor { background: #e115; font-weight: bold }
.note td { color: GrayText; padding-top: .4em }
a { color: inherit; text-decoration-color: #8888 }
.panes { display: flex; flex-wrap: wrap; gap: 0 1em } .panes > div { flex: 1 1 50em; min-width: 0 }
.pane { max-height: 80vh; overflow: auto; border: 1px solid #8886 }
</style>
<h1>wavejit profile</h1>
<p>Counts are of wave instructions. Lane use is the share of lanes that were active. Coalescing is the
fewest 64-byte lines that could hold an access, over those that it reached. Bank conflicts are extra LDS
cycles. A line's number leads to its instructions, and back.</p>
)";

constexpr const char* kColumns =
    "<tr><th>Count<th>Share<th>Lane use<th>Global bytes<th>Coalescing<th>LDS bytes<th>Bank "
    "conflicts";

std::string Escaped(const std::string& text) {
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  llvm::printHTMLEscaped(llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text), stream);
  return escaped;
}

std::string CountCell(uint64_t count, bool is_poor = false) {
  return absl::StrFormat("<td%s>%s", is_poor ? " class=poor" : "",
                         count == 0 ? "" : std::to_string(count));
}

std::string ShareCell(uint64_t part, uint64_t whole) {
  return absl::StrFormat("<td%s>%s", 2 * part <= whole && whole != 0 ? " class=poor" : "",
                         Share(part, whole));
}

// The cells under kColumns.
std::string Cells(const ProfileRow& row, uint64_t total, uint64_t hottest) {
  if (row.count == 0) return "<td colspan=7>";
  return absl::StrFormat(
      R"(<td style="--heat:%s">%d<td>%.1f%%%s%s%s%s%s)", Share(row.count, hottest), row.count,
      100.0 * row.count / total, ShareCell(row.active_lanes, row.lanes),
      CountCell(row.bytes_read + row.bytes_written),
      ShareCell(row.fewest_cache_lines, row.cache_lines), CountCell(row.lds_bytes),
      CountCell(row.bank_conflicts, row.bank_conflicts != 0));
}

class KernelSection {
 public:
  KernelSection(size_t number, std::span<const ProfileRow> rows, SourceFiles& files,
                std::string& page)
      : number_(number),
        rows_(rows),
        total_(TotalOf(rows)),
        lines_(TotalsByLine(rows)),
        files_(files),
        page_(page) {}

  void Add() {
    absl::StrAppendFormat(
        &page_,
        "<details%s><summary>%s</summary>\n<p id=k%d>%d bytes of global memory read and "
        "%d written, %d of LDS, %d of scratch.</p><div class=panes>\n",
        number_ == 0 ? " open" : "", Escaped(llvm::demangle(rows_[0].kernel)), number_,
        total_.bytes_read, total_.bytes_written, total_.lds_bytes, total_.scratch_bytes);
    if (!lines_.empty()) AddSource();
    AddAssembly();
    page_ += "</div></details>\n";
  }

 private:
  const std::vector<std::string>& TextOf(const SourceLine& line) {
    return files_.LinesOf(std::filesystem::path(lines_.at(line).folder) / line.file);
  }
  std::string Anchor(char pane, int64_t offset) const {
    return absl::StrFormat("%c%d_%x", pane, number_, offset);
  }

  void AddQuietLines(const std::vector<std::string>& text, size_t first, size_t last) {
    for (size_t line = first; line <= std::min(last, text.size()); ++line)
      absl::StrAppendFormat(&page_, "<tr><td colspan=7><td>%d<td>%s\n", line,
                            Escaped(text[line - 1]));
  }

  void AddSource() {
    absl::StrAppendFormat(&page_, "<div><h2>Source</h2><div class=pane><table>%s<th>Line<th>\n",
                          kColumns);
    uint64_t hottest = 0;
    for (const auto& [line, sum] : lines_) hottest = std::max(hottest, sum.count);
    std::optional<std::string> file;
    size_t shown = 0;
    for (auto entry = lines_.begin(); entry != lines_.end();) {
      const auto& [line, sum] = *entry++;
      const std::vector<std::string>& text = TextOf(line);
      if (std::exchange(file, line.file) != line.file) shown = 0;
      const size_t first =
          std::max<size_t>(shown + 1, line.line - std::min(line.line, kContextLines));
      if (shown == 0 || (first > shown + 1 && !text.empty())) {
        absl::StrAppendFormat(&page_, "<tr class=note><td colspan=8><td>%s%s\n", Escaped(line.file),
                              text.empty() ? " (cannot be read)" : "");
      }
      AddQuietLines(text, first, std::max(line.line, 1U) - 1);
      absl::StrAppendFormat(&page_, "<tr id=%s>%s<td><a href=\"#%s\">%d</a><td>%s\n",
                            Anchor('s', sum.offset), Cells(sum, total_.count, hottest),
                            Anchor('a', sum.offset), line.line,
                            line.line - 1 < text.size() ? Escaped(text[line.line - 1]) : "");
      shown = size_t{line.line} + kContextLines;
      if (entry != lines_.end() && entry->first.file == line.file)
        shown = std::min<size_t>(shown, entry->first.line - 1);
      AddQuietLines(text, size_t{line.line} + 1, shown);
    }
    page_ += "</table></div></div>\n";
  }

  void AddAssembly() {
    absl::StrAppendFormat(&page_, "<div><h2>Assembly</h2><div class=pane><table>%s<th>Offset<th>\n",
                          kColumns);
    const uint64_t hottest = std::ranges::max(rows_, {}, &ProfileRow::count).count;
    std::optional<SourceLine> last;
    for (const ProfileRow& row : rows_) {
      const std::optional<SourceLine> line = LineOf(row);
      if (line && std::exchange(last, line) != line) {
        const std::vector<std::string>& text = TextOf(*line);
        absl::StrAppendFormat(&page_,
                              "<tr class=note><td colspan=8><td><a href=\"#%s\">%s:%d</a>  %s\n",
                              Anchor('s', lines_.at(*line).offset),
                              Escaped(std::filesystem::path(line->file).filename()), line->line,
                              line->line - 1 < text.size()
                                  ? Escaped(llvm::StringRef(text[line->line - 1]).trim().str())
                                  : "");
      }
      absl::StrAppendFormat(&page_, "<tr id=%s>%s<td>%s0x%x<td>%s\n", Anchor('a', row.offset),
                            Cells(row, total_.count, hottest), row.offset < 0 ? "-" : "",
                            std::abs(row.offset), Escaped(row.instruction));
    }
    page_ += "</table></div></div>\n";
  }

  const size_t number_;
  const std::span<const ProfileRow> rows_;
  const ProfileRow total_;
  const std::map<SourceLine, ProfileRow> lines_;
  SourceFiles& files_;
  std::string& page_;
};

}  // namespace

std::string ProfilePage(const Report& report) {
  const std::vector<std::vector<ProfileRow>> kernels = report.Profiles();
  std::multimap<uint64_t, std::span<const ProfileRow>, std::greater<>> by_heat;
  uint64_t total = 0;
  for (const std::vector<ProfileRow>& rows : kernels)
    total += by_heat.emplace(TotalOf(rows).count, rows)->first;
  std::string page = kPageHead;
  if (kernels.empty()) return page + "<p>No kernel ran.</p></html>\n";
  absl::StrAppendFormat(&page, "<table class=kernels>%s<th>Kernel\n", kColumns);
  std::string sections;
  SourceFiles files;
  size_t number = 0;
  for (const auto& [count, rows] : by_heat) {
    absl::StrAppendFormat(&page, "<tr>%s<td><a href=\"#k%d\">%s</a>\n",
                          Cells(TotalOf(rows), total, by_heat.begin()->first), number,
                          Escaped(llvm::demangle(rows[0].kernel)));
    KernelSection(number++, rows, files, sections).Add();
  }
  return page + "</table>\n" + sections + "</html>\n";
}

}  // namespace wavejit::check
