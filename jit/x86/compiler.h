#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "jit/x86/host.h"
#include "llvm/IR/Module.h"

namespace llvm {

class TargetMachine;
}  // namespace llvm

namespace wavejit::jit::x86 {

// Turns IR into x86-64 code. Not thread-safe.
class Compiler {
 public:
  explicit Compiler(const Host& host);
  ~Compiler();

  std::unique_ptr<llvm::Module> NewModule(llvm::LLVMContext& context) const;

  void Optimize(llvm::Module& module);
  // Verifies and optimises the module, and gives its object file.
  absl::StatusOr<std::string> Compile(llvm::Module& module);
  std::string EmitAssembly(llvm::Module& module);

 private:
  struct Emitter;

  std::unique_ptr<llvm::TargetMachine> machine_;
  std::unique_ptr<Emitter> objects_;
  bool halves_vectors_;
};

// A mistake in lowering becomes an error, not wrong code.
absl::Status Verify(const llvm::Module& module);

// Declares a function that can stand in a slot.
llvm::Function* NewSlotFunction(llvm::Module& module, const std::string& name);

}  // namespace wavejit::jit::x86
