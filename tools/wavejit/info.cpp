#include <iostream>
#include <set>
#include <span>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "tools/wavejit/code_flags.h"
#include "tools/wavejit/command.h"
#include "tools/wavejit/parameters.h"

namespace wavejit::cli {
namespace {

void PrintRow(const char* label, const absl::AlphaNum& value) {
  std::cout << absl::StreamFormat("  %-14s%s\n", label, value.Piece());
}

void PrintInstructions(const Listing& listing) {
  PrintRow("instructions", listing.instructions().size());
  for (const auto& [label, fidelity] : {std::pair{"approximate", WAVEJIT_FIDELITY_APPROXIMATE},
                                        {"unsupported", WAVEJIT_FIDELITY_UNSUPPORTED}}) {
    std::set<std::string> names;
    for (const wavejit_instruction* instruction : listing.instructions()) {
      if (instruction->fidelity == fidelity) names.insert(instruction->mnemonic);
    }
    if (!names.empty()) PrintRow(label, absl::StrJoin(names, ", "));
  }
}

void PrintKernel(const Code& code, const wavejit_kernel_info& kernel) {
  std::cout << "\nkernel " << kernel.name << '\n';
  PrintRow("wave size", kernel.wave_size);
  PrintRow("workgroup", kernel.required_block[0] == 0
                            ? absl::StrCat("at most ", kernel.max_block_size, " work-items")
                            : "exactly " + absl::StrJoin(kernel.required_block, ","));
  if (kernel.vgprs != 0 || kernel.sgprs != 0) {
    PrintRow("registers", absl::StrCat(kernel.vgprs, " VGPRs, ", kernel.sgprs, " SGPRs"));
  }
  PrintRow("LDS", absl::StrCat(kernel.lds_bytes, " bytes"));
  PrintRow("scratch", absl::StrCat(kernel.scratch_bytes, " bytes for each lane"));
  PrintRow("kernarg", absl::StrCat(kernel.kernarg_bytes, " bytes"));
  PrintInstructions(Listing(code, kernel.name));
  PrintRow("arguments", kernel.declares_parameters == 0
                            ? "not declared; those given are packed in order"
                            : absl::StrCat(kernel.parameter_count, DescribeParameters(kernel)));
}

class InfoCommand : public Command {
 public:
  Usage Declare() override {
    return {"info", "List a file's kernels, with their arguments and resources", code_.Around({}),
            "Example:\n  wavejit info kernels.hsaco"};
  }

  absl::Status Execute() override {
    const Code code = code_.Load();
    const wavejit_kernel_info* only = code_.kernel.empty() ? nullptr : &code.Find(code_.kernel);
    std::cout << code_.path << ": " << code.info().target << ", code object v"
              << code.info().version << '\n';
    for (const wavejit_kernel_info* kernel : code.kernels()) {
      if (only == nullptr || kernel == only) PrintKernel(code, *kernel);
    }
    if (!code.globals().empty()) std::cout << '\n';
    for (const wavejit_global_info* global : code.globals()) {
      std::cout << "global " << global->name << ", " << global->size << " bytes\n";
    }
    return absl::OkStatus();
  }

 private:
  CodeFlags code_;
};

}  // namespace

std::unique_ptr<Command> NewInfoCommand() { return std::make_unique<InfoCommand>(); }

}  // namespace wavejit::cli
