#pragma once

#include <set>
#include <string>
#include <vector>

#include "tools/wavejit/argument.h"
#include "tools/wavejit/code_flags.h"

namespace wavejit::cli {

// The options that give a launch its grid and its arguments.
struct LaunchFlags {
  // These, then the subcommand's own.
  std::vector<Option> Before(const std::vector<Option>& own);
  absl::Status RequireGrid(const char* command) const;

  LaunchOptions options;
  std::vector<std::string> specs;
  std::set<std::string> given;
};

// A kernel on a device of its own target.
struct LoadedKernel {
  explicit LoadedKernel(const CodeFlags& flags);

  std::string name() const;  // Demangled.
  absl::Status CheckLaunchable() const;
  // Takes one for each of `specs`, from a function of its index.
  absl::Status AddArguments(const std::vector<std::string>& specs,
                            const std::function<absl::StatusOr<Argument>(size_t)>& make);
  // Calls `launch`, and lists the kernel's parameters if it throws an error about them.
  absl::Status WithArguments(
      const std::function<void(const std::vector<wavejit_argument>&)>& launch) const;

  const Code code;
  const Device device;
  const Module module;
  const Kernel kernel;
  std::vector<Argument> arguments;
};

}  // namespace wavejit::cli
