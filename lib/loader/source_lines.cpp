#include "lib/loader/source_lines.h"

#include <mutex>
#include <vector>

#include "absl/strings/str_cat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/Decompressor.h"

namespace wavejit {
namespace {

using llvm::object::ObjectFile;
using llvm::object::SectionedAddress;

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

class DwarfLines : public SourceLines {
 public:
  explicit DwarfLines(std::span<const uint8_t> elf) : elf_(elf.begin(), elf.end()) {}

  std::string At(const CodeObject& code, uint64_t offset) override {
    const Section* section = code.FindSection(offset);
    if (section == nullptr) return "";
    const std::scoped_lock lock(mutex_);
    if (dwarf_ == nullptr) {
      dwarf_ =
          llvm::DWARFContext::create(*object_, llvm::DWARFContext::ProcessDebugRelocations::Process,
                                     nullptr, "", llvm::consumeError, llvm::consumeError);
    }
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

 private:
  const std::vector<uint8_t> elf_;
  const std::unique_ptr<ObjectFile> object_ = Open(elf_);
  std::mutex mutex_;
  std::unique_ptr<llvm::DWARFContext> dwarf_;
};

}  // namespace

std::shared_ptr<SourceLines> SourceLines::From(std::span<const uint8_t> elf) {
  const std::unique_ptr<ObjectFile> object = Open(elf);
  if (object == nullptr || !IndexOf(*object, ".debug_line")) return nullptr;
  if (!UnpacksWithinLimit(*object)) return nullptr;
  return std::make_shared<DwarfLines>(elf);
}

}  // namespace wavejit
