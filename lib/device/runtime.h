// What can be learnt from AMD's runtime, when the process has loaded it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "lib/loader/code_object.h"

namespace wavejit::device {

// The runtime's path, if it does not know this target.
std::optional<std::string> RuntimeLacking(const Target& target);

// Reads the code objects that the runtime lists for debuggers. Not thread-safe.
class LoadedCode {
 public:
  struct Place {
    std::shared_ptr<const CodeObject> code;  // Null if the runtime did not load the kernel.
    uint64_t base = 0;
    std::string kernel;
  };

  Place Find(uint64_t descriptor);

 private:
  // By base and URI.
  std::map<std::pair<uint64_t, std::string>, std::shared_ptr<const CodeObject>> parsed_;
};

}  // namespace wavejit::device
