// Shows a process the fake GPU's files, and loads the emulator when it opens the GPU. Other
// libraries may call these functions before any constructor has run.
// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-multi-level-implicit-pointer-conversion)
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "tools/shim/shim.h"

static const char* _Atomic folder;
static __typeof__(&wavejit_driver_ioctl) _Atomic driver_ioctl;
__typeof__(&wavejit_driver_await) _Atomic driver_await;
__typeof__(&wavejit_driver_yield) _Atomic driver_yield;
__typeof__(&wavejit_driver_sigaction) _Atomic driver_sigaction;

// The program may change its environment later.
__attribute__((constructor)) static void RememberFolder(void) {
  if (folder == NULL) folder = getenv("WAVEJIT_EXEC");
}

void* FindInRuntime(const char* name, const void* caller) {
  void* found = dlsym(RTLD_NEXT, name);
  Dl_info user;
  if (found != NULL || dladdr(caller, &user) == 0) return found;
  return dlsym(dlopen(user.dli_fname, RTLD_LAZY | RTLD_NOLOAD), name);
}

static bool IsUnder(const char* path, const char* place) {
  const size_t length = strlen(place);
  return strncmp(path, place, length) == 0 && (path[length] == '\0' || path[length] == '/');
}

static bool IsFake(const char* path) {
  // Callers pass null to probe, whatever the C library's declarations say.
  __asm__("" : "+r"(path));
  if (path == NULL || path[0] != '/') return false;
  RememberFolder();
  return folder != NULL &&
         (IsUnder(path, "/dev/kfd") || IsUnder(path, "/dev/dri") ||
          IsUnder(path, "/sys/devices/virtual/kfd") || IsUnder(path, "/sys/class/kfd") ||
          IsUnder(path, "/sys/class/drm") || IsUnder(path, "/sys/module/amdgpu") ||
          IsUnder(path, "/proc/modules") || strncmp(path, "/sys/dev/char/226:", 18) == 0);
}

static const char* Redirect(const char* path, char* buffer) {
  return IsFake(path) && snprintf(buffer, PATH_MAX, "%s%s", folder, path) < PATH_MAX ? buffer
                                                                                     : path;
}
#define REDIRECT(path) Redirect(path, IsFake(path) ? __builtin_alloca(PATH_MAX) : NULL)

// Those that exist are links to a harmless character device.
static bool IsGpu(const char* path) {
  struct stat status;
  return IsFake(path) && strncmp(path, "/dev/", 5) == 0 && stat(path, &status) == 0 &&
         S_ISCHR(status.st_mode);
}

static int OpenGpu(const char* node, int flags) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/libwavejit.so", folder);
  void* library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  __typeof__(&wavejit_driver_open) driver_open =
      library == NULL ? NULL : dlsym(library, "wavejit_driver_open");
  if (driver_open == NULL) {
    fprintf(stderr, "wavejit: cannot load the emulator: %s\n", dlerror());
    errno = ENODEV;
    return -1;
  }
  driver_ioctl = dlsym(library, "wavejit_driver_ioctl");
  driver_await = dlsym(library, "wavejit_driver_await");
  driver_yield = dlsym(library, "wavejit_driver_yield");
  driver_describe = dlsym(library, "wavejit_driver_describe");
  driver_mmap = dlsym(library, "wavejit_driver_mmap");
  driver_unmapping = dlsym(library, "wavejit_driver_unmapping");
  driver_sigaction = dlsym(library, "wavejit_driver_sigaction");
  driver_allocated = dlsym(library, "wavejit_driver_allocated");
  driver_freeing = dlsym(library, "wavejit_driver_freeing");
  driver_block_size = dlsym(library, "wavejit_driver_block_size");
  return driver_open(folder, node, flags);
}

#define OPEN_WITH_MODE(name, parameters, ...)                                         \
  EXPORT int name parameters {                                                        \
    va_list rest;                                                                     \
    va_start(rest, flags);                                                            \
    const bool creates = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;  \
    const mode_t mode = creates ? va_arg(rest, mode_t) : 0;                           \
    va_end(rest);                                                                     \
    return IsGpu(path) ? OpenGpu(path, flags) : NEXT(name)(__VA_ARGS__, flags, mode); \
  }
OPEN_WITH_MODE(open, (const char* path, int flags, ...), REDIRECT(path))
OPEN_WITH_MODE(open64, (const char* path, int flags, ...), REDIRECT(path))
OPEN_WITH_MODE(openat, (int at, const char* path, int flags, ...), at, REDIRECT(path))
OPEN_WITH_MODE(openat64, (int at, const char* path, int flags, ...), at, REDIRECT(path))

// What _FORTIFY_SOURCE calls.
EXPORT int __open_2(const char* path, int flags) { return open(path, flags); }
EXPORT int __open64_2(const char* path, int flags) { return open(path, flags); }

#define WRAP(result, name, parameters, ...) \
  EXPORT result name parameters { return NEXT(name)(__VA_ARGS__); }
WRAP(FILE*, fopen, (const char* path, const char* mode), REDIRECT(path), mode)
WRAP(FILE*, fopen64, (const char* path, const char* mode), REDIRECT(path), mode)
WRAP(DIR*, opendir, (const char* path), REDIRECT(path))
WRAP(int, access, (const char* path, int mode), REDIRECT(path), mode)
WRAP(int, faccessat, (int at, const char* path, int mode, int flags), at, REDIRECT(path), mode,
     flags)
WRAP(ssize_t, readlink, (const char* path, char* text, size_t size), REDIRECT(path), text, size)
WRAP(ssize_t, __readlink_chk, (const char* path, char* text, size_t size, size_t room),
     REDIRECT(path), text, size, room)
WRAP(char*, __realpath_chk, (const char* path, char* result, size_t room), REDIRECT(path), result,
     room)
// By name alone, dlsym would find the old version, which refuses a null result.
EXPORT char* realpath(const char* path, char* result) {
  return result == NULL ? canonicalize_file_name(REDIRECT(path))
                        : __realpath_chk(path, result, PATH_MAX);
}

// Gives a render node its numbers, by which libdrm knows it.
static void Renumber(const char* path, dev_t* numbers) {
  static const char kPrefix[] = "/dev/dri/renderD";
  if (IsFake(path) && strncmp(path, kPrefix, sizeof kPrefix - 1) == 0)
    *numbers = makedev(226, strtoul(path + sizeof kPrefix - 1, NULL, 10));
}

#define STAT(name, parameters, ...)                    \
  EXPORT int name parameters {                         \
    const int result = NEXT(name)(__VA_ARGS__);        \
    if (result == 0) Renumber(path, &status->st_rdev); \
    return result;                                     \
  }
STAT(stat, (const char* path, struct stat* status), REDIRECT(path), status)
STAT(stat64, (const char* path, struct stat64* status), REDIRECT(path), status)
STAT(lstat, (const char* path, struct stat* status), REDIRECT(path), status)
STAT(lstat64, (const char* path, struct stat64* status), REDIRECT(path), status)
STAT(fstatat, (int at, const char* path, struct stat* status, int flags), at, REDIRECT(path),
     status, flags)
WRAP(int, statx, (int at, const char* path, int flags, unsigned mask, struct statx* status), at,
     REDIRECT(path), flags, mask, status)

// What programs that were built for a glibc before 2.33 call.
EXPORT int __xstat(int version, const char* path, struct stat* status) {
  (void)version;
  return stat(path, status);
}
EXPORT int __xstat64(int version, const char* path, struct stat64* status) {
  (void)version;
  return stat64(path, status);
}

EXPORT int ioctl(int descriptor, unsigned long request, ...) {
  va_list rest;
  va_start(rest, request);
  void* argument = va_arg(rest, void*);
  va_end(rest);
  if (driver_ioctl != NULL && (_IOC_TYPE(request) == 'K' || _IOC_TYPE(request) == 'd')) {
    int handled = 0;
    const int result = driver_ioctl(descriptor, (unsigned)request, argument, &handled);
    if (handled) return result;
  }
  return NEXT(ioctl)(descriptor, request, argument);
}
// NOLINTEND(bugprone-reserved-identifier,bugprone-multi-level-implicit-pointer-conversion)
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
