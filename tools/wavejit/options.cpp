#include "tools/wavejit/options.h"

#include <algorithm>
#include <array>
#include <map>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

namespace wavejit::cli {

absl::StatusOr<uint64_t> ParseNumber(const std::string& text, uint64_t least, uint64_t most) {
  uint64_t number = 0;
  const bool parsed = absl::StartsWithIgnoreCase(text, "0x") ? absl::SimpleHexAtoi(text, &number)
                                                             : absl::SimpleAtoi(text, &number);
  if (parsed && number >= least && number <= most) return number;
  return BadInput("'", text, "' is not a whole number from ", least, " to ", most);
}

Store StoreFlag(bool& flag) {
  return [&flag](const std::string& /*value*/) {
    flag = true;
    return absl::OkStatus();
  };
}

Store StoreText(std::string& text) {
  return [&text](const std::string& value) {
    text = value;
    return value.empty() ? BadInput("the value is empty") : absl::OkStatus();
  };
}

Store StoreEach(std::vector<std::string>& words, const std::string& prefix) {
  return [&words, prefix](const std::string& value) {
    words.push_back(prefix + value);
    return value.empty() ? BadInput("the value is empty") : absl::OkStatus();
  };
}

Store StoreTier(wavejit_tier& tier) {
  return [&tier](const std::string& text) {
    const std::map<std::string, wavejit_tier> tiers = {
        {"1", WAVEJIT_TIER_PATTERNS}, {"2", WAVEJIT_TIER_REGIONS}, {"auto", WAVEJIT_TIER_AUTO}};
    if (!tiers.contains(text)) return BadInput("'", text, "' is not 1, 2 or auto");
    tier = tiers.at(text);
    return absl::OkStatus();
  };
}

Option MatrixOption(wavejit_matrix& matrix) {
  const auto store = [&matrix](const std::string& text) {
    if (text != "exact" && text != "fast") return BadInput("'", text, "' is not exact or fast");
    matrix = text == "fast" ? WAVEJIT_MATRIX_FAST : WAVEJIT_MATRIX_EXACT;
    return absl::OkStatus();
  };
  return {"--matrix", "exact|fast",
          "Matrix products with the hardware's bits, or quicker. Default: exact", store};
}

Store StoreWave64(uint32_t& wave_size) {
  return [&wave_size](const std::string& /*value*/) {
    wave_size = 64;
    return absl::OkStatus();
  };
}

Store StoreExtent(Extent& extent, uint32_t& dimensions) {
  return [&extent, &dimensions](const std::string& text) -> absl::Status {
    const std::vector<std::string> parts = absl::StrSplit(text, ',');
    const std::array sizes = {&extent.x, &extent.y, &extent.z};
    if (parts.size() > sizes.size()) return BadInput("'", text, "' has more than 3 dimensions");
    extent = {};
    for (size_t i = 0; i < parts.size(); ++i) {
      WAVEJIT_RETURN_IF_ERROR(StoreNumber(*sizes[i], 1)(parts[i]));
    }
    dimensions = std::max(dimensions, static_cast<uint32_t>(parts.size()));
    return absl::OkStatus();
  };
}

}  // namespace wavejit::cli
