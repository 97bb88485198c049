#pragma once

#include <sys/stat.h>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

namespace wavejit::device {

inline constexpr uint64_t kPageBytes = 4096;

// mmap, without the shim that stands in front of it.
void* MapUnseen(void* address, size_t size, int protection, int flags, int descriptor,
                uint64_t offset);

// One open description of a process's GPU memory. A description holds a range by a read lock, which
// travels with its descriptors and ends with the last of them, so nothing outlives the processes.
class MemoryFile {
 public:
  using Identity = std::pair<dev_t, ino_t>;

  // Takes the descriptor, which may be -1.
  explicit MemoryFile(int descriptor)
      : descriptor_(descriptor), identity_(IdentityOf(descriptor)) {}
  // A description of its own. Linux lets only the process's user open it.
  MemoryFile(int64_t process, int64_t descriptor);
  MemoryFile(const MemoryFile&) = delete;
  ~MemoryFile();

  // Of a file with no name; otherwise nothing.
  static std::optional<Identity> IdentityOf(int descriptor);
  // Where the range starts that a descriptor holds.
  static std::optional<uint64_t> HeldBy(int descriptor);

  // False too if the program has closed descriptors that it did not open.
  bool IsOpen() const { return identity_ && IdentityOf(descriptor_) == identity_; }
  int descriptor() const { return descriptor_; }
  const std::optional<Identity>& identity() const { return identity_; }
  // Gives the descriptor away, with or without O_CLOEXEC.
  int Release(int flags);
  // `kind` is F_RDLCK, F_WRLCK or F_UNLCK. False if another description is in the way.
  bool Lock(int kind, uint64_t offset, uint64_t size) const;

 private:
  int descriptor_;
  std::optional<Identity> identity_;
};

}  // namespace wavejit::device
