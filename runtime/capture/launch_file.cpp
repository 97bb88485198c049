#include "runtime/capture/launch_file.h"

#include <cstring>

#include "absl/strings/str_cat.h"
#include "lib/loader/files.h"
#include "lib/support/status_macros.h"
#include "lib/support/whole_file.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"

namespace wavejit::capture {
namespace {

namespace zstd = llvm::compression::zstd;

constexpr llvm::StringLiteral kMagic = "WJLAUNCH";
constexpr uint64_t kBlockBytes = 1 << 20;
constexpr uint64_t kMaxDescriptionBytes = 256 << 20;

struct BlockHeader {
  uint32_t plain_bytes;
  uint32_t packed_bytes;
  uint64_t digest;  // Of the packed bytes.
};

template <typename T>
std::string_view BytesOf(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <typename T>
bool Take(llvm::StringRef& rest, T& value) {
  if (rest.size() < sizeof value) return false;
  std::memcpy(&value, rest.bytes_begin(), sizeof value);
  rest = rest.drop_front(sizeof value);
  return true;
}

absl::Status WriteBlock(WholeFile& file, llvm::ArrayRef<uint8_t> plain) {
  llvm::SmallVector<uint8_t> packed;
  zstd::compress(plain, packed, zstd::BestSpeedCompression);
  const BlockHeader header = {static_cast<uint32_t>(plain.size()),
                              static_cast<uint32_t>(packed.size()), DigestOf(packed)};
  WAVEJIT_RETURN_IF_ERROR(file.Append(BytesOf(header)));
  return file.Append(llvm::toStringRef(packed));
}

absl::Status ForEachBlock(const Description& launch,
                          llvm::function_ref<absl::Status(Range)> visit) {
  for (const Range& range : launch.saved) {
    for (uint64_t done = 0; done < range.size; done += kBlockBytes) {
      WAVEJIT_RETURN_IF_ERROR(
          visit({range.address + done, std::min(kBlockBytes, range.size - done)}));
    }
  }
  return absl::OkStatus();
}

absl::Status CheckZstd() {
  return zstd::isAvailable() ? absl::OkStatus()
                             : absl::FailedPreconditionError("this LLVM was built without zstd");
}

}  // namespace

absl::Status WriteLaunchFile(const std::string& path, const Description& launch,
                             const std::function<std::span<const uint8_t>(uint64_t)>& page_at) {
  WAVEJIT_RETURN_IF_ERROR(CheckZstd());
  const std::string json = launch.ToJson();
  if (json.size() > kMaxDescriptionBytes) {
    return absl::InvalidArgumentError("its description passes the limit of 256 MiB");
  }
  WholeFile file(path);
  WAVEJIT_RETURN_IF_ERROR(file.Append(kMagic));
  WAVEJIT_RETURN_IF_ERROR(file.Append(BytesOf(kFormatVersion)));
  WAVEJIT_RETURN_IF_ERROR(WriteBlock(file, llvm::arrayRefFromStringRef(json)));
  std::vector<uint8_t> plain;
  WAVEJIT_RETURN_IF_ERROR(ForEachBlock(launch, [&](Range block) {
    plain.clear();
    for (uint64_t page = block.address; page < block.end(); page += kPageBytes) {
      llvm::append_range(plain, page_at(page));
    }
    return WriteBlock(file, plain);
  }));
  return file.Commit();
}

absl::Status LaunchFile::Damaged(const std::string& cause) const {
  return About(path_, "damaged launch file: " + cause);
}

absl::Status LaunchFile::ReadBlock(llvm::StringRef& rest, uint64_t max_bytes,
                                   std::vector<uint8_t>& plain) const {
  const std::string block =
      absl::StrCat("the block at byte ", file_->getBufferSize() - rest.size());
  BlockHeader header = {};
  if (!Take(rest, header) || header.packed_bytes > rest.size()) {
    return Damaged("it is cut short, in " + block);
  }
  const auto packed = llvm::arrayRefFromStringRef(rest.take_front(header.packed_bytes));
  rest = rest.drop_front(packed.size());
  if (DigestOf(packed) != header.digest) return Damaged(block + " fails its checksum");
  if (header.plain_bytes > max_bytes) return Damaged(block + " has the wrong size");
  plain.resize(header.plain_bytes);
  size_t size = plain.size();
  if (llvm::Error error = zstd::decompress(packed, plain.data(), size)) {
    return Damaged(block + " does not unpack: " + llvm::toString(std::move(error)));
  }
  return size == plain.size() ? absl::OkStatus() : Damaged(block + " has the wrong size");
}

absl::StatusOr<LaunchFile> LaunchFile::Open(const std::string& path) {
  WAVEJIT_RETURN_IF_ERROR(CheckZstd());
  LaunchFile file;
  file.path_ = path;
  WAVEJIT_ASSIGN_OR_RETURN(file.file_, ReadFile(path, 2 * kMaxSavedBytes));
  llvm::StringRef rest = file.file_->getBuffer();
  if (rest.empty()) return file.Damaged("it is empty");
  if (!kMagic.starts_with(rest.take_front(kMagic.size()))) {
    return About(path,
                 "not a launch file, or a damaged one: it does not start with " + kMagic.str());
  }
  uint32_t version = 0;
  if (!rest.consume_front(kMagic) || !Take(rest, version)) return file.Damaged("it is cut short");
  if (version == 0) return file.Damaged("its format version is 0");
  if (version > kFormatVersion) {
    return About(path,
                 absl::StrCat("its format version is ", version,
                              ", from a later wavejit; this one reads version ", kFormatVersion));
  }
  std::vector<uint8_t> json;
  WAVEJIT_RETURN_IF_ERROR(file.ReadBlock(rest, kMaxDescriptionBytes, json));
  absl::StatusOr<Description> description = Description::FromJson(llvm::toStringRef(json));
  if (!description.ok()) return file.Damaged(std::string(description.status().message()));
  file.description_ = *std::move(description);
  file.memory_blocks_ = rest;
  return file;
}

absl::Status LaunchFile::ReadMemory(
    const std::function<void(uint64_t address, std::span<const uint8_t>)>& take) const {
  llvm::StringRef rest = memory_blocks_;
  std::vector<uint8_t> plain;
  WAVEJIT_RETURN_IF_ERROR(ForEachBlock(description_, [&](Range block) {
    WAVEJIT_RETURN_IF_ERROR(ReadBlock(rest, block.size, plain));
    if (plain.size() != block.size) return Damaged("a block of memory has the wrong size");
    take(block.address, plain);
    return absl::OkStatus();
  }));
  return rest.empty() ? absl::OkStatus() : Damaged("it has bytes after its last block");
}

}  // namespace wavejit::capture
