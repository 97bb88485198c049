#pragma once

#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "lib/machine/fault.h"

namespace wavejit::print {

// What a launch's kernel has printed, until the launching thread passes it on. Thread-safe.
class Transcript {
 public:
  // Only a failed assertion writes to standard error, and each of its lanes does. Its wave then
  // traps.
  void Add(std::string text, bool is_error);
  std::string Take();
  // The messages of assertions become the cause of a trap, and are text after any other end.
  void Conclude(Fault* fault);

 private:
  std::mutex mutex_;
  std::string text_;
  std::vector<std::string> errors_;
};

}  // namespace wavejit::print
