#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/loader/code_object.h"

namespace wavejit {

// A kernel, a function, or code that no symbol names.
struct Function {
  std::string name;
  unsigned wave_size;
  std::span<const uint8_t> code;
  uint64_t start = 0;  // In the image.
  bool is_kernel = false;
};

// The functions of a code object, which must outlive this, and what each kernel reaches of them.
// Places are offsets in the image, in order. Thread-safe.
class Functions {
 public:
  struct Brief {
    uint64_t reached = 0;           // Instructions.
    std::vector<uint64_t> inexact;  // The first place of each mnemonic that is not exact.
  };

  explicit Functions(const CodeObject& object);
  ~Functions();

  // In the order of their starts.
  std::span<const Function> all() const { return functions_; }
  // Both give null if there is none.
  const Function* Named(std::string_view name) const;
  const Function* Holding(uint64_t place) const;

  // The instructions that some path from the kernel's entry reaches.
  std::vector<uint64_t> Reached(const Kernel& kernel);
  Brief ReachedInBrief(const Kernel& kernel);

 private:
  class Paths;
  Paths& PathsFor(const Kernel& kernel);

  const Target& target_;
  std::vector<Function> functions_;
  std::map<std::string_view, const Function*> by_name_;
  std::mutex mutex_;
  std::map<unsigned, std::unique_ptr<Paths>> paths_;  // By wave size.
};

}  // namespace wavejit
