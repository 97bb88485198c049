#include "jit/x86/compiler.h"

#include <mutex>

#include "jit/x86/halve_vectors.h"
#include "lib/support/status_macros.h"
#include "llvm-c/Target.h"
#include "llvm/Analysis/AssumptionCache.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/Verifier.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"

#include "llvm/Transforms/Scalar/DCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"

namespace wavejit::jit::x86 {

// Setting the passes up takes longer than running them on a pattern, so they are kept.
struct Compiler::Emitter {
  Emitter(llvm::TargetMachine& machine, llvm::CodeGenFileType type) {
    machine.Options.MCOptions.AsmVerbose = type == llvm::CodeGenFileType::AssemblyFile;
    machine.addPassesToEmitFile(passes, stream, nullptr, type);
  }

  std::string Emit(llvm::Module& module) {
    bytes.clear();
    passes.run(module);
    return {bytes.begin(), bytes.end()};
  }

  llvm::SmallVector<char, 0> bytes;
  llvm::raw_svector_ostream stream{bytes};
  llvm::legacy::PassManager passes;
};

Compiler::Compiler(const Host& host) : halves_vectors_(host.halves_vectors) {
  static std::once_flag registered;
  std::call_once(registered, [] {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeX86AsmParser();
  });
  const llvm::Triple triple("x86_64-unknown-linux-gnu");
  // The caller of a chain of slots clears the upper halves, once.
  const std::string features = "-vzeroupper," + host.features;
  std::string unused;
  machine_.reset(llvm::TargetRegistry::lookupTarget(triple, unused)
                     ->createTargetMachine(triple, host.cpu, features, {}, llvm::Reloc::PIC_,
                                           llvm::CodeModel::Small, llvm::CodeGenOptLevel::Less));
}

Compiler::~Compiler() = default;

std::unique_ptr<llvm::Module> Compiler::NewModule(llvm::LLVMContext& context) const {
  auto module = std::make_unique<llvm::Module>("wavejit", context);
  module->setTargetTriple(machine_->getTargetTriple());
  module->setDataLayout(machine_->createDataLayout());
  return module;
}

// The wave IR's passes have done the rest.
void Compiler::Optimize(llvm::Module& module) {
  llvm::FunctionAnalysisManager analyses;
  analyses.registerPass([] { return llvm::PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return llvm::TargetLibraryAnalysis(); });
  analyses.registerPass([&] { return machine_->getTargetIRAnalysis(); });
  analyses.registerPass([] { return llvm::DominatorTreeAnalysis(); });

  analyses.registerPass([] { return llvm::AssumptionAnalysis(); });
  llvm::FunctionPassManager passes;

  passes.addPass(llvm::EarlyCSEPass());
  passes.addPass(llvm::DCEPass());
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    passes.run(function, analyses);
    if (halves_vectors_) HalveVectors(function);
  }
}

absl::StatusOr<std::string> Compiler::Compile(llvm::Module& module) {
  WAVEJIT_RETURN_IF_ERROR(Verify(module));
  Optimize(module);
  if (!objects_) objects_ = std::make_unique<Emitter>(*machine_, llvm::CodeGenFileType::ObjectFile);
  return objects_->Emit(module);
}

std::string Compiler::EmitAssembly(llvm::Module& module) {
  return Emitter(*machine_, llvm::CodeGenFileType::AssemblyFile).Emit(module);
}

absl::Status Verify(const llvm::Module& module) {
  std::string problems;
  llvm::raw_string_ostream stream(problems);
  if (!llvm::verifyModule(module, &stream)) return absl::OkStatus();
  return absl::InternalError("lowering made bad IR: " + problems);
}

llvm::Function* NewSlotFunction(llvm::Module& module, const std::string& name) {
  llvm::LLVMContext& context = module.getContext();
  llvm::Type* pointer = llvm::PointerType::getUnqual(context);
  llvm::Function* function = llvm::Function::Create(
      llvm::FunctionType::get(llvm::Type::getInt8Ty(context), {pointer, pointer}, false),
      llvm::GlobalValue::ExternalLinkage, name, module);
  function->getArg(0)->setName("wave");
  function->getArg(1)->setName("slot");
  function->setDoesNotThrow();
  function->addFnAttr("prefer-vector-width", "512");
  return function;
}

}  // namespace wavejit::jit::x86
