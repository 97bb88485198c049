#include "lib/loader/source_lines.h"

#include <array>
#include <mutex>
#include <vector>

#include "absl/strings/str_cat.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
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

std::unique_ptr<ObjectFile> Open(std::span<const uint8_t> elf) {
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

// Without typedefs and qualifiers, as in "float4*". An enum is its integer.
std::string SpellTypeOf(llvm::DWARFDie die) {
  namespace dwarf = llvm::dwarf;
  constexpr unsigned kMaxSteps = 64;  // Damaged DWARF may have a loop.
  std::string suffix;
  for (unsigned step = 0; step < kMaxSteps; ++step) {
    const std::optional<llvm::DWARFFormValue> link = die.findRecursively(dwarf::DW_AT_type);
    if (!link || !(die = die.getAttributeValueAsReferencedDie(*link))) return "void" + suffix;
    if (die.getTag() == dwarf::DW_TAG_pointer_type) {
      suffix.insert(0, "*");
    } else if (die.getTag() == dwarf::DW_TAG_array_type && die.find(dwarf::DW_AT_GNU_vector)) {
      suffix.insert(
          0, std::to_string(dwarf::toUnsigned(die.getFirstChild().find(dwarf::DW_AT_count), 0)));
    } else if (!llvm::is_contained(
                   {dwarf::DW_TAG_typedef, dwarf::DW_TAG_const_type, dwarf::DW_TAG_volatile_type,
                    dwarf::DW_TAG_restrict_type, dwarf::DW_TAG_enumeration_type},
                   die.getTag())) {
      break;
    }
  }
  const char* name = die.getShortName();
  return name == nullptr ? "" : name + suffix;
}

class DwarfLines : public SourceLines {
 public:
  explicit DwarfLines(std::span<const uint8_t> elf) : elf_(elf.begin(), elf.end()) {}

  std::string At(const CodeObject& code, uint64_t offset) override {
    const Section* section = code.FindSection(offset);
    if (section == nullptr) return "";
    const std::scoped_lock lock(mutex_);
    if (!Read()) return "";
    SectionedAddress address = {offset};
    if (code.relocatable) {
      address = {offset - section->offset, IndexOf(*object_, section->name).value_or(0)};
    }
    const llvm::DIInliningInfo frames = dwarf_->getInliningInfoForAddress(
        address, {llvm::DILineInfoSpecifier::FileLineInfoKind::RelativeFilePath,
                  llvm::DILineInfoSpecifier::FunctionNameKind::ShortName});
    std::vector<std::string> lines;
    const uint32_t count = frames.getNumberOfFrames();
    for (uint32_t i = 0; i < count; ++i) {
      const llvm::DILineInfo& frame = frames.getFrame(i);
      if (frame.Line != 0) lines.push_back(absl::StrCat(frame.FileName, ":", frame.Line));
      // clang inlines an OpenCL kernel's body into a stub of the same name.
      if (i + 2 == count && frame.FunctionName == frames.getFrame(i + 1).FunctionName) break;
    }
    if (lines.size() <= 1) return lines.empty() ? "" : lines.front();
    return lines.front() + ", inlined at " + lines.back();
  }

  Signatures FindSignatures() override {
    const std::scoped_lock lock(mutex_);
    Signatures signatures;
    if (!Read()) return signatures;
    for (const auto& unit : dwarf_->normal_units()) {
      for (const llvm::DWARFDebugInfoEntry& entry : unit->dies()) {
        const llvm::DWARFDie function(unit.get(), &entry);
        if (!function.isSubprogramDIE()) continue;
        const char* name = function.getName(llvm::DINameKind::LinkageName);
        if (name == nullptr) continue;
        std::vector<std::string> types;
        for (const llvm::DWARFDie child : function.children()) {
          if (child.getTag() == llvm::dwarf::DW_TAG_formal_parameter)
            types.push_back(SpellTypeOf(child));
        }
        if (types.size() > signatures[name].size()) signatures[name] = std::move(types);
      }
    }
    return signatures;
  }

 private:
  // Gives whether it is sound.
  bool Read() {
    if (dwarf_ == nullptr) {
      dwarf_ =
          llvm::DWARFContext::create(*object_, llvm::DWARFContext::ProcessDebugRelocations::Process,
                                     nullptr, "", llvm::consumeError, llvm::consumeError);
      is_sound_ = HasSoundLineTables(*dwarf_);
    }
    return is_sound_;
  }

  const std::vector<uint8_t> elf_;
  const std::unique_ptr<ObjectFile> object_ = Open(elf_);
  std::mutex mutex_;
  std::unique_ptr<llvm::DWARFContext> dwarf_;
  bool is_sound_ = false;
};

}  // namespace

std::shared_ptr<SourceLines> SourceLines::From(std::span<const uint8_t> elf) {
  const std::unique_ptr<ObjectFile> object = Open(elf);
  if (object == nullptr || !IndexOf(*object, ".debug_line")) return nullptr;
  if (!UnpacksWithinLimit(*object) || !HasSoundRelocations(*object)) return nullptr;
  return std::make_shared<DwarfLines>(elf);
}

}  // namespace wavejit
