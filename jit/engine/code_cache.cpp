#include "jit/engine/code_cache.h"

#include <fcntl.h>
#include <link.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "jit/x86/host.h"
#include "lib/support/status_macros.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/raw_ostream.h"

namespace wavejit::jit {
namespace {

namespace fs = llvm::sys::fs;

// An entry is KEY.wavejit1, where 1 is the format: a digest of the key and the bytes, then the
// bytes. Until it is whole, it has a random ending too.
constexpr const char* kEntrySuffix = ".wavejit1";
constexpr const char* kOwnNames = R"(^[0-9a-f]{32}\.wavejit[0-9]+(\.[0-9a-f]{12})?$)";
constexpr const char* kTally = "/tally.wavejit1";
constexpr uint64_t kBlockBytes = 4096;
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
  if (folder.empty() && llvm::sys::path::cache_directory(folder)) {
    llvm::sys::path::append(folder, "wavejit");
  }
  return folder.str().str();
}

// Nothing if the setting is no number.
std::optional<uint64_t> ChosenLimitBytes() {
  const std::string setting = Setting("WAVEJIT_CACHE_MIB");
  uint32_t mib = kDefaultLimitMib;
  if (!setting.empty() && !absl::SimpleAtoi(setting, &mib)) return std::nullopt;
  return uint64_t{mib} << 20;
}

uint64_t LimitBytes() { return ChosenLimitBytes().value_or(kDefaultLimitMib << 20); }

std::string PathOf(const std::string& folder, const std::string& key) {
  return folder + "/" + key + kEntrySuffix;
}

uint64_t BlocksOf(uint64_t bytes) { return bytes / kBlockBytes + 1; }

struct Entry {
  std::string path;
  uint64_t blocks;
  llvm::sys::TimePoint<> last_used;
};

absl::Status Failure(const std::string& path, std::error_code error) {
  if (!error || error == std::errc::no_such_file_or_directory) return absl::OkStatus();
  return absl::InvalidArgumentError("the cache at " + path + ": " + error.message());
}

absl::StatusOr<std::vector<Entry>> ListEntries(const std::string& folder) {
  const llvm::Regex own_names(kOwnNames);
  std::vector<Entry> entries;
  std::error_code error;
  for (fs::directory_iterator file(folder, error, /*follow_symlinks=*/false), end;
       !error && file != end; file.increment(error)) {
    if (!own_names.match(llvm::sys::path::filename(file->path()))) continue;
    const auto status = file->status();
    if (!status || !fs::is_regular_file(*status)) continue;
    entries.push_back({file->path(), BlocksOf(status->getSize()),
                       std::max(status->getLastAccessedTime(), status->getLastModificationTime())});
  }
  if (absl::Status failure = Failure(folder, error); !failure.ok()) return failure;
  return entries;
}

// Keeps the most recently used entries that fit, and gives their blocks.
uint64_t Prune(std::vector<Entry> entries, uint64_t room) {
  std::ranges::sort(entries, std::greater(), &Entry::last_used);
  uint64_t seen = 0;
  uint64_t kept = 0;
  for (const Entry& entry : entries) {
    if ((seen += entry.blocks) <= room) {
      kept = seen;
    } else {
      std::ignore = fs::remove(entry.path);
    }
  }
  return kept;
}

// Counts a new entry against the limit; false if it cannot. Listing the folder is slow, so the
// tally file has one byte for each block in use. Appending to it takes no lock that a stopped
// process could hold. It is counted afresh when it is new or passes the limit.
bool Tally(const std::string& folder, uint64_t blocks, uint64_t limit) {
  const int tally =
      open((folder + kTally).c_str(),
           O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, DEFFILEMODE);
  if (tally < 0) return false;
  const absl::Cleanup closer = [&] { close(tally); };
  const auto counted = [&] { return static_cast<uint64_t>(lseek(tally, 0, SEEK_END)); };
  const uint64_t before = counted();
  if (before != 0 && before + blocks <= limit) {
    return write(tally, std::string(blocks, '\0').data(), blocks) == static_cast<ssize_t>(blocks);
  }
  absl::StatusOr<std::vector<Entry>> entries = ListEntries(folder);
  if (!entries.ok()) return false;
  const uint64_t kept = Prune(*std::move(entries), limit / 4 * 3);
  const uint64_t added_meanwhile = std::max(counted(), before) - before;
  return ftruncate(tally, std::min(kept + added_meanwhile, limit)) == 0;
}

bool WriteWhole(const std::string& path, std::string_view contents) {
  // The folder stays out of the model, where a % in its name would be replaced too.
  llvm::SmallString<16> ending;
  fs::createUniquePath(".%%%%%%%%%%%%", ending, /*MakeAbsolute=*/false);
  const std::string partial = path + ending.c_str();
  std::error_code error;
  llvm::raw_fd_ostream file(partial, error, fs::CD_CreateNew);
  if (error) return false;
  file << contents;
  file.close();
  const bool written = !file.has_error() && !fs::rename(partial, path);
  file.clear_error();
  if (!written) std::ignore = fs::remove(partial);
  return written;
}

}  // namespace

std::string CacheKey(std::string_view description) {
  const x86::Host& host = x86::TheHost();
  static const std::string& engine = *new std::string(
      Digest(absl::StrFormat("%s %s %s %s %d %d", BuildNotes(), LLVM_VERSION_STRING, host.cpu,
                             host.features, host.chunk_lanes, host.halves_vectors)));
  return Digest(engine + std::string(description));
}

std::optional<std::string> ReadCache(const std::string& key) {
  const std::string folder = Folder();
  const std::string path = PathOf(folder, key);
  fs::file_status status;
  if (folder.empty() || fs::status(path, status) || !fs::is_regular_file(status) ||
      status.getSize() >= LimitBytes()) {
    return std::nullopt;
  }
  // Volatile keeps the file from being mapped, so truncating it cannot raise SIGBUS.
  const auto file = llvm::MemoryBuffer::getFile(path, false, false, /*IsVolatile=*/true);
  if (!file) return std::nullopt;
  const llvm::StringRef text = (*file)->getBuffer();
  std::string bytes = text.substr(key.size()).str();
  if (text.take_front(key.size()) != Digest(key + bytes)) return std::nullopt;
  return bytes;
}

void WriteCache(const std::string& key, std::string_view bytes) {
  const std::string folder = Folder();
  const std::string contents = Digest(key + std::string(bytes)) + std::string(bytes);
  const uint64_t blocks = BlocksOf(contents.size());
  const uint64_t limit = LimitBytes() / kBlockBytes;
  // Writing an entry or the tally past this would raise SIGXFSZ.
  rlimit file_size = {};
  getrlimit(RLIMIT_FSIZE, &file_size);
  if (folder.empty() || blocks > limit / 4 ||
      file_size.rlim_cur < std::max<uint64_t>(contents.size(), 2 * limit) ||
      fs::create_directories(folder, /*IgnoreExisting=*/true, fs::owner_all)) {
    return;
  }
  const std::string path = PathOf(folder, key);
  if (WriteWhole(path, contents) && !Tally(folder, blocks, limit)) std::ignore = fs::remove(path);
}

std::string CacheFolder() { return LimitBytes() == 0 ? "" : Folder(); }

absl::StatusOr<CacheSummary> SummarizeCache() {
  if (!ChosenLimitBytes()) {
    return absl::InvalidArgumentError("WAVEJIT_CACHE_MIB is '" + Setting("WAVEJIT_CACHE_MIB") +
                                      "', not a whole number of MiB");
  }
  CacheSummary summary = {.folder = Folder(), .limit_bytes = LimitBytes()};
  WAVEJIT_ASSIGN_OR_RETURN(const std::vector<Entry> entries, ListEntries(summary.folder));
  summary.entries = entries.size();
  for (const Entry& entry : entries) summary.bytes += entry.blocks * kBlockBytes;
  return summary;
}

absl::Status ClearCache() {
  const std::string folder = Folder();
  if (folder.empty()) return absl::OkStatus();
  WAVEJIT_ASSIGN_OR_RETURN(const std::vector<Entry> entries, ListEntries(folder));
  for (const Entry& entry : entries) {
    WAVEJIT_RETURN_IF_ERROR(Failure(entry.path, fs::remove(entry.path)));
  }
  return Failure(folder, fs::remove(folder + kTally));
}

}  // namespace wavejit::jit
