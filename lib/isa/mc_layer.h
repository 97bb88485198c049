#pragma once

#include <memory>

#include "lib/isa/target.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"

namespace wavejit {

// LLVM's tables for one target and wave size.
struct McLayer {
  McLayer(const Target& target, unsigned wave_size);

  llvm::Triple triple{"amdgcn-amd-amdhsa"};
  const llvm::Target* amdgpu;
  std::unique_ptr<llvm::MCRegisterInfo> registers;
  std::unique_ptr<llvm::MCAsmInfo> asm_info;
  std::unique_ptr<llvm::MCInstrInfo> instructions;
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget;
  std::unique_ptr<llvm::MCContext> context;
  std::unique_ptr<llvm::MCContext> decoding_context;
  std::unique_ptr<llvm::MCDisassembler> disassembler;
};

}  // namespace wavejit
