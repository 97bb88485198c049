#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "lib/isa/target.h"
#include "lib/loader/kernel.h"

namespace wavejit {

inline constexpr uint64_t kMaxFileBytes = uint64_t{1} << 30;
inline constexpr uint64_t kMaxImageBytes = uint64_t{4} << 30;

// One allocated section, at its place in the image.
struct Section {
  std::string name;
  uint64_t offset = 0;
  uint64_t size = 0;
  bool writable = false;
  bool executable = false;
  std::vector<uint8_t> bytes;  // Empty for a section that starts as zeros.
};

enum class SymbolKind : uint8_t { kFunction, kVariable, kLabel };

struct Symbol {
  std::string name;
  SymbolKind kind = SymbolKind::kLabel;
  uint64_t offset = 0;  // In the image.
  uint64_t size = 0;    // 0 if unknown.
  bool global = false;

  // Whether tools made it, as they do a kernel's descriptor, and not the program.
  bool IsInternal() const;
};

// A place in the image that holds part of an address, which is known only once it is loaded.
struct AddressFixup {
  enum class Part : uint8_t { kWhole, kLow, kHigh };
  uint64_t place = 0;
  uint64_t target = 0;  // In the image.
  Part part = Part::kWhole;
};

class SourceLines;

// An AMDGPU ELF file, checked, laid out and linked. It does not refer to the file's bytes.
struct CodeObject {
  const Target* target = nullptr;
  std::string target_id;  // With its settings, as in "gfx90a:xnack-".
  unsigned version = 0;   // 4, 5 or 6.
  bool relocatable = false;
  uint64_t image_size = 0;
  std::vector<Section> sections;  // By offset; they do not overlap.
  std::vector<Symbol> symbols;    // By offset.
  std::vector<AddressFixup> fixups;
  std::vector<Kernel> kernels;
  std::map<std::string, size_t, std::less<>> kernel_indices;  // By name.
  std::vector<std::string> printf_formats;                    // As the metadata spells them.
  std::shared_ptr<SourceLines> lines;                         // May be null.

  // As in "saxpy.cl:4", or empty.
  std::string SourceOf(uint64_t offset) const;
  std::string SourceFolderOf(uint64_t offset) const;
  // What the file gives for a range of one section; empty if it lies in none.
  std::span<const uint8_t> Bytes(uint64_t offset, uint64_t size) const;
  const Section* FindSection(uint64_t offset) const;
  // An empty name picks the only normal kernel, and a C++ name need not be mangled.
  // The error lists those present.
  absl::StatusOr<const Kernel*> FindKernel(std::string_view name) const;
  // A device global. The error lists those present.
  absl::StatusOr<const Symbol*> FindVariable(std::string_view name) const;
};

// How OpenCL kernels read their hidden arguments; see libclc_arguments.h.
enum class HiddenLayout : uint8_t {
  kUnstated,  // A kernel that reads them as libclc does is ambiguous, and gets an obstacle.
  kStandard,
  kLibclc,
  kLinkedLibclc,  // libclc is known to be linked, so a kernel that reads as it does is using it.
};

struct ParseOptions {
  const Target* target = nullptr;  // If set, code that it cannot run is refused.
  bool wave64 = false;             // For code with no descriptor.
  HiddenLayout hidden_layout = HiddenLayout::kUnstated;
};

// Reads a shared or relocatable code object.
absl::StatusOr<CodeObject> ParseCodeObject(std::span<const uint8_t> elf,
                                           const ParseOptions& options = {});

}  // namespace wavejit
