#include <algorithm>
#include <iostream>

#include "absl/strings/str_format.h"
#include "tools/wavejit/command.h"
#include "tools/wavejit/compiler_plugin.h"
#include "tools/wavejit/fidelity.h"
#include "tools/wavejit/json.h"
#include "tools/wavejit/output_files.h"
#include "wavejit/inspect.hpp"

namespace wavejit::cli {
namespace {

constexpr int kIsaSchema = 1;
constexpr std::array kFidelities = {WAVEJIT_FIDELITY_EXACT, WAVEJIT_FIDELITY_APPROXIMATE,
                                    WAVEJIT_FIDELITY_UNSUPPORTED};

constexpr const char* kIsaNotes = R"(Examples:
  wavejit isa --target gfx942 | grep approximate
  wavejit isa --target gfx1201 --json isa.json
  wavejit isa --target gfx1100 --select | grep fma)";

int64_t Count(const Isa& isa, wavejit_fidelity fidelity) {
  return std::ranges::count(isa.instructions(), fidelity, &wavejit_isa_instruction::fidelity);
}

// Null for an unsupported instruction.
const char* EvidenceName(const wavejit_isa_instruction& instruction) {
  if (instruction.fidelity == WAVEJIT_FIDELITY_UNSUPPORTED) return nullptr;
  return std::array{"manual", "measured", "inferred"}.at(instruction.evidence);
}

void Print(const Isa& isa) {
  std::cout << "# " << isa->target << ", wave" << isa->wave_size << ": " << isa->count << " in all";
  for (const wavejit_fidelity fidelity : kFidelities) {
    std::cout << ", " << Count(isa, fidelity) << ' ' << FidelityName(fidelity);
  }
  std::cout << '\n';
  for (const wavejit_isa_instruction* instruction : isa.instructions()) {
    std::string verdict = FidelityName(instruction->fidelity);
    if (const char* evidence = EvidenceName(*instruction))
      verdict = absl::StrFormat("%-11s %s", verdict, evidence);
    std::cout << absl::StreamFormat("%-40s %s\n", instruction->mnemonic, verdict);
  }
}

std::string Json(const Isa& isa) {
  return JsonDocument(kIsaSchema, [&](llvm::json::OStream& json) {
    json.attribute("target", isa->target);
    json.attribute("wave_size", isa->wave_size);
    json.attribute("llvm", EngineInfo().llvm);
    json.attributeObject("counts", [&] {
      for (const wavejit_fidelity fidelity : kFidelities) {
        json.attribute(FidelityName(fidelity), Count(isa, fidelity));
      }
    });
    json.attributeObject("instructions", [&] {
      for (const wavejit_isa_instruction* instruction : isa.instructions()) {
        json.attribute(instruction->mnemonic, FidelityName(instruction->fidelity));
      }
    });
    json.attributeObject("evidence", [&] {
      for (const wavejit_isa_instruction* instruction : isa.instructions()) {
        if (const char* evidence = EvidenceName(*instruction))
          json.attribute(instruction->mnemonic, evidence);
      }
    });
  });
}

using Selections = std::vector<compiler::Selection>;

std::string SelectionText(const std::string& target, const Selections& selections) {
  std::string with;
  std::string without;
  for (const compiler::Selection& each : selections) {
    if (each.patterns.empty()) {
      absl::StrAppendFormat(&without, "%-40s no pattern: %s\n", each.mnemonic, each.reason);
    }
    for (const std::string& pattern : each.patterns) {
      absl::StrAppendFormat(&with, "%-40s = %s\n", each.mnemonic, pattern);
    }
  }
  return absl::StrCat("# ", target, ": ", std::ranges::count(with, '\n'), " patterns, and ",
                      std::ranges::count(without, '\n'), " instructions with none\n", with,
                      without);
}

std::string SelectionJson(const std::string& target, const Selections& selections) {
  return JsonDocument(kIsaSchema, [&](llvm::json::OStream& json) {
    json.attribute("target", target);
    json.attributeObject("patterns", [&] {
      for (const compiler::Selection& each : selections) {
        if (!each.patterns.empty()) json.attribute(each.mnemonic, llvm::json::Array(each.patterns));
      }
    });
    json.attributeObject("reasons", [&] {
      for (const compiler::Selection& each : selections) {
        if (each.patterns.empty()) json.attribute(each.mnemonic, each.reason);
      }
    });
  });
}

class IsaCommand : public Command {
 public:
  Usage Declare() override {
    return {"isa",
            "List a GPU's instructions as exact, approximate or unsupported",
            {{"--target", "T", "The GPU, such as gfx1100", StoreText(target_), Occurs::kOnce},
             {"--wave64", "", "For waves of 64 lanes", StoreWave64(wave_size_)},
             {"--select", "", "List the compiler's patterns, and why the rest have none",
              StoreFlag(selects_)},
             {"--json", "[PATH]", "Write JSON instead, by default to standard output",
              StoreText(json_path_)}},
            kIsaNotes};
  }

  absl::Status Execute() override {
    if (selects_) return ListPatterns();
    const Isa isa(target_, wave_size_);
    if (json_path_.empty()) {
      Print(isa);
      return absl::OkStatus();
    }
    WAVEJIT_RETURN_IF_ERROR(Within("--json", OutputFiles().Plan(json_path_)));
    return OutputFiles::Write({{json_path_, Json(isa)}});
  }

 private:
  absl::Status ListPatterns() const {
    if (wave_size_ == 64)
      return BadInput("the compiler makes waves of 32, so --select takes no --wave64");
    WAVEJIT_ASSIGN_OR_RETURN(const compiler::Plugin* plugin, LoadCompiler());
    WAVEJIT_ASSIGN_OR_RETURN(const Selections selections, plugin->select(target_));
    if (json_path_.empty()) return OutputFiles::Write({{"-", SelectionText(target_, selections)}});
    WAVEJIT_RETURN_IF_ERROR(Within("--json", OutputFiles().Plan(json_path_)));
    return OutputFiles::Write({{json_path_, SelectionJson(target_, selections)}});
  }

  bool selects_ = false;
  std::string target_;
  uint32_t wave_size_ = 0;
  std::string json_path_;
};

}  // namespace

std::unique_ptr<Command> NewIsaCommand() { return std::make_unique<IsaCommand>(); }

}  // namespace wavejit::cli
