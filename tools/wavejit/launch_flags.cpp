#include "tools/wavejit/launch_flags.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "llvm/Demangle/Demangle.h"
#include "tools/wavejit/parameters.h"

namespace wavejit::cli {

std::vector<Option> LaunchFlags::Before(const std::vector<Option>& own) {
  std::vector<Option> all = {
      {"--groups", "X[,Y,Z]", "Workgroups in the grid",
       StoreExtent(options.groups, options.dimensions)},
      {"--block", "X[,Y,Z]", "Work-items in each workgroup",
       StoreExtent(options.block, options.dimensions)},
      {"--cluster", "X[,Y,Z]", "Workgroups in each cluster. Default: the kernel's metadata",
       StoreExtent(options.cluster, options.dimensions)},
      {"--lds", "BYTES", "Dynamic LDS for each workgroup", StoreNumber(options.lds_bytes, 0)},
      {"--arg", "SPEC", "One for each kernel argument, in order; see below", StoreEach(specs),
       Occurs::kAnyNumber}};
  for (Option& option : all) {
    option.store = [this, name = option.name, store = option.store](const std::string& value) {
      given.insert(name);
      return store(value);
    };
  }
  all.insert(all.end(), {MatrixOption(options.matrix),
                         {"--max-instructions", "N", "Stop a run after N wave instructions",
                          StoreNumber(options.max_instructions, 1)}});
  all.insert(all.end(), own.begin(), own.end());
  return all;
}

absl::Status LaunchFlags::RequireGrid(const char* command) const {
  for (const char* option : {"--groups", "--block"}) {
    if (!given.contains(option))
      return BadInput(option, " is required\nSee 'wavejit ", command, " --help'.");
  }
  return absl::OkStatus();
}

LoadedKernel::LoadedKernel(const CodeFlags& flags)
    : code(flags.Load()),
      device(code.info().target),
      module(device, code),
      kernel(module, flags.kernel) {}

std::string LoadedKernel::name() const { return llvm::demangle(kernel.info().name); }

absl::Status LoadedKernel::CheckLaunchable() const {
  const char* obstacle = kernel.info().obstacle;
  return *obstacle == '\0' ? absl::OkStatus()
                           : BadInput("cannot launch kernel ", name(), ": ", obstacle);
}

absl::Status LoadedKernel::AddArguments(
    const std::vector<std::string>& specs,
    const std::function<absl::StatusOr<Argument>(size_t)>& make) {
  for (size_t i = 0; i < specs.size(); ++i) {
    const std::string place =
        absl::StrCat("kernel ", name(), ": argument ", i, " (--arg ", specs[i], ")");
    absl::StatusOr<Argument> argument = make(i);
    if (!argument.ok()) return Within(place, argument.status());
    if (specs.size() == kernel.info().parameter_count) {
      const wavejit_parameter_info& parameter = *kernel.info().parameters[i];
      WAVEJIT_RETURN_IF_ERROR(Within(place, CheckType(parameter, argument->TypeFor(parameter))));
    }
    arguments.push_back(*std::move(argument));
  }
  return absl::OkStatus();
}

absl::Status LoadedKernel::WithArguments(
    const std::function<void(const std::vector<wavejit_argument>&)>& launch) const {
  std::vector<wavejit_argument> plain(arguments.size());
  std::ranges::transform(arguments, plain.begin(), &Argument::ForLaunch);
  try {
    launch(plain);
  } catch (const Error& error) {
    const bool is_about_arguments =
        error.status() == WAVEJIT_ERROR_INPUT && absl::StrContains(error.what(), "argument");
    if (!is_about_arguments || kernel.info().parameter_count == 0) throw;
    return BadInput(error.what(), "\n  Its arguments are:", DescribeParameters(kernel.info()));
  }
  return absl::OkStatus();
}

}  // namespace wavejit::cli
