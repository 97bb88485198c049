#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lib/loader/code_object.h"

namespace wavejit {

// A kernel, a function, or code that no symbol names.
struct Function {
  std::string name;
  unsigned wave_size;
  std::vector<uint8_t> code;
  uint64_t start = 0;  // In the image.
  bool is_kernel = false;
};

// Where an instruction starts.
struct CodePlace {
  size_t function;
  size_t offset;
};

// In the order of their starts.
std::vector<Function> FindFunctions(const CodeObject& object);

// The instructions that some path from `entry` reaches, in order.
std::vector<CodePlace> FindReachable(const Target& target, const std::vector<Function>& functions,
                                     uint64_t entry, unsigned wave_size);

}  // namespace wavejit
