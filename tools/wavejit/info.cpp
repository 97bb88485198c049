#include <iostream>
#include <set>
#include <span>
#include <utility>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "llvm/Demangle/Demangle.h"
#include "tools/wavejit/code_flags.h"
#include "tools/wavejit/command.h"
#include "tools/wavejit/fidelity.h"
#include "tools/wavejit/launch_file.h"
#include "tools/wavejit/parameters.h"
#include "wavejit/inspect.hpp"

namespace wavejit::cli {
namespace {

void PrintRow(const char* label, const absl::AlphaNum& value) {
  std::cout << absl::StreamFormat("  %-14s%s\n", label, value.Piece());
}

// Gives whether the kernel can run.
bool PrintInstructions(const Code& code, const wavejit_kernel_info& kernel) {
  uint64_t reached = 0;
  const ReachableCode inexact(code, kernel.name, reached);
  std::set<std::string> approximate;
  std::string obstacles;
  for (const wavejit_instruction* instruction : inexact.instructions()) {
    if (instruction->fidelity == WAVEJIT_FIDELITY_APPROXIMATE) {
      approximate.insert(instruction->mnemonic);
    } else {
      absl::StrAppendFormat(&obstacles, "\n    %s+0x%x: %s (%s)", instruction->function,
                            instruction->offset, instruction->text,
                            FidelityName(instruction->fidelity));
    }
  }
  PrintRow("instructions", reached);
  if (!approximate.empty()) PrintRow("approximate", absl::StrJoin(approximate, ", "));
  std::string why_not = kernel.obstacle;
  if (why_not.empty() && !obstacles.empty()) why_not = "a wave faults if it reaches" + obstacles;
  PrintRow("can run", why_not.empty() ? "yes" : "no; " + why_not);
  return why_not.empty();
}

// Likewise.
bool PrintKernel(const Code& code, const wavejit_kernel_info& kernel) {
  std::cout << "\nkernel " << kernel.name << '\n';
  if (const std::string name = llvm::demangle(kernel.name); name != kernel.name)
    PrintRow("in C++", name);
  PrintRow("wave size", kernel.wave_size);
  PrintRow("workgroup", kernel.required_block[0] == 0
                            ? absl::StrCat("at most ", kernel.max_block_size, " work-items")
                            : "exactly " + absl::StrJoin(kernel.required_block, ","));
  if (kernel.required_cluster[0] != 0)
    PrintRow("cluster", absl::StrJoin(kernel.required_cluster, ",") + " workgroups");
  if (kernel.vgprs != 0 || kernel.sgprs != 0) {
    PrintRow("registers", absl::StrCat(kernel.vgprs, " VGPRs, ", kernel.sgprs, " SGPRs"));
  }
  PrintRow("LDS", absl::StrCat(kernel.lds_bytes, " bytes"));
  PrintRow("scratch", absl::StrCat(kernel.scratch_bytes, " bytes for each lane"));
  PrintRow("kernarg", absl::StrCat(kernel.kernarg_bytes, " bytes"));
  const bool can_run = PrintInstructions(code, kernel);
  PrintRow("arguments", kernel.declares_parameters == 0
                            ? "not declared; those given are packed in order"
                            : absl::StrCat(kernel.parameter_count, DescribeParameters(kernel)));
  return can_run;
}

class InfoCommand : public Command {
 public:
  Usage Declare() override {
    return {"info", "List a file's kernels, their arguments, and whether they can run",
            code_.Around({}), "Example:\n  wavejit info kernels.hsaco"};
  }

  absl::Status Execute() override {
    if (IsLaunchPath(code_.path)) {
      WAVEJIT_ASSIGN_OR_RETURN(const Replay replay, OpenReplay(code_));
      std::cout << code_.path << ": " << DescribeLaunch(replay.info());
      return absl::OkStatus();
    }
    const char* gap = "";
    for (const Code& code : code_.LoadAll()) {
      std::cout << std::exchange(gap, "\n");
      Print(code);
    }
    return absl::OkStatus();
  }

 private:
  void Print(const Code& code) const {
    const wavejit_kernel_info* only = code_.kernel.empty() ? nullptr : &code.Find(code_.kernel);
    std::cout << code_.path << ": " << code.info().target << ", code object v"
              << code.info().version << '\n';
    std::vector<std::string> blocked;
    for (const wavejit_kernel_info* kernel : code.kernels()) {
      if (only != nullptr && kernel != only) continue;
      if (!PrintKernel(code, *kernel)) blocked.emplace_back(kernel->name);
    }
    if (!code.globals().empty()) std::cout << '\n';
    for (const wavejit_global_info* global : code.globals()) {
      std::cout << "global " << global->name << ", " << global->size << " bytes\n";
    }
    if (only == nullptr && code.kernels().size() > 1) {
      std::cout << (blocked.empty() ? "\nevery kernel can run" : "\nkernels that cannot run: ")
                << absl::StrJoin(blocked, ", ") << '\n';
    }
  }

  CodeFlags code_;
};

}  // namespace

std::unique_ptr<Command> NewInfoCommand() { return std::make_unique<InfoCommand>(); }

}  // namespace wavejit::cli
