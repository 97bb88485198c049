#include "tools/wavejit/check_flags.h"

#include <iostream>
#include <map>

#include "absl/strings/str_split.h"
#include "tools/wavejit/command.h"

namespace wavejit::cli {

std::vector<Option> CheckFlags::After(std::vector<Option> own) {
  const Store store_checks = [this](const std::string& text) {
    const std::map<std::string, uint32_t> known = {{"race", WAVEJIT_CHECK_RACE},
                                                   {"wait", WAVEJIT_CHECK_WAIT},
                                                   {"uninit", WAVEJIT_CHECK_UNINIT},
                                                   {"memory", WAVEJIT_CHECK_MEMORY}};
    for (const std::string& name : std::vector<std::string>(absl::StrSplit(text, ','))) {
      if (!known.contains(name))
        return BadInput("'", name, "' is not race, wait, uninit or memory");
      options_.checks |= known.at(name);
    }
    return absl::OkStatus();
  };
  const Store store_filter = [this](const std::string& text) {
    options_.trace_filter += text + " ";
    return absl::OkStatus();
  };
  own.insert(
      own.end(),
      {{"--check", "race,wait,uninit,memory", "Look for these kinds of bug", store_checks,
        Occurs::kAnyNumber},
       {"--suppress", "FILE", "Leave out the findings that this file lists",
        StoreText(options_.suppress_path)},
       {"--trace", "PATH", "Write each instruction, or for a .json a timeline for Perfetto",
        StoreText(options_.trace_path)},
       {"--trace-filter", "KEY=VALUE", "Only kernel=TEXT, op=TEXT, group=X,Y,Z or wave=N",
        store_filter, Occurs::kAnyNumber},
       {"--profile", "PATH", "Write a profile: a page for .html, JSON for .json, or else text",
        StoreText(profile_path_)}});
  return own;
}

absl::StatusOr<const Checker*> CheckFlags::Start(OutputFiles& outputs) {
  if (!options_.suppress_path.empty() && options_.checks == 0)
    return BadInput("--suppress needs --check");
  options_.profiles = !profile_path_.empty();
  if (options_.profiles) WAVEJIT_RETURN_IF_ERROR(Within("--profile", outputs.Plan(profile_path_)));
  if (!options_.trace_path.empty()) {
    WAVEJIT_RETURN_IF_ERROR(Within("--trace", outputs.Plan(options_.trace_path)));
    if (options_.trace_path == "-") options_.trace_path = "/dev/stdout";
  } else if (!options_.trace_filter.empty()) {
    return BadInput("--trace-filter needs --trace");
  } else if (options_.checks == 0 && !options_.profiles) {
    return nullptr;
  }
  return &checker_.emplace(options_);
}

void CheckFlags::PrintFindings() const {
  if (checker_) std::cerr << checker_->report()->findings;
}

void CheckFlags::WriteFindings(llvm::json::OStream& json) const {
  if (!checker_ || options_.checks == 0) return;
  const llvm::json::Value report = llvm::cantFail(llvm::json::parse(checker_->report()->json));
  json.attribute("findings", *report.getAsObject()->get("findings"));
}

void CheckFlags::AddProfile(std::vector<OutputFiles::Content>& contents) const {
  if (!checker_ || !options_.profiles) return;
  if (profile_path_.ends_with(".html"))
    return contents.push_back({profile_path_, checker_->page()});
  const CheckerReport report = checker_->report();
  contents.push_back(
      {profile_path_, profile_path_.ends_with(".json") ? report->json : report->profile});
}

absl::Status CheckFlags::Verdict() const {
  const size_t count = checker_ ? checker_->report()->finding_count : 0;
  return count == 0 ? absl::OkStatus()
                    : Finding(absl::StrCat(count, count == 1 ? " finding" : " findings"));
}

}  // namespace wavejit::cli
