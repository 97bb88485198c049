#include "compiler/ir/front_end.h"

#include "absl/strings/str_join.h"
#include "compiler/ir/composites.h"
#include "compiler/ir/libclc.h"
#include "lib/loader/files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"

namespace wavejit::compiler {
namespace {

template <typename T>
T OrRefuse(absl::StatusOr<T> result) {
  if (!result.ok()) throw Refusal(result.status().message());
  return *std::move(result);
}

std::unique_ptr<llvm::Module> Parse(llvm::StringRef bytes, const std::string& path,
                                    llvm::LLVMContext& context) {
  bytes.consume_front("\xef\xbb\xbf");
  const auto buffer = llvm::MemoryBuffer::getMemBufferCopy(bytes, path);
  const llvm::Triple triple("amdgcn-amd-amdhsa");
  const llvm::ParserCallbacks callbacks(
      [&](llvm::StringRef, llvm::StringRef) { return triple.computeDataLayout(); });
  llvm::SMDiagnostic problem;
  std::unique_ptr<llvm::Module> module = llvm::parseIR(*buffer, problem, context, callbacks);
  std::string message;
  llvm::raw_string_ostream stream(message);
  if (module == nullptr) {
    problem.print(nullptr, stream, /*ShowColors=*/false);
    throw Refusal(llvm::StringRef(message).rtrim().str());
  }
  if (!module->getTargetTriple().empty() && !module->getTargetTriple().isAMDGCN()) {
    throw Refusal(path, ": the IR is for ", module->getTargetTriple().str(), ", not ",
                  triple.str());
  }
  module->setTargetTriple(triple);
  if (llvm::verifyModule(*module, &stream)) {
    throw Refusal(path, ": the IR is not valid: ", llvm::StringRef(message).rtrim().str());
  }
  return module;
}

bool IsKernel(const llvm::Function& function) {
  return function.getCallingConv() == llvm::CallingConv::AMDGPU_KERNEL && !function.isDeclaration();
}

}  // namespace

std::unique_ptr<llvm::Module> ReadModule(const std::string& path, const SourceOptions& options,
                                         llvm::LLVMContext& context) {
  const auto file = OrRefuse(ReadFile(path));
  if (llvm::sys::path::extension(path).lower() != ".cl") {
    std::unique_ptr<llvm::Module> module = Parse(file->getBuffer(), path, context);
    LinkLibclc(*module);
    return module;
  }
  SourceOptions to_bitcode = options;
  llvm::append_range(to_bitcode.clang_options,
                     std::array{"-c", "-emit-llvm", "-fno-vectorize", "-fno-slp-vectorize"});
  // Our kernels get no buffer for it, so the prelude must leave it undefined.
  to_bitcode.clang_options.emplace_back("-Dprintf=printf");
  return Parse(llvm::toStringRef(OrRefuse(CompileOpenCl(path, to_bitcode))), path, context);
}

std::vector<llvm::Function*> PrepareKernels(llvm::Module& module, const std::string& name) {
  std::vector<llvm::Function*> kernels;
  std::vector<std::string> names;
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    function.removeFnAttr(llvm::Attribute::OptimizeNone);
    function.removeFnAttr(llvm::Attribute::NoInline);
    for (llvm::User* user : function.users()) {
      if (auto* call = llvm::dyn_cast<llvm::CallBase>(user)) {
        call->removeFnAttr(llvm::Attribute::NoInline);
      }
    }
    if (IsKernel(function)) names.push_back(function.getName().str());
    const bool is_wanted = IsKernel(function) && (name.empty() || function.getName() == name);
    if (is_wanted) kernels.push_back(&function);
    function.addFnAttr(llvm::Attribute::AlwaysInline);
    function.setComdat(nullptr);
    function.setLinkage(is_wanted ? llvm::Function::ExternalLinkage
                                  : llvm::Function::InternalLinkage);
  }
  if (names.empty()) throw Refusal("there is no kernel");
  if (kernels.empty()) {
    throw Refusal("there is no kernel '", name, "'; present: ", absl::StrJoin(names, ", "));
  }
  RunPasses(module,
            "globaldce,always-inline,globaldce,function(sroa,resolve-flat-pointers,sroa,early-cse,"
            "instcombine<no-verify-fixpoint>,simplifycfg,expand-reductions,scalarizer)");
  for (llvm::Function* kernel : kernels) {
    ResolveLibclcArguments(*kernel);
    ExpandComposites(*kernel);
  }
  RunPasses(
      module,
      "function(lower-constant-intrinsics,lower-switch,unreachableblockelim,fix-irreducible)");
  return kernels;
}

}  // namespace wavejit::compiler
