#include "tools/wavejit/exec/folder.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "tools/wavejit/errors.h"
#include "wavejit/driver.h"

namespace wavejit::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPrefix = "wavejit-exec-";
// It appears only once the folder is locked, and tells the folder from others of a like name.
constexpr const char* kMark = "wavejit-exec.mark";

// What a driver has no way to tell ROCm and Mesa. The user's own values win.
constexpr std::pair<const char*, const char*> kRuntimeSettings[] = {
    {"HSA_DISABLE_IMAGE", "1"},
    // The loader copies code with memcpy, whatever its size, and does not spin on a copy kernel.
    {"HSA_CO_DMACOPY_SIZE", "2147483647"},
    // Shared memory then goes through the driver. Otherwise it goes to anyone who asks a socket.
    {"HSA_ENABLE_IPC_MODE_LEGACY", "1"},
    // All of RCCL's ranks are on this host, so it need not listen to the network.
    {"NCCL_SOCKET_IFNAME", "lo"},
    // Copies and fills walk memory in order. With one workgroup for each compute unit, every wave
    // would stride through the whole buffer, which defeats a CPU's caches.
    {"DEBUG_CLR_LIMIT_BLIT_WG", "32768"},
    // The driver runs commands inside the call that submits them, so Mesa must make it on a thread.
    {"MESA_VK_ENABLE_SUBMIT_THREAD", "1"},
};

void RemoveIfAbandoned(const fs::path& path) {
  const int folder = open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  struct stat status = {};
  std::error_code ignored;
  if (fstat(folder, &status) == 0 && status.st_uid == geteuid() &&
      faccessat(folder, kMark, F_OK, 0) == 0 && flock(folder, LOCK_EX | LOCK_NB) == 0) {
    fs::remove_all(path, ignored);
  }
  close(folder);
}

void AddToList(const char* variable, const std::string& item) {
  const char* before = std::getenv(variable);
  const bool is_first = before == nullptr || *before == '\0';
  setenv(variable, (is_first ? item : before + (":" + item)).c_str(), 1);
}

// Shaders hold addresses that differ on a real GPU, so they must not meet the user's own caches.
void SeparateMesaCache(const fs::path& folder) {
  setenv("MESA_SHADER_CACHE_DIR", (folder / "mesa").c_str(), 1);
  unsetenv("MESA_DISK_CACHE_READ_ONLY_FOZ_DBS");
  unsetenv("MESA_DISK_CACHE_READ_ONLY_FOZ_DBS_DYNAMIC_LIST");
}

}  // namespace

fs::path LibraryPath() {
  Dl_info info = {};
  dladdr(dlsym(RTLD_DEFAULT, "wavejit_driver_open"), &info);
  return fs::absolute(info.dli_fname).lexically_normal();
}

fs::path ShimPath() { return LibraryPath().replace_filename("libwavejit_shim.so"); }

absl::StatusOr<std::unique_ptr<ExecFolder>> ExecFolder::Create() {
  std::error_code error;
  // Making the many small files on a disk would take longer than all the rest.
  const bool in_memory = std::getenv("TMPDIR") == nullptr && access("/dev/shm", W_OK) == 0;
  const fs::path parent =
      in_memory ? "/dev/shm" : fs::absolute(fs::temp_directory_path(error), error);
  if (error) return BadInput("there is no temporary folder; check TMPDIR: ", error.message());
  for (const fs::directory_entry& entry : fs::directory_iterator(parent, error)) {
    if (entry.path().filename().string().starts_with(kPrefix)) RemoveIfAbandoned(entry.path());
  }
  std::string name = parent / absl::StrCat(kPrefix, "XXXXXX");
  if (mkdtemp(name.data()) == nullptr) {
    return BadInput("cannot make a folder in ", parent.string(), ": ", std::strerror(errno));
  }
  std::unique_ptr<ExecFolder> folder(new ExecFolder);
  folder->path_ = name;
  folder->lock_ = open(name.c_str(), O_RDONLY | O_DIRECTORY);
  if (flock(folder->lock_, LOCK_SH) != 0 || mkdirat(folder->lock_, kMark, S_IRWXU) != 0 ||
      symlinkat(LibraryPath().c_str(), folder->lock_, "libwavejit.so") != 0) {
    return BadInput("cannot prepare ", name, ": ", std::strerror(errno));
  }
  return folder;
}

ExecFolder::~ExecFolder() {
  close(lock_);
  RemoveIfAbandoned(path_);
}

absl::Status ExecFolder::Export() const {
  const auto can_preload = [](const fs::path& path) {
    return path.string().find_first_of(" :") == std::string::npos;
  };
  fs::path shim = ShimPath();
  std::error_code error;
  if (!fs::exists(shim, error))
    return BadInput(shim.string(), " is missing; install wavejit again");
  if (!can_preload(shim)) {
    shim = path_ / shim.filename();
    fs::create_symlink(ShimPath(), shim, error);
    if (error || !can_preload(shim)) {
      return BadInput(
          "LD_PRELOAD cannot hold a space or a colon, and both wavejit's folder and "
          "TMPDIR have one");
    }
  }
  AddToList("LD_PRELOAD", shim);
  // AddressSanitizer otherwise refuses to run behind a preloaded library.
  AddToList("ASAN_OPTIONS", "verify_asan_link_order=0");
  for (const auto& [name, value] : kRuntimeSettings) setenv(name, value, /*replace=*/0);
  SeparateMesaCache(path_);
  setenv("WAVEJIT_EXEC", path_.c_str(), 1);
  return absl::OkStatus();
}

}  // namespace wavejit::cli
