#include "runtime/device/drm/render_node.h"

#include <sys/ioctl.h>
#include <algorithm>
#include <bit>
#include <cstring>
#include <string_view>

#include "absl/strings/str_format.h"
#include "runtime/device/drm/queries.h"

namespace wavejit::device {
namespace {

// Null for another ioctl.
template <typename T>
T* As(unsigned long known, unsigned number, void* argument) {
  return number == _IOC_NR(known) ? static_cast<T*>(argument) : nullptr;
}

int GetVersion(drm_version& version) {
  // The caller asks once for the size, and again for the bytes.
  const auto give = [](char* bytes, size_t& size, std::string_view value) {
    if (bytes != nullptr) value.copy(bytes, size);
    size = value.size();
  };
  version.version_major = 3;
  version.version_minor = 57;
  version.version_patchlevel = 0;
  give(version.name, version.name_len, "amdgpu");
  give(version.date, version.date_len, "0");
  give(version.desc, version.desc_len, "wavejit");
  return 0;
}

int AccessMetadata(drm_amdgpu_gem_metadata& request, BufferLabel& label) {
  static_assert(sizeof label.metadata == sizeof request.data.data);
  if (request.op == AMDGPU_GEM_METADATA_OP_GET_METADATA) {
    request.data = {.data_size_bytes = label.metadata_bytes};
    std::ranges::copy(label.metadata, request.data.data);
    return 0;
  }
  if (request.op != AMDGPU_GEM_METADATA_OP_SET_METADATA ||
      request.data.data_size_bytes > sizeof label.metadata)
    return EINVAL;
  std::ranges::copy(request.data.data, label.metadata.begin());
  label.metadata_bytes = request.data.data_size_bytes;
  return 0;
}

int DescribeObject(const drm_amdgpu_gem_op& request, const Buffer& buffer) {
  if (request.op != AMDGPU_GEM_OP_GET_GEM_CREATE_INFO) return EINVAL;
  if (request.value == 0) return EFAULT;
  const uint32_t domain = buffer.is_vram ? AMDGPU_GEM_DOMAIN_VRAM : AMDGPU_GEM_DOMAIN_GTT;
  *std::bit_cast<drm_amdgpu_gem_create_in*>(request.value) = {buffer.bytes.size(), kPageBytes,
                                                              domain};
  return 0;
}

}  // namespace

template <typename Use>
int RenderNode::With(uint32_t handle, Use use) {
  const std::scoped_lock lock(mutex_);
  const auto found = objects_.find(handle);
  return found == objects_.end() ? ENOENT : use(found->second);
}

// A buffer has one handle, however often it is imported.
int RenderNode::Import(drm_prime_handle& request) {
  const BufferStore::Shared buffer = device_.buffers->Import(request.fd);
  if (buffer == nullptr) return EINVAL;
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = handles_.try_emplace(buffer.get(), last_handle_ + 1);
  if (is_new) objects_[++last_handle_] = {buffer};
  request.handle = entry->second;
  return 0;
}

int RenderNode::Close(uint32_t handle) {
  const std::scoped_lock lock(mutex_);
  const auto entry = objects_.extract(handle);
  if (!entry) return EINVAL;
  const auto& [buffer, addresses] = entry.mapped();
  for (const uint64_t address : addresses) device_.gpus[gpu_].memory.Unmap(address, buffer);
  handles_.erase(buffer.get());
  return 0;
}

int RenderNode::ChangeMapping(const drm_amdgpu_gem_va& request, Object& object) {
  GpuMemory& memory = device_.gpus[gpu_].memory;
  const uint64_t address = request.va_address;
  if (request.operation == AMDGPU_VA_OP_UNMAP) {
    if (object.addresses.erase(address) == 0) return ENOENT;
    memory.Unmap(address, object.buffer);
    return 0;
  }
  if (request.operation != AMDGPU_VA_OP_MAP) {
    Warn(absl::StrFormat("the AMDGPU_GEM_VA operation %d is not supported", request.operation));
    return EINVAL;
  }
  const uint64_t whole = object.buffer->bytes.size();
  const uint64_t size = request.map_size;
  if ((address | size | request.offset_in_bo) % kPageBytes != 0 || size == 0 || size > whole ||
      request.offset_in_bo > whole - size || address > kAddressEnd - size)
    return EINVAL;
  const bool is_reachable =
      (request.flags & (AMDGPU_VM_PAGE_READABLE | AMDGPU_VM_PAGE_WRITEABLE)) != 0;
  if (is_reachable && !memory.Map(address, size, object.buffer, request.offset_in_bo,
                                  (request.flags & AMDGPU_VM_PAGE_WRITEABLE) != 0))
    return EINVAL;
  object.addresses.insert(address);
  return 0;
}

int RenderNode::Ioctl(unsigned long request, void* argument) {
  const unsigned number = _IOC_NR(request);
  if (auto* version = As<drm_version>(DRM_IOCTL_VERSION, number, argument))
    return GetVersion(*version);
  if (auto* client = As<drm_client>(DRM_IOCTL_GET_CLIENT, number, argument)) {
    client->auth = 1;
    return 0;
  }
  if (auto* query = As<drm_amdgpu_info>(DRM_IOCTL_AMDGPU_INFO, number, argument))
    return AnswerQuery(device_, gpu_, *query);
  if (auto* prime = As<drm_prime_handle>(DRM_IOCTL_PRIME_FD_TO_HANDLE, number, argument))
    return Import(*prime);
  if (auto* prime = As<drm_prime_handle>(DRM_IOCTL_PRIME_HANDLE_TO_FD, number, argument)) {
    return With(prime->handle, [&](const Object& object) {
      prime->fd = device_.buffers->Export(object.buffer, static_cast<int>(prime->flags));
      return prime->fd < 0 ? EMFILE : 0;
    });
  }
  if (auto* closing = As<drm_gem_close>(DRM_IOCTL_GEM_CLOSE, number, argument))
    return Close(closing->handle);
  if (auto* mapping = As<drm_amdgpu_gem_mmap>(DRM_IOCTL_AMDGPU_GEM_MMAP, number, argument)) {
    return With(mapping->in.handle, [&](const Object& object) {
      mapping->out.addr_ptr = device_.buffers->MmapOffset(object.buffer);
      return 0;
    });
  }
  if (auto* change = As<drm_amdgpu_gem_va>(DRM_IOCTL_AMDGPU_GEM_VA, number, argument))
    return With(change->handle, [&](Object& object) { return ChangeMapping(*change, object); });
  if (auto* metadata = As<drm_amdgpu_gem_metadata>(DRM_IOCTL_AMDGPU_GEM_METADATA, number, argument))
    return With(metadata->handle, [&](const Object& object) {
      return AccessMetadata(*metadata, object.buffer->label());
    });
  if (auto* operation = As<drm_amdgpu_gem_op>(DRM_IOCTL_AMDGPU_GEM_OP, number, argument))
    return With(operation->handle,
                [&](const Object& object) { return DescribeObject(*operation, *object.buffer); });
  Warn(absl::StrFormat("the DRM ioctl %#04x (%#x) is not supported", number, request));
  return EINVAL;
}

}  // namespace wavejit::device
