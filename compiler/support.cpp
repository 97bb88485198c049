#include "compiler/support.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Scalar/InferAddressSpaces.h"

namespace wavejit::compiler {

std::string TypeName(const Type* type) { return llvm::formatv("{0}", *type); }

std::string OperationName(const Instruction& instruction) {
  if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
    if (const Intrinsic::ID id = call->getIntrinsicID()) return Intrinsic::getBaseName(id).str();
    if (call->isInlineAsm()) return "inline assembly";
    const llvm::Function* callee = call->getCalledFunction();
    return callee == nullptr ? "an indirect call" : "a call to " + callee->getName().str();
  }
  std::string name = instruction.getOpcodeName();
  if (const auto* compare = llvm::dyn_cast<llvm::CmpInst>(&instruction)) {
    name += " " + llvm::CmpInst::getPredicateName(compare->getPredicate()).str();
  } else if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction)) {
    name += " " + llvm::AtomicRMWInst::getOperationName(update->getOperation()).str();
  }
  return name;
}

Refusal Unsupported(const Instruction& instruction, const std::string& detail) {
  std::string text = OperationName(instruction);
  if (!instruction.getType()->isVoidTy()) text += " (" + TypeName(instruction.getType()) + ")";
  if (const llvm::DILocation* place = instruction.getDebugLoc()) {
    while (place->getInlinedAt() != nullptr && place->getLine() == 0) place = place->getInlinedAt();
    if (place->getLine() != 0) absl::StrAppend(&text, " at line ", place->getLine());
  }
  return Refusal(text, " is outside the subset that compiles", detail.empty() ? "" : ": ", detail);
}

void RunPasses(llvm::Module& module, llvm::StringRef pipeline) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder;
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  // LLVM's own name for this pass would ask a target machine which address space is flat.
  builder.registerPipelineParsingCallback([](llvm::StringRef name,
                                             llvm::FunctionPassManager& passes,
                                             llvm::ArrayRef<llvm::PassBuilder::PipelineElement>) {
    if (name == "resolve-flat-pointers") passes.addPass(llvm::InferAddressSpacesPass(0));
    return name == "resolve-flat-pointers";
  });
  llvm::ModulePassManager passes;
  if (llvm::Error error = builder.parsePassPipeline(passes, pipeline)) {
    throw Refusal(llvm::toString(std::move(error)));
  }
  passes.run(module, modules);
}

}  // namespace wavejit::compiler
