#pragma once

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "llvm/Support/JSON.h"

namespace wavejit::cli {

// The Debug Adapter Protocol's framing, on standard input and output.
class Channel {
 public:
  // Whether Receive would find more than nothing at once.
  bool HasInput() const;
  // Gives nothing at the end of the input.
  absl::StatusOr<std::optional<llvm::json::Object>> Receive();
  void Send(llvm::json::Object message);

 private:
  bool ReadMore();

  std::string input_;
  int64_t sent_ = 0;
};

}  // namespace wavejit::cli
