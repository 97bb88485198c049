#include <algorithm>
#include <filesystem>
#include <iostream>

#include "tools/wavejit/argument.h"
#include "tools/wavejit/code_flags.h"
#include "tools/wavejit/command.h"

namespace wavejit::cli {
namespace {

constexpr const char* kLockstepNotes = R"(

No output file is written.

Example:
  wavejit lockstep scale.cl --against libremu.so --block 32 --arg in:x.npy --arg f32:2

Exit status: 0 no difference, 1 the kernel faulted or passed --max-instructions, 2 bad usage or
input, 3 a difference.)";

class LockstepCommand : public Command {
 public:
  Usage Declare() override {
    return {"lockstep", "Compare a kernel's first wave with another emulator, step by step",
            code_.Around({
                {"--against", "LIBRARY", "A shared library with remu's C ABI", StoreText(library_),
                 Occurs::kOnce},
                {"--groups", "X[,Y,Z]", "Workgroups in the grid. Default: 1",
                 StoreExtent(launch_.groups, launch_.dimensions)},
                {"--block", "X[,Y,Z]", "Work-items in each workgroup",
                 StoreExtent(launch_.block, launch_.dimensions), Occurs::kOnce},
                {"--lds", "BYTES", "Dynamic LDS", StoreNumber(launch_.lds_bytes, 0)},
                {"--arg", "SPEC", "One for each kernel argument, in order; see below",
                 StoreEach(specs_), Occurs::kAnyNumber},
                {"--max-instructions", "N", "Stop after N instructions",
                 StoreNumber(max_instructions_, 1)},
            }),
            absl::StrCat("SPEC is one of:\n", ArgumentForms(), kLockstepNotes)};
  }

  absl::Status Execute() override {
    const Code code = code_.Load();
    const Device device(code.info().target);
    const Kernel kernel(Module(device, code), code_.kernel);
    std::vector<Argument> loaded;
    for (const std::string& spec : specs_) {
      absl::StatusOr<Argument> argument = Argument::Load(device, spec);
      if (!argument.ok()) return Within("--arg " + spec, argument.status());
      loaded.push_back(*std::move(argument));
    }
    std::vector<wavejit_argument> arguments(loaded.size());
    std::ranges::transform(loaded, arguments.begin(), &Argument::ForLaunch);

    Wave wave(kernel, launch_, arguments);
    // Like every other file here it is a path, where dlopen would search for a bare name.
    const Comparison comparison =
        wave.Compare(std::filesystem::absolute(library_), max_instructions_);
    const std::string text = absl::StrCat("kernel ", kernel.info().name, ": ", comparison->message);
    if (comparison->differs != 0) return Finding(text);
    std::cout << text << '\n';
    return absl::OkStatus();
  }

 private:
  CodeFlags code_;
  LaunchOptions launch_;
  std::string library_;
  std::vector<std::string> specs_;
  uint64_t max_instructions_ = 0;
};

}  // namespace

std::unique_ptr<Command> NewLockstepCommand() { return std::make_unique<LockstepCommand>(); }

}  // namespace wavejit::cli
