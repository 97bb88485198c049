// What can be learnt from AMD's runtime, when the process has loaded it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lib/loader/code_object.h"

namespace wavejit::device {

// The path of a part of the runtime that does not know this target.
std::optional<std::string> RuntimeLacking(const Target& target);

bool IsRadvLoaded();

// Where the runtime's own host code lies.
class RuntimeCode {
 public:
  RuntimeCode();
  bool Holds(const void* address) const;

 private:
  std::vector<std::string_view> segments_;
};

// Reads the code objects that the runtime lists for debuggers. Not thread-safe.
class LoadedCode {
 public:
  struct Place {
    std::shared_ptr<const CodeObject> code;  // Null if its file is gone.
    uint64_t base = 0;
    std::string kernel;  // Empty if the runtime did not load it.
  };

  Place Find(uint64_t descriptor);

 private:
  // By base and URI.
  std::map<std::pair<uint64_t, std::string>, std::shared_ptr<const CodeObject>> parsed_;
};

}  // namespace wavejit::device
