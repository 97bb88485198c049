#include "lib/loader/code_object.h"

#include <algorithm>
#include <cstring>
#include <map>

#include "absl/strings/str_join.h"
#include "lib/loader/elf_target.h"
#include "lib/loader/libclc_arguments.h"
#include "lib/loader/linker.h"
#include "lib/loader/metadata.h"
#include "lib/loader/parameter_types.h"
#include "lib/loader/source_lines.h"
#include "lib/support/status_macros.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/AMDHSAKernelDescriptor.h"

namespace wavejit {
namespace {

namespace hsa = llvm::amdhsa;

std::string Listing(const std::vector<std::string>& names) {
  return names.empty() ? "none" : absl::StrJoin(names, ", ");
}

std::string SourceNameOf(const std::string& symbol) {
  std::string name;
  llvm::nonMicrosoftDemangle(symbol, name, /*CanHaveLeadingDot=*/false, /*ParseParams=*/false);
  return name;
}

bool IsCode(const CodeObject& code, uint64_t offset) {
  const Section* section = code.FindSection(offset);
  return section != nullptr && section->executable;
}

absl::Status AddKernel(Kernel kernel, const Symbol& symbol, uint32_t lds_bytes, CodeObject& code) {
  const auto bytes = code.Bytes(symbol.offset, sizeof(KernelDescriptor));
  if (bytes.empty()) return Damaged("the descriptor of kernel ", kernel.name, " is cut short");
  KernelDescriptor& descriptor = kernel.descriptor;
  std::memcpy(&descriptor, bytes.data(), bytes.size());
  kernel.descriptor_offset = symbol.offset;
  if (!IsCode(code, kernel.entry_offset()) || kernel.entry_offset() % 4 != 0) {
    return Damaged("the entry of kernel ", kernel.name, " is not an instruction");
  }
  descriptor.group_segment_size = std::max(descriptor.group_segment_size, lds_bytes);
  // A kernel that cannot reach any argument takes none.
  kernel.declares_arguments |= !descriptor.FindUserSgpr(UserSgpr::kKernargPointer) &&
                               !descriptor.FindUserSgpr(UserSgpr::kPreloadedArguments);
  code.kernels.push_back(std::move(kernel));
  return absl::OkStatus();
}

absl::Status AddKernels(const LinkResult& link, CodeObject& code) {
  std::map<std::string_view, const Symbol*> unclaimed;
  for (const Symbol& symbol : code.symbols) unclaimed.emplace(symbol.name, &symbol);
  for (const std::span<const uint8_t> note : link.metadata) {
    WAVEJIT_ASSIGN_OR_RETURN(Metadata metadata, ParseMetadata(note));
    std::ranges::move(metadata.printf_formats, std::back_inserter(code.printf_formats));
    for (KernelMetadata& row : metadata.kernels) {
      const auto symbol = unclaimed.extract(row.descriptor_symbol);
      if (!symbol) {
        return Damaged("kernel ", row.kernel.name, " has no descriptor '", row.descriptor_symbol,
                       "'");
      }
      WAVEJIT_RETURN_IF_ERROR(
          AddKernel(std::move(row.kernel), *symbol.mapped(), link.lds_bytes, code));
    }
  }
  for (const auto& [name, symbol] : unclaimed) {
    if (!name.ends_with(kDescriptorSuffix)) continue;
    Kernel kernel{.name = std::string(name.substr(0, name.size() - kDescriptorSuffix.size()))};
    WAVEJIT_RETURN_IF_ERROR(AddKernel(std::move(kernel), *symbol, link.lds_bytes, code));
  }
  return absl::OkStatus();
}

// What docs/loading.md promises to code with no descriptor.
KernelDescriptor BareDescriptor(const Target& target, bool wave32) {
  KernelDescriptor descriptor;
  descriptor.rsrc1 = hsa::COMPUTE_PGM_RSRC1_GRANULATED_WORKITEM_VGPR_COUNT |
                     hsa::COMPUTE_PGM_RSRC1_FLOAT_DENORM_MODE_32 |
                     hsa::COMPUTE_PGM_RSRC1_FLOAT_DENORM_MODE_16_64 |
                     hsa::COMPUTE_PGM_RSRC1_GFX6_GFX11_ENABLE_DX10_CLAMP |
                     hsa::COMPUTE_PGM_RSRC1_GFX6_GFX11_ENABLE_IEEE_MODE;
  if (target.features.named_barriers)
    descriptor.rsrc3 = 4 << hsa::COMPUTE_PGM_RSRC3_GFX125_NAMED_BAR_CNT_SHIFT;
  descriptor.rsrc2 =
      (2 << hsa::COMPUTE_PGM_RSRC2_GFX6_GFX120_USER_SGPR_COUNT_SHIFT) |
      hsa::COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_X |
      hsa::COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_Y |
      hsa::COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_Z |
      (hsa::SYSTEM_VGPR_WORKITEM_ID_X_Y_Z << hsa::COMPUTE_PGM_RSRC2_ENABLE_VGPR_WORKITEM_ID_SHIFT);
  descriptor.properties = hsa::KERNEL_CODE_PROPERTY_ENABLE_SGPR_KERNARG_SEGMENT_PTR |
                          (wave32 ? hsa::KERNEL_CODE_PROPERTY_ENABLE_WAVEFRONT_SIZE32 : 0);
  return descriptor;
}

// Code with no descriptor starts at its first global symbol, or else at its first byte.
void AddBareKernel(uint32_t lds_bytes, bool wave64, CodeObject& code) {
  const auto text = std::ranges::find_if(code.sections, &Section::executable);
  if (text == code.sections.end()) return;
  auto symbol = std::ranges::find_if(
      code.symbols, [&](const Symbol& s) { return s.global && IsCode(code, s.offset); });
  if (symbol == code.symbols.end()) {
    symbol = std::ranges::find(code.symbols, text->offset, &Symbol::offset);
  }
  const bool named = symbol != code.symbols.end();
  Kernel kernel{
      .name = named ? symbol->name : "kernel",
      .descriptor_offset = named ? symbol->offset : text->offset,
      .descriptor = BareDescriptor(*code.target, !wave64 && code.target->wave_size == 32)};
  kernel.descriptor.group_segment_size = lds_bytes;
  code.kernels.push_back(std::move(kernel));
}

}  // namespace

bool Symbol::IsInternal() const {
  return name.ends_with(kDescriptorSuffix) || name == kStandardLayoutMark;
}

std::string CodeObject::SourceFolderOf(uint64_t offset) const {
  return lines == nullptr ? "" : lines->FolderAt(*this, offset);
}

std::string CodeObject::SourceOf(uint64_t offset) const {
  return lines == nullptr ? "" : lines->At(*this, offset);
}

const Section* CodeObject::FindSection(uint64_t offset) const {
  const auto next = std::ranges::upper_bound(sections, offset, {}, &Section::offset);
  if (next == sections.begin()) return nullptr;
  const Section& section = *std::prev(next);
  return offset - section.offset < section.size ? &section : nullptr;
}

std::span<const uint8_t> CodeObject::Bytes(uint64_t offset, uint64_t size) const {
  const Section* section = FindSection(offset);
  if (section == nullptr || section->bytes.empty()) return {};
  const auto rest = std::span(section->bytes).subspan(offset - section->offset);
  return size <= rest.size() ? rest.first(size) : std::span<const uint8_t>();
}

absl::StatusOr<const Kernel*> CodeObject::FindKernel(std::string_view name) const {
  const auto found = kernel_indices.find(name);
  if (!name.empty() && found != kernel_indices.end()) return &kernels[found->second];
  // A C++ kernel also goes by its name in the source, unless that is overloaded.
  std::vector<const Kernel*> meant;
  std::vector<std::string> names;
  for (const Kernel& kernel : kernels) {
    if (kernel.role != KernelRole::kNormal) continue;
    if (name.empty() || SourceNameOf(kernel.name) == name) meant.push_back(&kernel);
    names.push_back(kernel.name);
  }
  if (meant.size() == 1) return meant[0];
  if (names.empty()) return absl::InvalidArgumentError("the code object has no kernels");
  return absl::InvalidArgumentError(
      name.empty() ? absl::StrCat("there are several kernels, so name one of: ", Listing(names))
                   : absl::StrCat("no kernel is named '", std::string(name),
                                  "'; present: ", Listing(names)));
}

absl::StatusOr<const Symbol*> CodeObject::FindVariable(std::string_view name) const {
  const auto is_variable = [&](const Symbol& s) {
    return !IsCode(*this, s.offset) && !s.IsInternal();
  };
  for (const Symbol& symbol : symbols) {
    if (symbol.name == name && is_variable(symbol)) return &symbol;
  }
  std::vector<std::string> names;
  for (const Symbol& symbol : symbols) {
    if (is_variable(symbol)) names.push_back(symbol.name);
  }
  return absl::InvalidArgumentError(
      absl::StrCat("no variable is named '", std::string(name), "'; present: ", Listing(names)));
}

absl::StatusOr<CodeObject> ParseCodeObject(std::span<const uint8_t> elf,
                                           const ParseOptions& options) {
  if (elf.size() > kMaxFileBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("the code object is above the limit of ", kMaxFileBytes >> 30, " GiB"));
  }
  // LLVM reads ELF tables in place, which needs their alignment.
  if (reinterpret_cast<uintptr_t>(elf.data()) % alignof(uint64_t) != 0) {
    return ParseCodeObject(std::vector<uint8_t>(elf.begin(), elf.end()), options);
  }
  CodeObject code;
  WAVEJIT_RETURN_IF_ERROR(ReadElfHeader(elf, options.target, code));
  WAVEJIT_ASSIGN_OR_RETURN(const LinkResult link, Link(elf, code));
  WAVEJIT_RETURN_IF_ERROR(AddKernels(link, code));
  if (code.kernels.empty() && link.metadata.empty()) {
    AddBareKernel(link.lds_bytes, options.wave64, code);
  }
  if (std::ranges::any_of(code.kernels, [](auto& k) { return k.descriptor.wave_size() == 64; })) {
    WAVEJIT_RETURN_IF_ERROR(code.target->CheckWaveSize(64));
  }
  SettleHiddenArguments(code, options.hidden_layout);
  const absl::Status settings = CheckSettings(code.target_id);
  for (size_t i = 0; i < code.kernels.size(); ++i) {
    Kernel& kernel = code.kernels[i];
    code.kernel_indices.emplace(kernel.name, i);
    if (!settings.ok()) kernel.obstacle = std::string(settings.message());
  }
  code.lines = SourceLines::From(elf);
  FindParameterTypes(code);
  return code;
}

}  // namespace wavejit
