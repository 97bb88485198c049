#include "runtime/api/device_files.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/sysmacros.h>
#include <unistd.h>
#include <algorithm>

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace wavejit {
namespace {

constexpr size_t kLargestArgument = 512;

}  // namespace

DeviceFiles::DeviceFiles(device::Device& gpus) : device(gpus), kfd(gpus) {
  while (render_nodes_.size() < device.gpus.size())
    render_nodes_.emplace_back(device, render_nodes_.size());
}

int DeviceFiles::Open(std::string_view path, int flags) {
  const device::MemoryFile& memory = device.buffers->file();
  if (!memory.IsOpen()) {
    errno = EBADF;
    return -1;
  }
  device::MemoryFile own(getpid(), memory.descriptor());
  if (!own.IsOpen()) return -1;
  unsigned minor = 0;
  if (llvm::StringRef name = path.substr(path.rfind('/') + 1);
      name.consume_front("renderD") && !name.getAsInteger(10, minor)) {
    lseek(own.descriptor(), minor, SEEK_SET);
    if (device.model.external_revision == 0 && device::IsRadvLoaded() &&
        !has_met_radv_.exchange(true)) {
      device::Warn("RADV does not drive " + device.model.target->name +
                   ", so Vulkan will find no AMD GPU; it needs an RDNA target, such as gfx1100");
    }
  }
  return own.Release(flags);
}

bool DeviceFiles::IsOurs(int descriptor) const {
  return device::MemoryFile::IdentityOf(descriptor) == device.buffers->file().identity();
}

std::optional<unsigned> DeviceFiles::RenderNodeOf(int descriptor) const {
  const uint64_t gpu = lseek(descriptor, 0, SEEK_CUR) - device::kFirstRenderMinor;
  return gpu < render_nodes_.size() ? std::optional<unsigned>(gpu) : std::nullopt;
}

// As in the kernel, a caller's struct may be shorter or longer than the driver's.
std::optional<int> DeviceFiles::Ioctl(int descriptor, unsigned long request, void* argument) {
  if (!IsOurs(descriptor)) return std::nullopt;
  const size_t size = _IOC_SIZE(request);
  if (argument == nullptr && size != 0) return EFAULT;
  llvm::SmallVector<uint64_t, kLargestArgument / 8> copy((std::max(size, kLargestArgument) + 7) /
                                                         8);
  auto* bytes = reinterpret_cast<char*>(copy.data());
  std::copy_n(static_cast<char*>(argument), size, bytes);
  int error = ENOTTY;
  if (_IOC_TYPE(request) == AMDKFD_IOCTL_BASE) {
    error = kfd.Ioctl(request, bytes);
  } else if (const std::optional<unsigned> gpu = RenderNodeOf(descriptor)) {
    error = render_nodes_[*gpu].Ioctl(request, bytes);
  }
  if ((_IOC_DIR(request) & _IOC_READ) != 0) std::copy_n(bytes, size, static_cast<char*>(argument));
  return error;
}

bool DeviceFiles::Describe(int descriptor, struct stat& status) const {
  if (const auto gpu = IsOurs(descriptor) ? RenderNodeOf(descriptor) : std::nullopt) {
    status.st_mode = S_IFCHR | S_IRUSR | S_IWUSR;
    status.st_rdev = makedev(device::kDrmMajor, device::kFirstRenderMinor + *gpu);
    status.st_size = 0;
    return true;
  }
  const device::BufferStore::Shared buffer = device.buffers->Import(descriptor);
  if (buffer != nullptr) status.st_size = static_cast<off_t>(buffer->bytes.size());
  return buffer != nullptr;
}

void* DeviceFiles::Map(void* address, size_t size, int protection, int flags, int descriptor,
                       uint64_t offset) const {
  device::BufferStore::Shared buffer =
      IsOurs(descriptor) ? device.buffers->FindMapped(offset) : nullptr;
  if (buffer == nullptr) {
    buffer = device.buffers->Import(descriptor);
    if (buffer != nullptr) offset += buffer->offset;
  }
  if (buffer != nullptr && offset + size > buffer->offset + buffer->bytes.size()) {
    errno = EINVAL;
    return MAP_FAILED;
  }
  if (buffer != nullptr) descriptor = buffer->file->descriptor();
  return device::MapUnseen(address, size, protection, flags, descriptor, offset);
}

}  // namespace wavejit
