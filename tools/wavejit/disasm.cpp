#include <algorithm>
#include <cstring>
#include <iostream>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "llvm/Demangle/Demangle.h"
#include "tools/wavejit/code_flags.h"
#include "tools/wavejit/command.h"

namespace wavejit::cli {
namespace {

constexpr const char* kDisasmNotes = R"(Examples:
  wavejit disasm kernels.hsaco --kernel gemm
  wavejit disasm kernels.hsaco --kernel gemm --explain v_fmac_f32
  wavejit disasm kernels.hsaco --kernel gemm --explain 0x4c
  wavejit disasm kernels.hsaco --kernel gemm --explain passes --block 16,16
  wavejit disasm --explain 'v_add_f32 v0, -v1, s2')";

const char* FidelityNote(wavejit_fidelity fidelity) {
  if (fidelity == WAVEJIT_FIDELITY_APPROXIMATE) return " (approximate)";
  return fidelity == WAVEJIT_FIDELITY_UNSUPPORTED ? " (unsupported)" : "";
}

std::string Line(const wavejit_instruction& instruction) {
  std::string line = absl::StrFormat("%-60s // %06x:", instruction.text, instruction.offset);
  for (size_t at = 0; at < instruction.size; at += sizeof(uint32_t)) {
    const size_t width = std::min(sizeof(uint32_t), instruction.size - at);
    uint32_t word = 0;
    std::memcpy(&word, instruction.bytes + at, width);
    absl::StrAppendFormat(&line, " %0*x", 2 * width, word);
  }
  return line + FidelityNote(instruction.fidelity);
}

void PrintListing(const Listing& listing) {
  std::cout << "// " << listing->target << '\n';
  for (const wavejit_instruction* instruction : listing.instructions()) {
    if (instruction->offset == 0) {
      const std::string name = llvm::demangle(instruction->function);
      if (name != instruction->function) std::cout << "\n// " << name;
      std::cout << '\n' << instruction->function << ":\n";
    }
    std::cout << "  " << Line(*instruction) << '\n';
  }
}

void PrintExplanation(const Listing& listing, size_t index) {
  const Explanation stages = listing.Explain(index);
  std::cout << Line(*listing.instructions()[index]) << "\n\n== pcode\n"
            << stages->pcode << "\n== LLVM IR\n"
            << stages->ir << "\n== host assembly (" << EngineInfo().host_cpu << ")\n"
            << stages->host_assembly;
}

// `wanted` is an offset, a mnemonic, or a part of the text that has operands.
bool Matches(const wavejit_instruction& instruction, const std::string& wanted) {
  if (const auto offset = ParseNumber(wanted); offset.ok()) return instruction.offset == *offset;
  return wanted == instruction.mnemonic ||
         absl::StrContains(absl::StrCat(" ", instruction.text, " "), " " + wanted + " ");
}

class DisasmCommand : public Command {
 public:
  Usage Declare() override {
    return {"disasm", "Print a file's machine code, or explain its translation",
            code_.Around({{"--explain", "INSTRUCTION",
                           "Print its pcode, LLVM IR and host assembly. With FILE, give a\n"
                           "mnemonic or an offset; without, a line of assembly.\n"
                           "'passes' prints the kernel's wave IR after each pass",
                           StoreText(explain_)},
                          {"--block", "X[,Y,Z]", "The workgroup that 'passes' compiles for",
                           StoreExtent(block_, dimensions_)}},
                         Occurs::kAtMostOnce),
            kDisasmNotes};
  }

  absl::Status Execute() override {
    if (explain_ == "passes") return ExplainPasses();
    if (dimensions_ != 0) return BadInput("--block needs --explain passes");
    if (code_.path.empty()) return ExplainText();
    if (explain_.empty()) {
      for (const Code& code : code_.LoadAll()) PrintListing(List(code));
      return absl::OkStatus();
    }
    const Listing listing = List(code_.Load());
    const auto all = listing.instructions();
    const auto found = std::ranges::find_if(
        all, [&](const wavejit_instruction* each) { return Matches(*each, explain_); });
    if (found == all.end()) {
      return BadInput("no instruction in ", code_.kernel.empty() ? code_.path : code_.kernel,
                      " matches '", explain_, "'");
    }
    std::cout << (*found)->function << ": ";
    PrintExplanation(listing, found - all.begin());
    return absl::OkStatus();
  }

 private:
  // `--kernel` may also name a function, or a C++ kernel as its source does.
  Listing List(const Code& code) const {
    const wavejit_kernel_info* kernel = nullptr;
    const bool is_kernel =
        !code_.kernel.empty() &&
        wavejit_code_find_kernel(code.get(), code_.kernel.c_str(), &kernel) == WAVEJIT_OK;
    return Listing(code, is_kernel ? kernel->name : code_.kernel);
  }

  absl::Status ExplainPasses() const {
    if (code_.path.empty()) return BadInput("--explain passes needs FILE");
    const Stages stages(code_.Load(), code_.kernel,
                        dimensions_ == 0 ? std::nullopt : std::optional(block_));
    for (const wavejit_stage* stage : stages.all())
      std::cout << "== " << stage->name << '\n' << stage->text << '\n';
    return absl::OkStatus();
  }

  absl::Status ExplainText() const {
    if (explain_.empty()) return BadInput("FILE is required, unless --explain is given");
    const CodeOptions& options = code_.options;
    const Listing listing(explain_,
                          options.target.empty() ? EngineInfo().targets[0] : options.target,
                          options.wave_size);
    if (listing->count == 0) return BadInput("'", explain_, "' holds no instruction");
    for (size_t i = 0; i < listing->count; ++i) PrintExplanation(listing, i);
    return absl::OkStatus();
  }

  CodeFlags code_;
  std::string explain_;
  Extent block_;
  uint32_t dimensions_ = 0;
};

}  // namespace

std::unique_ptr<Command> NewDisasmCommand() { return std::make_unique<DisasmCommand>(); }

}  // namespace wavejit::cli
