#include "runtime/api/peer.h"

#include <dlfcn.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <memory>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "lib/support/status_macros.h"

namespace wavejit {
namespace {

constexpr int kPollMilliseconds = 100;
constexpr int kPatienceSeconds = 30;
constexpr uint64_t kMaxSharedBytes = uint64_t{1} << 30;
constexpr int kReadWrite = PROT_READ | PROT_WRITE;
constexpr int kPrivate = MAP_PRIVATE | MAP_ANONYMOUS;

// The child's first message: why it could not start, or "".
using Greeting = std::array<char, 1024>;

absl::Status SystemError(const char* what) {
  return absl::ResourceExhaustedError(absl::StrCat("cannot ", what, ": ", std::strerror(errno)));
}

// NOLINTNEXTLINE(performance-no-int-to-ptr)
char* At(uint64_t address) { return reinterpret_cast<char*>(address); }

// A fork copies all memory but shared mappings, which is what Python's mmap makes by default.
absl::Status UnshareMemory() {
  std::vector<std::pair<uint64_t, uint64_t>> ranges;
  uint64_t total = 0;
  std::ifstream maps("/proc/self/maps");
  if (!maps) return SystemError("read /proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    const std::string_view flags = std::string_view(line).substr(line.find(' ') + 1, 4);
    if (!flags.starts_with("rw") || !flags.ends_with('s')) continue;
    char* dash = nullptr;
    const uint64_t start = std::strtoull(line.c_str(), &dash, 16);
    total += ranges.emplace_back(start, std::strtoull(dash + 1, nullptr, 16) - start).second;
  }
  if (total > kMaxSharedBytes) {
    return absl::InvalidArgumentError("the process has over 1 GiB of shared memory to copy");
  }
  for (const auto& [start, size] : ranges) {
    void* copy = mmap(nullptr, size, kReadWrite, kPrivate, -1, 0);
    if (copy == MAP_FAILED || mremap(std::memcpy(copy, At(start), size), size, size,
                                     MREMAP_MAYMOVE | MREMAP_FIXED, At(start)) == MAP_FAILED) {
      return SystemError("copy shared memory");
    }
  }
  return absl::OkStatus();
}

// The library knows only host addresses, so each GPU address becomes one.
absl::Status CopyToGpuAddresses(std::span<const Mapping> mappings) {
  const uint64_t page = getpagesize();
  uint64_t mapped_end = 0;
  for (const Mapping& mapping : mappings) {
    const uint64_t start = std::max(mapped_end, mapping.address / page * page);
    mapped_end = (mapping.address + mapping.size + page - 1) / page * page;
    if (start < mapped_end && mmap(At(start), mapped_end - start, kReadWrite,
                                   kPrivate | MAP_FIXED_NOREPLACE, -1, 0) != At(start)) {
      return SystemError("copy a buffer to its GPU address");
    }
    std::memcpy(At(mapping.address), mapping.host, mapping.size);
  }
  return absl::OkStatus();
}

class LibraryWave {
 public:
  absl::Status Create(const Peer::Start& start) {
    WAVEJIT_RETURN_IF_ERROR(start.uses_host_addresses ? UnshareMemory()
                                                      : CopyToGpuAddresses(start.mappings));
    library_ = dlopen(start.library.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library_ == nullptr) return absl::InvalidArgumentError(dlerror());
    WAVEJIT_ASSIGN_OR_RETURN(auto* create, Find<decltype(wave_create)>("wave_create"));
    WAVEJIT_ASSIGN_OR_RETURN(auto* set_sgpr, Find<decltype(wave_set_sgpr)>("wave_set_sgpr"));
    WAVEJIT_ASSIGN_OR_RETURN(auto* set_vgpr, Find<decltype(wave_set_vgpr)>("wave_set_vgpr"));
    WAVEJIT_ASSIGN_OR_RETURN(auto* init_lds, Find<decltype(wave_init_lds)>("wave_init_lds"));
    WAVEJIT_ASSIGN_OR_RETURN(step_, Find<decltype(wave_step)>("wave_step"));
    WAVEJIT_ASSIGN_OR_RETURN(snapshot_, Find<decltype(wave_get_snapshot)>("wave_get_snapshot"));

    // The caller of bare code may have freed or changed it since.
    const bool is_copy = start.uses_host_addresses && !HoldsCode(start.code);
    wave_ = create(is_copy ? reinterpret_cast<char*>(start.code.host) : At(start.code.address),
                   start.code.size, start.lanes);
    if (wave_ == nullptr) return absl::InvalidArgumentError("its wave_create gave null");
    init_lds(wave_, start.lds_bytes);
    for (uint32_t i = 0; i < REMU_SGPRS; ++i) {
      if (start.sgprs[i] != 0) set_sgpr(wave_, i, start.sgprs[i]);
    }
    for (uint32_t i = 0; i < REMU_VGPRS * REMU_LANES; ++i) {
      if (start.vgprs[i] != 0) set_vgpr(wave_, i % REMU_LANES, i / REMU_LANES, start.vgprs[i]);
    }
    return absl::OkStatus();
  }

  void Advance(Peer::Step& step) const {
    step.result = step_(wave_);
    snapshot_(wave_, &step.after);
  }

 private:
  static bool HoldsCode(const Mapping& code) {
    const uint64_t start = code.address / getpagesize() * getpagesize();
    const bool is_mapped = msync(At(start), code.address + code.size - start, MS_ASYNC) == 0;
    return is_mapped && std::memcmp(At(code.address), code.host, code.size) == 0;
  }

  template <typename Function>
  absl::StatusOr<Function*> Find(const char* name) const {
    if (void* symbol = dlsym(library_, name)) return reinterpret_cast<Function*>(symbol);
    return absl::InvalidArgumentError(absl::StrCat("it has no function ", name));
  }

  void* library_ = nullptr;
  void* wave_ = nullptr;
  decltype(wave_step)* step_ = nullptr;
  decltype(wave_get_snapshot)* snapshot_ = nullptr;
};

template <typename T>
bool Send(int socket, const T& message) {
  return send(socket, &message, sizeof message, MSG_NOSIGNAL) == sizeof message;
}

// Runs ahead of the parent, as far as the socket holds.
[[noreturn]] void Serve(int socket, const Peer::Start& start) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
  std::signal(SIGINT, SIG_IGN);  // The parent decides what Ctrl-C does.
  LibraryWave wave;
  const absl::Status status = wave.Create(start);
  Greeting greeting = {};
  status.message().copy(greeting.data(), greeting.size() - 1);
  prctl(PR_SET_DUMPABLE, 0);
  const auto step = std::make_unique<Peer::Step>();
  for (bool running = Send(socket, greeting) && status.ok(); running;) {
    wave.Advance(*step);
    running =
        Send(socket, *step) && (step->result == REMU_CONTINUE || step->result == REMU_BARRIER);
  }
  _exit(0);
}

}  // namespace

Peer::~Peer() {
  if (child_ > 0) Reap();
  if (socket_ >= 0) close(socket_);
}

int Peer::Reap() {
  kill(child_, SIGKILL);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child_, &status, 0));
  child_ = -1;
  return status;
}

absl::Status Peer::Begin(const Start& start, const std::function<bool()>& cancelled) {
  std::array<int, 2> ends = {};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return SystemError("make a socket pair");
  }
  socket_ = ends[0];
  child_ = fork();
  if (child_ == 0) {
    close(socket_);
    Serve(ends[1], start);
  }
  close(ends[1]);
  if (child_ < 0) return SystemError("fork");
  Greeting greeting = {};
  absl::Status status = Receive(std::as_writable_bytes(std::span(greeting)), cancelled);
  if (status.ok() && greeting[0] != 0) status = absl::InvalidArgumentError(greeting.data());
  if (status.ok()) return status;
  return {status.code(),
          absl::StrCat("cannot compare with ", start.library, ": ", status.message())};
}

absl::Status Peer::Next(Step& step, const std::function<bool()>& cancelled) {
  return Receive(std::as_writable_bytes(std::span(&step, 1)), cancelled);
}

absl::Status Peer::Receive(std::span<std::byte> bytes, const std::function<bool()>& cancelled) {
  for (int waited = 0; !bytes.empty();) {
    if (cancelled()) return absl::CancelledError("the comparison was cancelled");
    pollfd readable = {.fd = socket_, .events = POLLIN};
    if (const int ready = poll(&readable, 1, kPollMilliseconds); ready <= 0) {
      if (ready == 0) waited += kPollMilliseconds;
      if (waited < kPatienceSeconds * 1000) continue;
      return absl::UnavailableError(
          absl::StrCat("the library gave no answer in ", kPatienceSeconds, " s"));
    }
    const ssize_t count = TEMP_FAILURE_RETRY(read(socket_, bytes.data(), bytes.size()));
    if (count <= 0) {
      const int status = Reap();
      return absl::UnavailableError(
          WIFSIGNALED(status)
              ? absl::StrCat("the library crashed (", strsignal(WTERMSIG(status)), ")")
              : absl::StrCat("the library exited with status ", WEXITSTATUS(status)));
    }
    bytes = bytes.subspan(count);
  }
  return absl::OkStatus();
}

}  // namespace wavejit
