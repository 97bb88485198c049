#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace wavejit::check {

struct Finding;

// The findings that a user has declared known. docs/checking.md has the file's format.
class Suppressions {
 public:
  static absl::StatusOr<Suppressions> Read(const std::string& path);

  bool Covers(const Finding& finding) const;

 private:
  // An empty part matches anything.
  struct Rule {
    absl::Status Set(const std::string& word);

    std::string check, kernel, line;
  };

  std::vector<Rule> rules_;
};

}  // namespace wavejit::check
