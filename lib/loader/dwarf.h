#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "lib/loader/code_object.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"

namespace wavejit {

// A code object's DWARF, once it is known that LLVM can read it. Not thread-safe.
class Dwarf {
 public:
  // Null if the file has none.
  static std::unique_ptr<Dwarf> Open(std::span<const uint8_t> elf);
  explicit Dwarf(std::span<const uint8_t> elf);

  // Read at the first call. Null if it is damaged.
  llvm::DWARFContext* context();
  std::span<const uint8_t> elf() const { return elf_; }

  // Between offsets in the image and DWARF's addresses, which differ in a relocatable file.
  llvm::object::SectionedAddress AddressOf(const CodeObject& code, uint64_t offset) const;
  uint64_t OffsetOf(const CodeObject& code, llvm::object::SectionedAddress address) const;

 private:
  const std::vector<uint8_t> elf_;
  const std::unique_ptr<llvm::object::ObjectFile> object_;
  std::unique_ptr<llvm::DWARFContext> context_;
  bool is_sound_ = false;
};

}  // namespace wavejit
