#include "jit/engine/explain.h"

#include "jit/engine/instruction_set.h"
#include "jit/engine/region_compiler.h"
#include "jit/ir/text.h"
#include "lib/support/status_macros.h"

namespace wavejit::jit {

absl::StatusOr<std::vector<Stage>> ExplainKernel(const Target& target,
                                                 const DeclaredRegisters& registers, uint32_t mode,
                                                 const KernelStart& start, const CodeReader& read) {
  const std::scoped_lock lock(TranslationMutex());
  WAVEJIT_ASSIGN_OR_RETURN(InstructionSet * set, InstructionSet::Get(target, registers.wave_size));
  FlowGraph graph = ExploreFlow(set->decoder(), registers, read, mode, kMaxRegionInstructions);
  if (graph.nodes.empty()) {
    return absl::UnimplementedError(
        "it stays in tier 1: it is too long, or its first instruction cannot run");
  }
  RegionCompiler region(std::move(graph), {start},
                        x86::GeometryFor(x86::TheHost(), registers.wave_size), "explained");
  std::vector<Stage> stages;
  const auto note = [&](std::string_view name, const ir::Function& function) {
    stages.push_back({std::string(name), ir::Print(function)});
  };
  WAVEJIT_ASSIGN_OR_RETURN(const RegionPlan plan, region.Plan(note));

  std::string& assembly = stages.emplace_back("host").text;
  x86::Compiler compiler(x86::TheHost());
  for (unsigned piece = 0; piece < plan.sizes.pieces; ++piece) {
    llvm::LLVMContext context;
    const std::unique_ptr<llvm::Module> module = region.Emit(piece, compiler, context);
    compiler.Optimize(*module);
    assembly += compiler.EmitAssembly(*module);
  }
  return stages;
}

}  // namespace wavejit::jit
