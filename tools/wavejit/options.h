// Options as data, so that only main.cpp pays for CLI11's header.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/wavejit/errors.h"
#include "wavejit/wavejit.hpp"

namespace wavejit::cli {

inline constexpr uint32_t kMaxThreads = 1024;

// Checks one value from the command line and keeps it.
using Store = std::function<absl::Status(const std::string&)>;

enum class Occurs : uint8_t { kAtMostOnce, kOnce, kAnyNumber };

struct Option {
  std::string name;   // Without dashes, it is positional.
  std::string value;  // What --help calls the value. A flag has none; [PATH] defaults to -.
  std::string help;
  Store store;
  Occurs occurs = Occurs::kAtMostOnce;
};

// Decimal, or hexadecimal after 0x.
absl::StatusOr<uint64_t> ParseNumber(const std::string& text, uint64_t least = 0,
                                     uint64_t most = std::numeric_limits<uint64_t>::max());

Store StoreFlag(bool& flag);
// Refuses empty text, which is most often an unset shell variable.
Store StoreText(std::string& text);
// Adds `prefix` and the value, as one word.
Store StoreEach(std::vector<std::string>& words, const std::string& prefix = "");
Store StoreTier(wavejit_tier& tier);
Option MatrixOption(wavejit_matrix& matrix);
Store StoreWave64(uint32_t& wave_size);
// X[,Y[,Z]]. Raises `dimensions` to the count that was written.
Store StoreExtent(Extent& extent, uint32_t& dimensions);

template <typename T>
Store StoreNumber(T& number, uint64_t least, uint64_t most = std::numeric_limits<T>::max()) {
  return [&number, least, most](const std::string& text) -> absl::Status {
    WAVEJIT_ASSIGN_OR_RETURN(number, ParseNumber(text, least, most));
    return absl::OkStatus();
  };
}

}  // namespace wavejit::cli
