#include "runtime/device/memory_file.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <bit>
#include <fstream>

#include "absl/strings/str_format.h"

namespace wavejit::device {

void* MapUnseen(void* address, size_t size, int protection, int flags, int descriptor,
                uint64_t offset) {
  return std::bit_cast<void*>(
      syscall(SYS_mmap, address, size, protection, flags, descriptor, offset));
}

MemoryFile::MemoryFile(int64_t process, int64_t descriptor)
    : MemoryFile(
          open(absl::StrFormat("/proc/%s/fd/%d",
                               process == getpid() ? "self" : std::to_string(process), descriptor)
                   .c_str(),
               O_RDWR | O_CLOEXEC | O_NONBLOCK | O_NOCTTY)) {}

MemoryFile::~MemoryFile() {
  if (IdentityOf(descriptor_) == identity_) close(descriptor_);
}

std::optional<MemoryFile::Identity> MemoryFile::IdentityOf(int descriptor) {
  struct stat status = {};
  // The shim answers fstat itself.
  if (fstatat(descriptor, "", &status, AT_EMPTY_PATH) != 0 || !S_ISREG(status.st_mode) ||
      status.st_nlink != 0)
    return std::nullopt;
  return Identity(status.st_dev, status.st_ino);
}

std::optional<uint64_t> MemoryFile::HeldBy(int descriptor) {
  if (!IdentityOf(descriptor)) return std::nullopt;
  std::ifstream about("/proc/self/fdinfo/" + std::to_string(descriptor));
  for (std::string word; about >> word;) {
    uint64_t start = 0;
    // Its kind, its process and its file come first.
    if (word == "ADVISORY" && about >> word >> word >> word >> start) return start;
  }
  return std::nullopt;
}

int MemoryFile::Release(int flags) {
  if ((flags & O_CLOEXEC) == 0) fcntl(descriptor_, F_SETFD, 0);
  identity_.reset();
  return std::exchange(descriptor_, -1);
}

bool MemoryFile::Lock(int kind, uint64_t offset, uint64_t size) const {
  struct flock range = {.l_type = static_cast<int16_t>(kind),
                        .l_whence = SEEK_SET,
                        .l_start = static_cast<off_t>(offset),
                        .l_len = static_cast<off_t>(size)};
  return IsOpen() && fcntl(descriptor_, F_OFD_SETLK, &range) == 0;
}

}  // namespace wavejit::device
