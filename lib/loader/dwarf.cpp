#include "lib/loader/dwarf.h"

#include <array>

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/DWARF/DWARFFormValue.h"
#include "llvm/Object/Decompressor.h"
#include "llvm/Object/ELFObjectFile.h"

namespace wavejit {
namespace {

using llvm::object::ObjectFile;
using llvm::object::SectionedAddress;

constexpr std::array kHeaderForms = {
    llvm::dwarf::DW_FORM_string, llvm::dwarf::DW_FORM_line_strp, llvm::dwarf::DW_FORM_strp,
    llvm::dwarf::DW_FORM_udata,  llvm::dwarf::DW_FORM_data1,     llvm::dwarf::DW_FORM_data2,
    llvm::dwarf::DW_FORM_data4,  llvm::dwarf::DW_FORM_data8,     llvm::dwarf::DW_FORM_data16};

std::unique_ptr<ObjectFile> OpenObject(std::span<const uint8_t> elf) {
  const llvm::MemoryBufferRef bytes(llvm::toStringRef({elf.data(), elf.size()}), "");
  return llvm::expectedToOptional(ObjectFile::createELFObjectFile(bytes)).value_or(nullptr);
}

std::optional<uint64_t> IndexOf(const ObjectFile& object, llvm::StringRef name) {
  for (const llvm::object::SectionRef& section : object.sections()) {
    if (llvm::expectedToOptional(section.getName()) == name) return section.getIndex();
  }
  return std::nullopt;
}

// LLVM allocates whatever size a compressed section claims.
bool UnpacksWithinLimit(const ObjectFile& object) {
  uint64_t room = kMaxFileBytes;
  for (const llvm::object::SectionRef& section : object.sections()) {
    if (!section.isCompressed()) continue;
    const llvm::StringRef bytes = llvm::expectedToOptional(section.getContents()).value_or("");
    auto packed = llvm::expectedToOptional(
        llvm::object::Decompressor::create("", bytes, /*IsLE=*/true, /*Is64Bit=*/true));
    if (!packed || packed->getDecompressedSize() > room) return false;
    room -= packed->getDecompressedSize();
  }
  return true;
}

// LLVM aborts on relocations that it cannot read, or whose section links to none.
bool HasSoundRelocations(const ObjectFile& object) {
  const auto* elf = llvm::dyn_cast<llvm::object::ELF64LEObjectFile>(&object);
  if (elf == nullptr) return false;
  const auto& file = elf->getELFFile();
  const auto sections = llvm::expectedToOptional(file.sections());
  return sections && llvm::all_of(*sections, [&](const auto& each) {
           if (each.sh_type == llvm::ELF::SHT_REL) return false;  // AMDGPU has only the other kind.
           return each.sh_type != llvm::ELF::SHT_RELA ||
                  (each.sh_link < sections->size() && llvm::expectedToOptional(file.relas(each)));
         });
}

// LLVM assumes that it knows each form in a line table's header (DWARF 5, section 6.2.4).
bool HasKnownForms(const llvm::DWARFDataExtractor& data, uint64_t start) {
  llvm::DataExtractor::Cursor at(start);
  const llvm::scope_exit forget([&] { llvm::consumeError(at.takeError()); });
  const llvm::dwarf::DwarfFormat format = data.getInitialLength(at).second;
  const uint16_t version = data.getU16(at);
  if (version < 5) return true;
  const llvm::dwarf::FormParams sizes = {version, data.getU8(at), format};
  data.skip(at, 1 + sizes.getDwarfOffsetByteSize() + 5);
  data.skip(at, std::max<uint8_t>(data.getU8(at), 1) - 1);
  for (int table = 0; table < 2; ++table) {  // Of folders, then of files.
    std::vector<uint64_t> forms(data.getU8(at));
    for (uint64_t& form : forms) {
      data.getULEB128(at);
      form = data.getULEB128(at);
    }
    const uint64_t entries = data.getULEB128(at);
    const auto is_known = [](uint64_t form) { return llvm::is_contained(kHeaderForms, form); };
    if (!at || entries > data.size() || !llvm::all_of(forms, is_known)) return false;
    uint64_t offset = at.tell();
    for (uint64_t i = 0; i < entries * forms.size() && offset < data.size(); ++i) {
      const auto form = static_cast<llvm::dwarf::Form>(forms[i % forms.size()]);
      if (!llvm::DWARFFormValue::skipValue(form, data, &offset, sizes)) return false;
    }
    at.seek(offset);
  }
  return true;
}

bool HasSoundLineTables(llvm::DWARFContext& dwarf) {
  const llvm::DWARFObject& object = dwarf.getDWARFObj();
  const llvm::DWARFDataExtractor data(object, object.getLineSection(), /*IsLittleEndian=*/true, 8);
  return llvm::all_of(dwarf.normal_units(), [&](const std::unique_ptr<llvm::DWARFUnit>& unit) {
    const llvm::DWARFDie root = unit->getUnitDIE();
    // A split unit would have LLVM open the file that it names.
    if (root.find({llvm::dwarf::DW_AT_dwo_name, llvm::dwarf::DW_AT_GNU_dwo_name})) return false;
    const auto start = llvm::dwarf::toSectionOffset(root.find(llvm::dwarf::DW_AT_stmt_list));
    return !start || HasKnownForms(data, *start);
  });
}

}  // namespace

std::unique_ptr<Dwarf> Dwarf::Open(std::span<const uint8_t> elf) {
  const std::unique_ptr<ObjectFile> object = OpenObject(elf);
  if (object == nullptr || !IndexOf(*object, ".debug_line")) return nullptr;
  if (!UnpacksWithinLimit(*object) || !HasSoundRelocations(*object)) return nullptr;
  return std::make_unique<Dwarf>(elf);
}

Dwarf::Dwarf(std::span<const uint8_t> elf)
    : elf_(elf.begin(), elf.end()), object_(OpenObject(elf_)) {}

llvm::DWARFContext* Dwarf::context() {
  if (context_ == nullptr) {
    context_ =
        llvm::DWARFContext::create(*object_, llvm::DWARFContext::ProcessDebugRelocations::Process,
                                   nullptr, "", llvm::consumeError, llvm::consumeError);
    is_sound_ = HasSoundLineTables(*context_);
  }
  return is_sound_ ? context_.get() : nullptr;
}

SectionedAddress Dwarf::AddressOf(const CodeObject& code, uint64_t offset) const {
  const Section* section = code.FindSection(offset);
  if (!code.relocatable || section == nullptr) return {offset};
  return {offset - section->offset, IndexOf(*object_, section->name).value_or(0)};
}

uint64_t Dwarf::OffsetOf(const CodeObject& code, SectionedAddress address) const {
  if (!code.relocatable) return address.Address;
  const auto section = std::ranges::find_if(code.sections, [&](const Section& each) {
    return IndexOf(*object_, each.name) == address.SectionIndex;
  });
  return address.Address + (section == code.sections.end() ? code.image_size : section->offset);
}

}  // namespace wavejit
