#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "lib/loader/code_object.h"

namespace wavejit {

// A code object's DWARF, read when it is first asked. Thread-safe.
class SourceLines {
 public:
  // The types of the parameters of each function, by its symbol, with typedefs resolved.
  using Signatures = std::map<std::string, std::vector<std::string>>;

  // Null if the file has none.
  static std::shared_ptr<SourceLines> From(std::span<const uint8_t> elf);
  virtual ~SourceLines() = default;

  virtual std::string At(const CodeObject& code, uint64_t offset) = 0;
  // Where that code was compiled, and so where its relative paths start.
  virtual std::string FolderAt(const CodeObject& code, uint64_t offset) = 0;
  virtual std::span<const uint8_t> elf() const = 0;
  virtual Signatures FindSignatures() = 0;
};

}  // namespace wavejit
