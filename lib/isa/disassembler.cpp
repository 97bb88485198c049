#include "lib/isa/disassembler.h"

#include <algorithm>
#include <array>
#include <mutex>

#include "absl/strings/str_replace.h"
#include "lib/isa/mc_layer.h"
#include "llvm-c/Target.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/Support/Endian.h"

namespace wavejit {
namespace {

std::string FirstName(llvm::StringRef text) {
  llvm::StringRef name = text.split(' ').first;
  for (const char* suffix : {"_dpp", "_sdwa", "_e32", "_e64"}) name.consume_back(suffix);
  return name.str();
}

// MC crashes on a literal that is cut off, and cuts code to the target's longest instruction.
struct RoomForALiteral : llvm::MCAsmInfo {
  RoomForALiteral() { MaxInstLength = kMaxInstructionBytes; }
};

// Words that are no instruction, and on which MC crashes instead of saying so.
bool CrashesMc(const Target& target, uint32_t first, uint32_t second) {
  if (target.features.split_barrier) {
    // A barrier's number cannot be a literal. 0x53 is s_alloc_vgpr.
    const uint32_t opcode = first >> 8 & 0xff;
    return first >> 23 == 0x17d && opcode >= 0x4e && opcode <= 0x57 && opcode != 0x53 &&
           (first & 0xfe) == 0xfe;
  }
  // SDWA has no selector 7.
  if (!target.features.sdwa || (first & 0x800001ff) != 0xf9) return false;
  const bool compares = first >> 25 == 0x3e;
  const auto is_seven = [&](unsigned low) { return (second >> low & 7) == 7; };
  return is_seven(16) || is_seven(24) || (!compares && (is_seven(8) || (second >> 11 & 3) == 3));
}

}  // namespace

void InitializeAmdgpuMc() {
  static std::once_flag once;
  std::call_once(once, [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUDisassembler();
    LLVMInitializeAMDGPUAsmParser();
  });
}

std::string Disassembly::Mnemonic() const { return FirstName(text); }

std::string Disassembly::SecondMnemonic() const {
  return FirstName(llvm::StringRef(text).split(" :: ").second);
}

McLayer::McLayer(const Target& target, unsigned wave_size) {
  InitializeAmdgpuMc();
  std::string error;
  amdgpu = llvm::TargetRegistry::lookupTarget(triple, error);
  registers.reset(amdgpu->createMCRegInfo(triple));
  asm_info.reset(amdgpu->createMCAsmInfo(*registers, triple, llvm::MCTargetOptions()));
  instructions.reset(amdgpu->createMCInstrInfo());
  std::string features = wave_size == 32 ? "+wavefrontsize32" : "+wavefrontsize64";
  // Without this, MC refuses the high halves of registers on some targets that have them.
  if (target.features.true16) features += ",+real-true16";
  subtarget.reset(amdgpu->createMCSubtargetInfo(triple, target.name, features));
  context =
      std::make_unique<llvm::MCContext>(triple, asm_info.get(), registers.get(), subtarget.get());
  static const auto& room = *new RoomForALiteral;
  decoding_context =
      std::make_unique<llvm::MCContext>(triple, &room, registers.get(), subtarget.get());
  disassembler.reset(amdgpu->createMCDisassembler(*subtarget, *decoding_context));
}

struct Disassembler::Mc : McLayer {
  Mc(const Target& target, unsigned wave_size) : McLayer(target, wave_size), target(target) {}

  const Target& target;
  std::unique_ptr<llvm::MCInstPrinter> printer{
      amdgpu->createMCInstPrinter(triple, 0, *asm_info, *instructions, *registers)};
};

Disassembler::Disassembler(const Target& target, unsigned wave_size)
    : mc_(std::make_unique<Mc>(target, wave_size)) {}

Disassembler::~Disassembler() = default;

std::optional<Disassembly> Disassembler::Decode(std::span<const uint8_t> code,
                                                uint64_t address) const {
  std::array<uint8_t, kMaxInstructionBytes> padded = {};
  code = code.first(std::min(code.size() / 4 * 4, padded.size()));
  std::ranges::copy(code, padded.begin());
  const uint32_t second = llvm::support::endian::read32le(&padded[4]);
  if (CrashesMc(mc_->target, llvm::support::endian::read32le(padded.data()), second))
    return std::nullopt;
  // MC takes the 16-bit constant 0xff of v_fmaak_f16 and its like for an operand number, and
  // crashes.
  if (padded[3] < 0x80 && second == 0xff) {
    padded[5] = 0xab;
    std::optional<Disassembly> other = Decode(std::span(padded).first(code.size()), address);
    if (other && absl::StrReplaceAll({{"0xabff", "0xff"}}, &other->text) != 0) return other;
    padded[5] = 0;
  }
  llvm::MCInst instruction;
  uint64_t size = 0;
  if (mc_->disassembler->getInstruction(instruction, size, padded, address, llvm::nulls()) ==
          llvm::MCDisassembler::Fail ||
      size > code.size() || size > mc_->asm_info->getMaxInstLength(mc_->subtarget.get())) {
    return std::nullopt;
  }
  std::string text;
  llvm::raw_string_ostream stream(text);
  mc_->printer->printInst(&instruction, address, "", *mc_->subtarget, stream);
  return Disassembly{static_cast<unsigned>(size), llvm::StringRef(text).trim().str()};
}

}  // namespace wavejit
