#include "lib/loader/elf_target.h"

#include <algorithm>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "lib/support/status_macros.h"
#include "llvm/BinaryFormat/ELF.h"

namespace wavejit {
namespace {

namespace elf = llvm::ELF;

std::string MachineName(unsigned machine) {
  struct Row {
    unsigned machine;
    const char* name;
  };
  static constexpr Row kRows[] = {
#include "machine_names.inc"
  };
  for (const Row& row : kRows) {
    if (row.machine == machine) return row.name;
  }
  return absl::StrCat("machine 0x", absl::Hex(machine));
}

std::string Settings(uint32_t flags) {
  std::string settings;
  const uint32_t ecc = flags & elf::EF_AMDGPU_FEATURE_SRAMECC_V4;
  if (ecc == elf::EF_AMDGPU_FEATURE_SRAMECC_ON_V4) settings += ":sramecc+";
  if (ecc == elf::EF_AMDGPU_FEATURE_SRAMECC_OFF_V4) settings += ":sramecc-";
  const uint32_t xnack = flags & elf::EF_AMDGPU_FEATURE_XNACK_V4;
  if (xnack == elf::EF_AMDGPU_FEATURE_XNACK_ON_V4) settings += ":xnack+";
  if (xnack == elf::EF_AMDGPU_FEATURE_XNACK_OFF_V4) settings += ":xnack-";
  return settings;
}

absl::Status ChooseTarget(const std::string& name, const Target* wanted, CodeObject& code) {
  const absl::StatusOr<const Target*> own = FindTarget(name);
  if (wanted != nullptr && !(own.ok() && Runs(*wanted, **own))) {
    return WrongTarget(name, wanted->name);
  }
  if (!own.ok()) return own.status();
  code.target = wanted != nullptr ? wanted : *own;
  return absl::OkStatus();
}

}  // namespace

bool Runs(const Target& device, const Target& code) {
  // As LLVM's AMDGPUUsage lists them. gfx1250 is not among those of gfx12-generic.
  static constexpr std::pair<std::string_view, std::string_view> kGenerations[] = {
      {"gfx11-generic", "rdna3"},
      {"gfx11-generic", "rdna35"},
      {"gfx12-generic", "rdna4"},
      {"gfx9-4-generic", "cdna3"},
      {"gfx9-4-generic", "cdna4"}};
  return &device == &code || std::ranges::any_of(kGenerations, [&](const auto& row) {
    return row.first == code.name && row.second == device.generation;
  });
}

absl::Status CheckSettings(const std::string& target_id) {
  if (!absl::StrContains(target_id, ":sramecc-")) return absl::OkStatus();
  return absl::InvalidArgumentError(
      target_id +
      " needs SRAM ECC off, but wavejit's GPUs have it on, so a 16-bit load clears the other half "
      "of its register; build for sramecc+, or with no such setting");
}

absl::StatusOr<const Target*> FindTargetToRun(const std::string& target_id) {
  WAVEJIT_RETURN_IF_ERROR(CheckSettings(target_id));
  return FindTarget(target_id);
}

absl::Status WrongTarget(const std::string& name, const std::string& wanted) {
  return absl::InvalidArgumentError(absl::StrCat(
      "the code is for ", name, ", not for ", wanted, "; supported: ",
      absl::StrJoin(AllTargets(), ", ",
                    [](std::string* out, const Target& target) { *out += target.name; })));
}

absl::Status ReadElfHeader(std::span<const uint8_t> elf, const Target* wanted, CodeObject& code) {
  const auto refuse = [](const auto&... parts) {
    return absl::InvalidArgumentError(absl::StrCat(parts...));
  };
  elf::Elf64_Ehdr header{};
  if (elf.empty()) return refuse("not a code object: it is empty");
  std::memcpy(&header, elf.data(), std::min(elf.size(), sizeof(header)));
  if (!header.checkMagic()) return refuse("not a code object: it is not an ELF file");
  if (elf.size() < sizeof(header)) return refuse("damaged code object: its header is cut short");
  if (header.e_machine != elf::EM_AMDGPU || header.getFileClass() != elf::ELFCLASS64 ||
      header.getDataEncoding() != elf::ELFDATA2LSB) {
    return refuse("not an AMDGPU code object: it is an ELF file for ",
                  elf::convertEMachineToArchName(header.e_machine).str());
  }
  if (header.e_ident[elf::EI_OSABI] != elf::ELFOSABI_AMDGPU_HSA) {
    return refuse("the code object is not for amdgcn-amd-amdhsa: its OS ABI is ",
                  unsigned{header.e_ident[elf::EI_OSABI]});
  }
  code.version = header.e_ident[elf::EI_ABIVERSION] - elf::ELFABIVERSION_AMDGPU_HSA_V2 + 2;
  if (code.version < 4 || code.version > 6) {
    return refuse("code object version ", code.version, " is not supported; 4, 5 and 6 are");
  }
  if (header.e_type != elf::ET_REL && header.e_type != elf::ET_DYN) {
    return refuse("the code object is neither shared nor relocatable: its type is ", header.e_type);
  }
  code.relocatable = header.e_type == elf::ET_REL;
  const std::string name = MachineName(header.e_flags & elf::EF_AMDGPU_MACH);
  code.target_id = name + Settings(header.e_flags);
  return ChooseTarget(name, wanted, code);
}

}  // namespace wavejit
