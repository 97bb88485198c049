#include "jit/code_cache.h"

#include <link.h>
#include <sys/resource.h>
#include <xxhash.h>

#include <atomic>
#include <cstdlib>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "jit/host.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

namespace wavejit::jit {
namespace {

namespace fs = llvm::sys::fs;

constexpr std::string_view kPrefix = "llvmcache-";  // What llvm::pruneCache looks for.
constexpr uint64_t kDefaultLimitMib = 512;

std::string Digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return absl::StrFormat("%016x%016x", hash.high64, hash.low64);
}

std::string Setting(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  return value == nullptr ? "" : value;
}

// The notes of the binary that holds this code. The build has the linker put its hash there.
std::string BuildNotes() {
  std::string notes;
  dl_iterate_phdr(
      [](dl_phdr_info* info, size_t, void* out) {
        const llvm::ArrayRef segments(info->dlpi_phdr, info->dlpi_phnum);
        const uintptr_t here = reinterpret_cast<uintptr_t>(&BuildNotes) - info->dlpi_addr;
        if (llvm::none_of(segments, [&](const auto& segment) {
              return here - segment.p_vaddr < segment.p_memsz;
            })) {
          return 0;
        }
        for (const auto& segment : segments) {
          if (segment.p_type != PT_NOTE) continue;
          // NOLINTNEXTLINE(performance-no-int-to-ptr)
          const auto* start = reinterpret_cast<const char*>(info->dlpi_addr + segment.p_vaddr);
          static_cast<std::string*>(out)->append(start, segment.p_memsz);
        }
        return 1;
      },
      &notes);
  return notes;
}

std::string Folder() {
  llvm::SmallString<128> folder(Setting("WAVEJIT_CACHE_DIR"));
  if (folder.empty() && llvm::sys::path::cache_directory(folder))
    llvm::sys::path::append(folder, "wavejit");
  return folder.str().str();
}

uint64_t LimitBytes() {
  uint32_t mib = 0;
  return (absl::SimpleAtoi(Setting("WAVEJIT_CACHE_MIB"), &mib) ? mib : kDefaultLimitMib) << 20;
}

std::string PathOf(const std::string& folder, const std::string& key) {
  return folder + "/" + std::string(kPrefix) + key;
}

// Listing the folder is slow, so it is done about once for each sixteenth of the limit written,
// by chance, which needs no count shared between processes.
void PruneSometimes(const std::string& folder, const std::string& key, uint64_t written) {
  constexpr uint64_t kBlockBytes = 4096;
  const uint64_t limit = LimitBytes();
  if (XXH3_64bits(key.data(), key.size()) % (limit / 16) > written + kBlockBytes) return;
  llvm::CachePruningPolicy policy;
  policy.Interval = policy.Expiration = std::chrono::seconds(0);
  policy.MaxSizePercentageOfAvailableSpace = 0;
  policy.MaxSizeBytes = limit / 4 * 3;
  policy.MaxSizeFiles = policy.MaxSizeBytes / kBlockBytes;
  llvm::pruneCache(folder, policy);
}

template <typename Visit>
absl::Status ForEachEntry(const std::string& folder, Visit visit) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (!llvm::sys::path::filename(entry->path()).starts_with(kPrefix)) continue;
    if ((error = visit(*entry))) break;
  }
  if (!error || error == std::errc::no_such_file_or_directory) return absl::OkStatus();
  return absl::InvalidArgumentError("the cache folder " + folder + ": " + error.message());
}

}  // namespace

std::string CacheKey(std::string_view description) {
  const Host& host = TheHost();
  static const std::string& engine =
      *new std::string(Digest(absl::StrFormat("%s %s %s %s %d", BuildNotes(), LLVM_VERSION_STRING,
                                              host.cpu, host.features, host.chunk_lanes)));
  return Digest(engine + std::string(description));
}

std::optional<std::string> ReadCache(const std::string& key) {
  const std::string folder = Folder();
  if (folder.empty() || LimitBytes() == 0) return std::nullopt;
  // Volatile keeps the file from being mapped, so truncating it cannot raise SIGBUS.
  const auto file =
      llvm::MemoryBuffer::getFile(PathOf(folder, key), false, false, /*IsVolatile=*/true);
  if (!file) return std::nullopt;
  const llvm::StringRef text = (*file)->getBuffer();
  std::string bytes = text.substr(key.size()).str();
  if (text.take_front(key.size()) != Digest(key + bytes)) return std::nullopt;
  return bytes;
}

void WriteCache(const std::string& key, std::string_view bytes) {
  const std::string folder = Folder();
  const std::string contents = Digest(key + std::string(bytes)) + std::string(bytes);
  rlimit file_size = {};
  getrlimit(RLIMIT_FSIZE, &file_size);  // Writing past it would raise SIGXFSZ.
  if (folder.empty() || contents.size() > std::min<uint64_t>(file_size.rlim_cur, LimitBytes() / 4))
    return;
  int descriptor = -1;
  llvm::SmallString<128> partial;
  if (fs::create_directories(folder, true, fs::owner_all) ||
      fs::createUniqueFile(PathOf(folder, "partial-%%%%%%%%%%%%"), descriptor, partial)) {
    return;
  }
  llvm::raw_fd_ostream file(descriptor, /*shouldClose=*/true);
  file << contents;
  file.close();
  if (file.has_error() || fs::rename(partial, PathOf(folder, key)))
    std::ignore = fs::remove(partial);
  file.clear_error();
  PruneSometimes(folder, key, contents.size());
}

absl::StatusOr<CacheSummary> SummarizeCache() {
  CacheSummary summary = {.folder = Folder(), .limit_bytes = LimitBytes()};
  const absl::Status status = ForEachEntry(summary.folder, [&](const fs::directory_entry& entry) {
    if (const auto found = entry.status()) ++summary.entries, summary.bytes += found->getSize();
    return std::error_code();
  });
  if (!status.ok()) return status;
  return summary;
}

absl::Status ClearCache() {
  return ForEachEntry(Folder(),
                      [](const fs::directory_entry& entry) { return fs::remove(entry.path()); });
}

}  // namespace wavejit::jit
