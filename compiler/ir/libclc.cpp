#include "compiler/ir/libclc.h"

#include "lib/loader/libclc_arguments.h"
#include "lib/loader/toolchain.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/SourceMgr.h"

namespace wavejit::compiler {

void LinkLibclc(llvm::Module& module) {
  const auto is_mangled_import = [](const llvm::Function& function) {
    return function.isDeclaration() && function.getName().starts_with("_Z");
  };
  if (llvm::none_of(module, is_mangled_import)) return;
  const absl::StatusOr<std::string> path = FindLibclc();
  if (!path.ok()) throw Refusal(path.status().message());
  llvm::SMDiagnostic problem;
  auto library = llvm::getLazyIRFileModule(*path, problem, module.getContext());
  if (library == nullptr) throw Refusal(*path, ": ", problem.getMessage().str());
  library->setTargetTriple(module.getTargetTriple());
  // A clash between the two modules' flags would end the process.
  if (llvm::NamedMDNode* flags = module.getModuleFlagsMetadata()) flags->eraseFromParent();
  if (llvm::Linker::linkModules(module, std::move(library), llvm::Linker::LinkOnlyNeeded)) {
    throw Refusal("cannot link with ", *path);
  }
}

void ResolveLibclcArguments(llvm::Function& kernel) {
  // HIP's modules get OpenCL's version from the device libraries, but its kernels lack this.
  if (!kernel.hasMetadata("kernel_arg_type")) return;
  if (kernel.getParent()->getNamedGlobal(kStandardLayoutMark) != nullptr) return;
  // Code for the standard layout takes the workgroup's size from the hidden arguments.
  bool takes_size_from_packet = false;
  bool reads_offsets = false;
  std::vector<std::pair<llvm::LoadInst*, int64_t>> hidden;
  for (Instruction& instruction : llvm::instructions(kernel)) {
    auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    if (load == nullptr) continue;
    int64_t offset = 0;
    const Intrinsic::ID base = IntrinsicOf(llvm::GetPointerBaseWithConstantOffset(
        load->getPointerOperand(), offset, kernel.getDataLayout()));
    if (base == Intrinsic::amdgcn_dispatch_ptr)
      takes_size_from_packet |= offset >= 4 && offset < 10;
    if (base != Intrinsic::amdgcn_implicitarg_ptr) continue;
    if (offset >= 16 || !load->getType()->isIntegerTy(32)) return;
    reads_offsets |= offset != 0;
    hidden.emplace_back(load, offset);
  }
  if (!takes_size_from_packet || !reads_offsets) return;
  for (const auto [load, offset] : hidden) {
    llvm::IRBuilder<> b(load);
    Value* value = b.getInt32(0);
    if (offset == 0) {
      Value* packet = b.CreateIntrinsic(Intrinsic::amdgcn_dispatch_ptr, {});
      value = b.CreateAnd(b.CreateLShr(b.CreateLoad(b.getInt32Ty(), packet), 16), 3);
    }
    load->replaceAllUsesWith(value);
    load->eraseFromParent();
  }
}

}  // namespace wavejit::compiler
