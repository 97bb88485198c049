#include "lib/isa/catalog.h"

#include "lib/isa/disassembler.h"
#include "lib/isa/mc_layer.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCFixup.h"
#include "llvm/MC/MCInst.h"

namespace wavejit {
namespace {

// The first VGPRs of each register class, or else its first register.
std::vector<llvm::MCRegister> PlainRegisters(const llvm::MCRegisterInfo& registers) {
  std::vector<llvm::MCRegister> plain;
  for (const llvm::MCRegisterClass& members : registers.regclasses()) {
    const auto* found = llvm::find_if(members, [&](llvm::MCPhysReg member) {
      return llvm::StringRef(registers.getName(member)).starts_with("VGPR");
    });
    if (found == members.end()) found = members.begin();
    plain.emplace_back(found == members.end() ? 0 : *found);
  }
  return plain;
}

}  // namespace

// LLVM keeps the opcodes of all its GPUs in one table, and does not export which GPU has which. So
// each is encoded, and those that the target's disassembler gives back are the target's.
std::vector<std::vector<uint8_t>> EncodeEveryOpcode(const Target& target, unsigned wave_size) {
  const McLayer mc(target, wave_size);
  const std::unique_ptr<llvm::MCCodeEmitter> emitter(
      mc.amdgpu->createMCCodeEmitter(*mc.instructions, *mc.context));
  const std::vector<llvm::MCRegister> plain = PlainRegisters(*mc.registers);
  const unsigned mode = mc.subtarget->getHwMode(llvm::MCSubtargetInfo::HwMode_RegInfo);
  std::vector<std::vector<uint8_t>> instances;
  for (unsigned opcode = 0; opcode < mc.instructions->getNumOpcodes(); ++opcode) {
    const llvm::MCInstrDesc& description = mc.instructions->get(opcode);
    if (description.isPseudo() || description.getSize() == 0) continue;
    llvm::MCInst instruction;
    instruction.setOpcode(opcode);
    for (const llvm::MCOperandInfo& operand : description.operands()) {
      const int register_class = mc.instructions->getOpRegClassID(operand, mode);
      instruction.addOperand(register_class < 0
                                 ? llvm::MCOperand::createImm(0)
                                 : llvm::MCOperand::createReg(plain[register_class]));
    }
    llvm::SmallVector<char, kMaxInstructionBytes> encoded;
    llvm::SmallVector<llvm::MCFixup> fixups;
    emitter->encodeInstruction(instruction, encoded, fixups, *mc.subtarget);

    std::vector<uint8_t> code(encoded.begin(), encoded.end());
    code.resize(kMaxInstructionBytes);
    llvm::MCInst decoded;
    uint64_t size = 0;
    if (mc.disassembler->getInstruction(decoded, size, code, 0, llvm::nulls()) !=
            llvm::MCDisassembler::Fail &&
        decoded.getOpcode() == opcode) {
      code.resize(size);
      instances.push_back(std::move(code));
    }
  }
  return instances;
}

}  // namespace wavejit
