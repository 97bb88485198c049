#pragma once

#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "llvm/Support/JSON.h"

namespace wavejit::cli {

struct Reply {
  std::string text;
  llvm::json::Object data;
};

// What a terminal and an editor both talk to.
class Console {
 public:
  virtual ~Console() = default;

  // A command of the library's debugger. `interrupts` is asked now and then.
  virtual absl::StatusOr<Reply> Execute(const std::string& command,
                                        const std::function<bool()>& interrupts) = 0;
  // What the kernel has printed since the last call.
  virtual std::string TakePrinted() = 0;
};

// Both serve standard input and output until the user quits.
void ServeTerminal(Console& console);
absl::Status ServeAdapter(Console& console);

}  // namespace wavejit::cli
