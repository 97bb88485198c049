#include "lib/loader/bundle.h"

#include "lib/loader/code_object.h"
#include "lib/support/status_macros.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/OffloadBundle.h"
#include "llvm/Support/DataExtractor.h"

namespace wavejit {
namespace {

using llvm::object::CompressedOffloadBundle;

constexpr llvm::StringLiteral kMagic = "__CLANG_OFFLOAD_BUNDLE__";
constexpr llvm::StringLiteral kCompressedMagic = "CCOB";
constexpr llvm::StringLiteral kTriple = "-amd-amdhsa-";  // After amdgcn, or amdgpu9.42.
constexpr uint64_t kMaxUnbundledBytes = uint64_t{4} << 30;

absl::Status DamagedBundle(const std::string& cause) {
  return absl::InvalidArgumentError("damaged offload bundle: " + cause);
}

absl::StatusOr<llvm::StringRef> FatBinaryOf(llvm::StringRef file) {
  auto object = llvm::object::ObjectFile::createELFObjectFile({file, ""});
  if (!object) return absl::InvalidArgumentError(llvm::toString(object.takeError()));
  for (const llvm::object::SectionRef& section : (*object)->sections()) {
    if (llvm::expectedToOptional(section.getName()) != ".hip_fatbin") continue;
    llvm::Expected<llvm::StringRef> bytes = section.getContents();
    if (!bytes) return DamagedBundle(llvm::toString(bytes.takeError()));
    return *bytes;
  }
  return absl::InvalidArgumentError("not an AMDGPU code object: it is an ELF file for " +
                                    (*object)->getFileFormatName().str() +
                                    ", with no .hip_fatbin section");
}

// Each Read gives how many bytes its bundle took.
class Reader {
 public:
  absl::Status ReadAll(llvm::StringRef bytes) {
    while (!(bytes = bytes.ltrim('\0')).empty()) {
      WAVEJIT_ASSIGN_OR_RETURN(const uint64_t size, bytes.starts_with(kCompressedMagic)
                                                        ? ReadCompressed(bytes)
                                                        : Read(bytes));
      bytes = bytes.substr(size);
    }
    return absl::OkStatus();
  }

  std::vector<BundledCode> found;

 private:
  absl::Status Spend(uint64_t bytes, uint64_t& spent) {
    if (bytes <= kMaxFileBytes && (spent += bytes) <= kMaxUnbundledBytes) return absl::OkStatus();
    return absl::InvalidArgumentError(
        "the offload bundles unpack to more than the limit of 1 GiB each and 4 GiB in all");
  }

  absl::StatusOr<uint64_t> Read(llvm::StringRef bytes) {
    if (!bytes.starts_with(kMagic)) return DamagedBundle("it has the wrong magic");
    llvm::DataExtractor fields(bytes, /*IsLittleEndian=*/true, 8);
    llvm::DataExtractor::Cursor at(kMagic.size());
    uint64_t end = 0;
    for (uint64_t left = fields.getU64(at); at && left != 0; --left) {
      const uint64_t offset = fields.getU64(at);
      const uint64_t size = fields.getU64(at);
      const uint64_t name_size = fields.getU64(at);
      llvm::StringRef target = fields.getBytes(at, name_size).split(kTriple).second;
      target.consume_front("unknown");
      if (!at) break;
      if (offset > bytes.size() || size > bytes.size() - offset) {
        return DamagedBundle("an entry passes its end");
      }
      end = std::max(end, offset + size);
      if (!target.ltrim('-').starts_with("gfx") || size == 0) continue;
      WAVEJIT_RETURN_IF_ERROR(Spend(size, copied_));
      found.push_back(
          {target.ltrim('-').str(), llvm::arrayRefFromStringRef(bytes.substr(offset, size)).vec()});
    }
    if (llvm::Error error = at.takeError()) return DamagedBundle(llvm::toString(std::move(error)));
    return std::max(end, at.tell());
  }

  absl::StatusOr<uint64_t> ReadCompressed(llvm::StringRef bytes) {
    // LLVM reads the longest header without looking at the size.
    constexpr size_t kLongestHeader = 32;
    if (bytes.size() < kLongestHeader) return DamagedBundle("it is cut short");
    auto header = CompressedOffloadBundle::CompressedBundleHeader::tryParse(bytes);
    if (!header) return DamagedBundle(llvm::toString(header.takeError()));
    const uint64_t size = header->FileSize.value_or(bytes.size());
    if (size < kLongestHeader || size > bytes.size()) return DamagedBundle("it is cut short");
    WAVEJIT_RETURN_IF_ERROR(Spend(header->UncompressedFileSize, inflated_));
    auto plain = CompressedOffloadBundle::decompress(
        *llvm::MemoryBuffer::getMemBuffer(bytes.take_front(size), "", false));
    if (!plain) return DamagedBundle(llvm::toString(plain.takeError()));
    WAVEJIT_RETURN_IF_ERROR(Read((*plain)->getBuffer()).status());
    return size;
  }

  uint64_t copied_ = 0;
  uint64_t inflated_ = 0;
};

bool IsBundle(llvm::StringRef bytes) {
  return bytes.starts_with(kMagic) || bytes.starts_with(kCompressedMagic);
}

}  // namespace

bool MayHoldBundles(std::span<const uint8_t> file) {
  const llvm::StringRef bytes = llvm::toStringRef({file.data(), file.size()});
  if (bytes.size() < sizeof(llvm::ELF::Elf64_Ehdr) || !bytes.starts_with(llvm::ELF::ElfMagic)) {
    return IsBundle(bytes);
  }
  const uint8_t* machine = &file[offsetof(llvm::ELF::Elf64_Ehdr, e_machine)];
  return llvm::support::endian::read16le(machine) != llvm::ELF::EM_AMDGPU;
}

absl::StatusOr<std::vector<BundledCode>> Unbundle(std::span<const uint8_t> file) {
  llvm::StringRef bytes = llvm::toStringRef({file.data(), file.size()});
  if (!IsBundle(bytes)) {
    WAVEJIT_ASSIGN_OR_RETURN(bytes, FatBinaryOf(bytes));
  }
  Reader reader;
  WAVEJIT_RETURN_IF_ERROR(reader.ReadAll(bytes));
  if (reader.found.empty()) return absl::InvalidArgumentError("its bundles hold no AMDGPU code");
  return std::move(reader.found);
}

}  // namespace wavejit
