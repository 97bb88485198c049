#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/wavejit/json.h"
#include "tools/wavejit/options.h"
#include "tools/wavejit/output_files.h"

namespace wavejit::cli {

// The options for checks, traces and profiles, which `run` and `exec` share.
class CheckFlags {
 public:
  // The subcommand's own options, then these.
  std::vector<Option> After(std::vector<Option> own);
  // Null if no option was given.
  absl::StatusOr<const Checker*> Start(OutputFiles& outputs);

  void PrintFindings() const;
  void WriteFindings(llvm::json::OStream& json) const;
  void AddProfile(std::vector<OutputFiles::Content>& contents) const;
  // An error for which IsFinding holds, if there are any.
  absl::Status Verdict() const;

 private:
  CheckerOptions options_;
  std::string profile_path_;
  std::optional<Checker> checker_;
};

}  // namespace wavejit::cli
