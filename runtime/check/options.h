#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"

namespace wavejit::check {

enum Check : uint8_t { kRace = 1, kWait = 2, kUninit = 4, kMemory = 8 };

// Under kUninit, device memory starts full of this.
inline constexpr uint32_t kUnwrittenDword = 0xfdeadb17;

struct Options {
  bool WatchesInstructions() const {
    return (checks & ~uint64_t{kMemory}) != 0 || profiles || !trace_path.empty();
  }
  bool IsOn() const { return checks != 0 || WatchesInstructions(); }

  uint64_t checks = 0;
  bool profiles = false;
  std::string trace_path;  // Ending in .json, it gets a timeline.
  std::string trace_file;  // What is opened to write it.
  std::string trace_filter;
};

struct TraceFilter {
  // From words such as "kernel=gemm group=1,0 wave=0 op=ds_".
  static absl::StatusOr<TraceFilter> Parse(const std::string& text);

  std::string kernel;  // A part of the name.
  std::string op;      // A part of the mnemonic.
  std::optional<std::array<uint32_t, 3>> group;
  std::optional<uint32_t> wave;
};

}  // namespace wavejit::check
