// Lets descriptors for the file of GPU memory pass for render nodes and dma-bufs.
// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
// NOLINTBEGIN(bugprone-reserved-identifier,performance-no-int-to-ptr)
#include <fcntl.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tools/shim/shim.h"

__typeof__(&wavejit_driver_describe) _Atomic driver_describe;
__typeof__(&wavejit_driver_mmap) _Atomic driver_mmap;
__typeof__(&wavejit_driver_unmapping) _Atomic driver_unmapping;

// Allocators call these before dlsym can be called, so they make the system calls themselves.

static bool IsAmended(int descriptor, struct stat* status) {
  return driver_describe != NULL && S_ISREG(status->st_mode) && status->st_nlink == 0 &&
         driver_describe(descriptor, status);
}

EXPORT int fstat(int descriptor, struct stat* status) {
  const int result = (int)syscall(SYS_fstat, descriptor, status);
  if (result == 0) IsAmended(descriptor, status);
  return result;
}
EXPORT int fstat64(int descriptor, struct stat64* status) {
  return fstat(descriptor, (struct stat*)status);
}
EXPORT int __fxstat(int version, int descriptor, struct stat* status) {
  (void)version;
  return fstat(descriptor, status);
}
EXPORT int __fxstat64(int version, int descriptor, struct stat* status) {
  return __fxstat(version, descriptor, status);
}

// libdrm finds a dma-buf's size so.
EXPORT off_t lseek(int descriptor, off_t offset, int whence) {
  struct stat status;
  if (whence == SEEK_END && driver_describe != NULL &&
      syscall(SYS_fstat, descriptor, &status) == 0 && IsAmended(descriptor, &status))
    return status.st_size + offset;
  return syscall(SYS_lseek, descriptor, offset, whence);
}
EXPORT off64_t lseek64(int descriptor, off64_t offset, int whence) {
  return lseek(descriptor, offset, whence);
}

EXPORT void* mmap(void* address, size_t size, int protection, int flags, int descriptor,
                  off_t offset) {
  if (driver_mmap != NULL && (flags & (MAP_SHARED | MAP_ANONYMOUS)) == MAP_SHARED)
    return driver_mmap(address, size, protection, flags, descriptor, offset);
  return (void*)syscall(SYS_mmap, address, size, protection, flags, descriptor, offset);
}
EXPORT void* mmap64(void* address, size_t size, int protection, int flags, int descriptor,
                    off64_t offset) {
  return mmap(address, size, protection, flags, descriptor, offset);
}

EXPORT int munmap(void* address, size_t size) {
  if (driver_unmapping != NULL) driver_unmapping(__builtin_return_address(0), address, size);
  return (int)syscall(SYS_munmap, address, size);
}
// NOLINTEND(bugprone-reserved-identifier,performance-no-int-to-ptr)
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
