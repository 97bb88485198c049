#include "runtime/check/suppressions.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "lib/loader/source_text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"
#include "runtime/check/report.h"

namespace wavejit::check {
namespace {

bool NamesLine(const std::string& source, const std::string& line) {
  return llvm::any_of(SourceLine::Parse(source), [&](const SourceLine& each) {
    return SourceLine{each.ToString()}.IsInFile(line);
  });
}

}  // namespace

absl::Status Suppressions::Rule::Set(const std::string& word) {
  const std::pair<std::string, std::string> halves = absl::StrSplit(word, absl::MaxSplits('=', 1));
  const auto& [key, value] = halves;
  std::string* part = key == "check"    ? &check
                      : key == "kernel" ? &kernel
                      : key == "line"   ? &line
                                        : nullptr;
  const auto refuse = [&](const char* why) {
    return absl::InvalidArgumentError(absl::StrCat("'", word, "' ", why));
  };
  if (part == nullptr || value.empty())
    return refuse("is not check=NAME, kernel=TEXT or line=FILE:NUMBER");
  if (!part->empty()) return refuse("repeats a key; give it a line of its own");
  if (part == &check && !llvm::is_contained({"race", "wait", "uninit", "memory"}, value))
    return refuse("names no check; they are race, wait, uninit and memory");
  if (part == &line && !llvm::Regex("^.+:[1-9][0-9]*$").match(value))
    return refuse("is not line=FILE:NUMBER");
  *part = value;
  return absl::OkStatus();
}

absl::StatusOr<Suppressions> Suppressions::Read(const std::string& path) {
  const auto file = llvm::MemoryBuffer::getFileAsStream(path);
  if (!file) {
    return absl::InvalidArgumentError(
        absl::StrCat("cannot read '", path, "': ", file.getError().message()));
  }
  llvm::StringRef text = (*file)->getBuffer();
  if (text.contains('\0'))
    return absl::InvalidArgumentError(absl::StrCat("'", path, "' is not text in UTF-8"));
  text.consume_front("\xef\xbb\xbf");
  Suppressions all;
  unsigned number = 0;
  for (const absl::string_view line :
       absl::StrSplit(absl::string_view(text.data(), text.size()), '\n')) {
    ++number;
    Rule rule;
    bool is_blank = true;
    for (const absl::string_view word :
         absl::StrSplit(line, absl::ByAnyChar(" \t\r"), absl::SkipEmpty())) {
      if (word.front() == '#') break;
      if (const absl::Status status = rule.Set(std::string(word)); !status.ok())
        return absl::InvalidArgumentError(absl::StrCat(path, ":", number, ": ", status.message()));
      is_blank = false;
    }
    if (!is_blank) all.rules_.push_back(std::move(rule));
  }
  return all;
}

bool Suppressions::Covers(const Finding& finding) const {
  return llvm::any_of(rules_, [&](const Rule& rule) {
    const auto is_at_line = [&](const Occurrence& each) {
      return NamesLine(each.source, rule.line);
    };
    return (rule.check.empty() || rule.check == finding.check) &&
           (absl::StrContains(finding.kernel, rule.kernel) ||
            absl::StrContains(llvm::demangle(finding.kernel), rule.kernel)) &&
           (rule.line.empty() || llvm::any_of(finding.accesses, is_at_line));
  });
}

}  // namespace wavejit::check
