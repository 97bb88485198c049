#include "compiler/compiler.h"

#include "compiler/ir/flatten.h"
#include "compiler/ir/front_end.h"
#include "compiler/machine/assembly.h"
#include "compiler/machine/control_flow.h"
#include "compiler/machine/registers.h"
#include "compiler/machine/waits.h"
#include "lib/support/status_macros.h"

namespace wavejit::compiler {
namespace {

// For each lane, as much as a descriptor can ask for.
constexpr uint64_t kMostScratchBytes = 128 << 10;

CompiledKernel CompileKernel(llvm::Function& source, const Target& target,
                             const PatternSet& patterns, bool uses_scalar_unit) {
  const FlatKernel flat = Flatten(source, uses_scalar_unit);
  if (flat.layout.lds_bytes > target.lds_bytes) {
    throw Refusal("it needs ", flat.layout.lds_bytes, " bytes of LDS, and ", target.name, " has ",
                  target.lds_bytes);
  }
  if (flat.layout.scratch_bytes > kMostScratchBytes) {
    throw Refusal("its private variables take more than ", kMostScratchBytes, " bytes");
  }
  const Cover cover = CoverWithPatterns(*flat.function, patterns.patterns());
  CompiledKernel kernel = {&source, flat.layout};
  Emitter emitter(target, cover, uses_scalar_unit, kernel.code);
  Linearize(*flat.function, emitter, kernel.code);
  RemoveDeadCode(kernel.code);
  try {
    kernel.sgprs = AllocateRegisters(kernel.code, Bank::kScalar);
  } catch (const OutOfRegisters&) {
    if (!uses_scalar_unit) throw;
    return CompileKernel(source, target, patterns, false);
  }
  kernel.vgprs = AllocateRegisters(kernel.code, Bank::kVector);
  InsertWaits(kernel.code, target);
  return kernel;
}

}  // namespace

absl::StatusOr<const Target*> FindCompilerTarget(const std::string& name) {
  WAVEJIT_ASSIGN_OR_RETURN(const Target* target, FindTarget(name));
  if (target->generation.starts_with("rdna")) return target;
  return absl::InvalidArgumentError(
      absl::StrCat("the compiler is for RDNA3 and RDNA4, such as gfx1100 and gfx1201, not ", name));
}

absl::StatusOr<std::string> CompileToAssembly(const std::string& path, const SourceOptions& options,
                                              const PatternSet& patterns) {
  WAVEJIT_ASSIGN_OR_RETURN(const Target* target, FindCompilerTarget(options.target));
  llvm::LLVMContext context;
  std::string place;
  try {
    const std::unique_ptr<llvm::Module> module = ReadModule(path, options, context);
    place = path + ": ";
    std::vector<CompiledKernel> kernels;
    for (llvm::Function* source : PrepareKernels(*module, options.kernel)) {
      place = absl::StrCat(path, ": kernel '", source->getName().str(), "': ");
      kernels.push_back(CompileKernel(*source, *target, patterns, true));
    }
    place = path + ": ";
    return WriteAssembly(kernels, *target);
  } catch (const Refusal& refusal) {
    return absl::InvalidArgumentError(place + refusal.what());
  }
}

}  // namespace wavejit::compiler
