#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "lib/loader/bundle.h"
#include "lib/loader/code_object.h"

namespace wavejit {

struct SourceOptions {
  std::string target;                      // Empty takes it from the input; OpenCL C gets gfx1100.
  bool wave64 = false;                     // For source, on a target that also runs wave32.
  std::vector<std::string> clang_options;  // After the defaults, so "-O0" wins over "-O3".
  std::string kernel;                      // Picks among the code objects of a bundle.
  HiddenLayout hidden_layout = HiddenLayout::kUnstated;
};

// Reads a code object or bundle, assembles a .s file, or compiles a .cl or .hip file. Errors name
// the path.
absl::StatusOr<CodeObject> LoadFile(const std::string& path, const SourceOptions& options = {});

absl::StatusOr<CodeObject> LoadElf(std::span<const uint8_t> elf, const SourceOptions& options = {});
absl::StatusOr<CodeObject> LoadAssembly(std::string_view text, const SourceOptions& options = {});
absl::StatusOr<CodeObject> LoadOpenCl(std::string_view text, const SourceOptions& options = {});

// Both run clang on a file and give the code object that it wrote.
absl::StatusOr<std::vector<uint8_t>> CompileOpenCl(const std::string& path,
                                                   const SourceOptions& options = {});
absl::StatusOr<std::vector<uint8_t>> CompileHip(const std::string& path,
                                                const SourceOptions& options = {});

// Makes a relocatable code object into the shared one that GPU runtimes load.
absl::StatusOr<std::vector<uint8_t>> LinkWithClang(std::span<const uint8_t> object,
                                                   const std::string& target);

// Nothing if the file is of another kind. With a target, only the code that it runs.
absl::StatusOr<std::vector<BundledCode>> UnbundleFile(const std::string& path,
                                                      const std::string& target);

}  // namespace wavejit
