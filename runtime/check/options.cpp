#include "runtime/check/options.h"

#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

namespace wavejit::check {

absl::StatusOr<TraceFilter> TraceFilter::Parse(const std::string& text) {
  TraceFilter filter;
  const std::vector<std::string> words = absl::StrSplit(text, ' ', absl::SkipEmpty());
  for (const std::string& word : words) {
    const std::pair<std::string, std::string> term = absl::StrSplit(word, absl::MaxSplits('=', 1));
    const auto& [key, value] = term;
    bool fits = !value.empty();
    if (key == "kernel" || key == "op") {
      (key == "op" ? filter.op : filter.kernel) = value;
    } else if (key == "wave") {
      fits = absl::SimpleAtoi(value, &filter.wave.emplace());
    } else {
      const std::vector<std::string> parts = absl::StrSplit(value, ',');
      std::array<uint32_t, 3>& group = filter.group.emplace();
      fits = key == "group" && parts.size() <= group.size();
      for (size_t i = 0; fits && i < parts.size(); ++i)
        fits = absl::SimpleAtoi(parts[i], &group[i]);
    }
    if (!fits) {
      return absl::InvalidArgumentError("the trace filter '" + word +
                                        "' is not kernel=TEXT, op=TEXT, group=X[,Y,Z] or wave=N");
    }
  }
  return filter;
}

}  // namespace wavejit::check
