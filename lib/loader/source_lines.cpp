#include "lib/loader/source_lines.h"

#include <mutex>
#include <vector>

#include "absl/strings/str_cat.h"
#include "lib/loader/dwarf.h"
#include "llvm/DebugInfo/DWARF/DWARFCompileUnit.h"
#include "llvm/DebugInfo/DWARF/DWARFFormValue.h"

namespace wavejit {
namespace {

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
  explicit DwarfLines(std::unique_ptr<Dwarf> dwarf) : dwarf_(std::move(dwarf)) {}

  std::string At(const CodeObject& code, uint64_t offset) override {
    const std::scoped_lock lock(mutex_);
    if (code.FindSection(offset) == nullptr || dwarf_->context() == nullptr) return "";
    const llvm::DIInliningInfo frames = dwarf_->context()->getInliningInfoForAddress(
        dwarf_->AddressOf(code, offset),
        {llvm::DILineInfoSpecifier::FileLineInfoKind::RelativeFilePath,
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

  std::string FolderAt(const CodeObject& code, uint64_t offset) override {
    const std::scoped_lock lock(mutex_);
    if (dwarf_->context() == nullptr) return "";
    llvm::DWARFCompileUnit* unit =
        dwarf_->context()->getCompileUnitForCodeAddress(dwarf_->AddressOf(code, offset).Address);
    return unit == nullptr ? "" : llvm::StringRef(unit->getCompilationDir()).str();
  }

  std::span<const uint8_t> elf() const override { return dwarf_->elf(); }

  Signatures FindSignatures() override {
    const std::scoped_lock lock(mutex_);
    Signatures signatures;
    if (dwarf_->context() == nullptr) return signatures;
    for (const auto& unit : dwarf_->context()->normal_units()) {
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
  const std::unique_ptr<Dwarf> dwarf_;
  std::mutex mutex_;
};

}  // namespace

std::shared_ptr<SourceLines> SourceLines::From(std::span<const uint8_t> elf) {
  std::unique_ptr<Dwarf> dwarf = Dwarf::Open(elf);
  return dwarf == nullptr ? nullptr : std::make_shared<DwarfLines>(std::move(dwarf));
}

}  // namespace wavejit
