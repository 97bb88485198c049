#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "lib/loader/code_object.h"

namespace wavejit {

struct SourceOptions {
  std::string target;                      // Empty takes it from the input; OpenCL C gets gfx1100.
  bool wave64 = false;                     // For source, on a target that also runs wave32.
  std::vector<std::string> clang_options;  // After the defaults, so "-O0" wins over "-O3".
};

// Reads a code object, assembles a .s file or compiles a .cl file. Errors name the path.
absl::StatusOr<CodeObject> LoadFile(const std::string& path, const SourceOptions& options = {});

absl::StatusOr<CodeObject> LoadElf(std::span<const uint8_t> elf, const SourceOptions& options = {});
absl::StatusOr<CodeObject> LoadAssembly(std::string_view text, const SourceOptions& options = {});
absl::StatusOr<CodeObject> LoadOpenCl(std::string_view text, const SourceOptions& options = {});

// Runs clang on an OpenCL C file and gives the code object that it wrote.
absl::StatusOr<std::vector<uint8_t>> CompileOpenCl(const std::string& path,
                                                   const SourceOptions& options = {});

}  // namespace wavejit
