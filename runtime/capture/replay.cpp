#include "runtime/capture/replay.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "absl/strings/str_format.h"
#include "lib/loader/files.h"
#include "lib/support/status_macros.h"
#include "llvm/Support/Base64.h"

namespace wavejit::capture {

void Replay::Unmapper::operator()(uint8_t* host) const { munmap(host, size); }

absl::StatusOr<std::unique_ptr<Replay>> Replay::Open(const std::string& path) {
  const auto about_file = [&](const absl::Status& error) {
    return About(path, std::string(error.message()));
  };
  WAVEJIT_ASSIGN_OR_RETURN(LaunchFile file, LaunchFile::Open(path));
  const absl::StatusOr<const Target*> target = FindTarget(file.description().target);
  if (!target.ok()) return about_file(target.status());
  std::unique_ptr<Replay> replay(new Replay(std::move(file), **target));

  const Description& launch = replay->description();
  absl::StatusOr<Dispatch> dispatch = MakeDispatch(
      **target, launch.descriptor, launch.packet,
      {launch.packet_address, launch.queue_address, launch.dispatch_id, launch.preloaded,
       launch.user_sgprs, launch.cluster.value_or(DispatchContext().cluster),
       launch.is_cooperative.value_or(false),
       launch.first_group.value_or(DispatchContext().first_group)});
  if (!dispatch.ok()) return about_file(dispatch.status());
  replay->dispatch_ = *std::move(dispatch);
  // The code cache is keyed by the name, so the replay shares the original's entries.
  replay->dispatch_.kernel = launch.is_named ? launch.kernel : "unnamed";
  for (const Description::Region& region : launch.regions) {
    if (const absl::Status status = replay->Map(region); !status.ok()) return about_file(status);
  }
  WAVEJIT_RETURN_IF_ERROR(replay->Restore());
  return replay;
}

absl::Status Replay::Map(const Description::Region& region) {
  const size_t size = region.range.size;
  void* host = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (host == MAP_FAILED) {
    return absl::ErrnoToStatus(errno,
                               absl::StrCat("cannot map the ", size, " bytes of ", region.name));
  }
  // With huge pages, scattered saved pages would each take 2 MiB.
  madvise(host, size, MADV_NOHUGEPAGE);
  regions_.emplace_back(static_cast<uint8_t*>(host), Unmapper{size});
  return memory_.Map({region.range.address, size, regions_.back().get(), region.writable},
                     region.name);
}

uint8_t* Replay::HostOf(uint64_t address) const {
  const Mapping mapping = memory_.Find(address).value_or(Mapping());
  return mapping.host + (address - mapping.address);
}

absl::Status Replay::Restore() {
  return file_.ReadMemory([&](uint64_t address, std::span<const uint8_t> bytes) {
    // Code is left alone, since the compiler may be reading it.
    uint8_t* host = HostOf(address);
    for (size_t at = 0; at < bytes.size(); at += kPageBytes) {
      if (std::memcmp(host + at, &bytes[at], kPageBytes) != 0)
        std::memcpy(host + at, &bytes[at], kPageBytes);
    }
  });
}

std::string Replay::SourceOf(uint64_t pc) const {
  const std::vector<Description::Line>& lines = description().lines;
  const auto after = std::ranges::upper_bound(lines, pc, {}, &Description::Line::pc);
  return after == lines.begin() ? "" : std::prev(after)->source;
}

std::string Replay::SourceFolderOf(uint64_t pc) {
  const CodeObject* code = debug_code();
  return code == nullptr ? "" : code->SourceFolderOf(pc - code_base());
}

const CodeObject* Replay::debug_code() {
  const std::optional<Description::DebugFile>& file = description().debug_file;
  if (!file) return nullptr;
  if (!debug_code_) {
    std::vector<char> elf;
    llvm::consumeError(llvm::decodeBase64(file->base64, elf));
    debug_code_ = ParseCodeObject({reinterpret_cast<const uint8_t*>(elf.data()), elf.size()});
  }
  return debug_code_->ok() ? &**debug_code_ : nullptr;
}

absl::StatusOr<std::span<uint8_t>> Replay::Saved(Range range) const {
  const std::vector<Range>& saved = description().saved;
  const auto after = std::ranges::upper_bound(saved, range.address, {}, &Range::address);
  const uint64_t end = after == saved.begin() ? 0 : std::prev(after)->end();
  const uint64_t room = end - std::min(end, range.address);
  if (room != 0 && range.size <= room) return std::span(HostOf(range.address), range.size);
  return absl::OutOfRangeError(absl::StrFormat(
      "the launch reached only %d of the %d bytes at %#x, and the file holds no others", room,
      range.size, range.address));
}

std::vector<uint64_t> Replay::DifferingPages() const {
  std::vector<uint64_t> pages;
  auto digest = description().digests.begin();
  for (const Range& range : description().written) {
    const uint8_t* host = HostOf(range.address);
    for (uint64_t at = 0; at < range.size; at += kPageBytes) {
      if (DigestOf({host + at, kPageBytes}) != *digest++) pages.push_back(range.address + at);
    }
  }
  return pages;
}

}  // namespace wavejit::capture
