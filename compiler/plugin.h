// The compiler is a library of its own, which the command loads only when it is asked for. So the
// emulator needs neither it nor the shared LLVM that it uses.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace wavejit::compiler {

struct Request {
  std::string path;
  std::string target;
  std::string kernel;  // Empty for all.
  std::vector<std::string> clang_options;
  bool wants_assembly = false;
};

struct Selection {
  std::string mnemonic;
  std::vector<std::string> patterns;  // One for each result that has one.
  std::string reason;                 // If there is none.
};

struct Plugin {
  // Gives the bytes of the output file.
  absl::StatusOr<std::string> (*compile)(const Request& request);
  // Every instruction, sorted by mnemonic.
  absl::StatusOr<std::vector<Selection>> (*select)(const std::string& target);
};

inline constexpr const char* kPluginFile = "libwavejit_compiler.so";
inline constexpr const char* kPluginSymbol = "wavejit_compiler_plugin";

}  // namespace wavejit::compiler
