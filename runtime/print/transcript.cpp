#include "runtime/print/transcript.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"

namespace wavejit::print {

void Transcript::Add(std::string text, bool is_error) {
  constexpr size_t kMaxErrors = 8;
  const std::scoped_lock lock(mutex_);
  if (!is_error) {
    text_ += text;
  } else if (errors_.size() < kMaxErrors && std::ranges::find(errors_, text) == errors_.end()) {
    errors_.push_back(std::move(text));
  }
}

std::string Transcript::Take() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(text_, {});
}

void Transcript::Conclude(Fault* fault) {
  const std::scoped_lock lock(mutex_);
  std::string errors = absl::StrJoin(std::exchange(errors_, {}), "");
  if (errors.empty() || fault == nullptr || fault->kind != FaultKind::kTrap) {
    text_ += errors;
    return;
  }
  absl::StripTrailingAsciiWhitespace(&errors);
  fault->cause = std::move(errors);
}

}  // namespace wavejit::print
