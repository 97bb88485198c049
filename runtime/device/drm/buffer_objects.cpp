#include "runtime/device/drm/buffer_objects.h"

#include <sys/mman.h>
#include <algorithm>
#include <bit>

namespace wavejit::device {
namespace {

// What a sparse range holds until it is bound. Writes, which hardware would drop, are faults.
BufferStore::Shared Zeros(uint64_t size) {
  void* view = MapUnseen(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (view == MAP_FAILED) return nullptr;
  return {new Buffer{{static_cast<uint8_t*>(view), size}}, [](const Buffer* buffer) {
            munmap(buffer->bytes.data(), buffer->bytes.size());
            delete buffer;
          }};
}

}  // namespace

template <typename Use>
int BufferObjects::With(uint32_t handle, Use use) {
  const std::scoped_lock lock(mutex_);
  const auto found = objects_.find(handle);
  return found == objects_.end() ? ENOENT : use(found->second);
}

// A buffer has one handle, however often it is imported.
uint32_t BufferObjects::Add(const BufferStore::Shared& buffer) {
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = handles_.try_emplace(buffer.get(), last_handle_ + 1);
  if (is_new) objects_[++last_handle_] = {buffer};
  return entry->second;
}

int BufferObjects::Create(drm_amdgpu_gem_create& request) {
  const drm_amdgpu_gem_create_in wanted = request.in;
  if (wanted.bo_size == 0) return EINVAL;
  if (wanted.bo_size > kAddressEnd) return ENOMEM;
  const BufferStore::Shared buffer =
      device_.buffers->Allocate((wanted.bo_size + kPageBytes - 1) & -kPageBytes, gpu_,
                                (wanted.domains & AMDGPU_GEM_DOMAIN_VRAM) != 0);
  if (buffer == nullptr) return ENOMEM;
  if ((wanted.domain_flags & AMDGPU_GEM_CREATE_VRAM_CLEARED) == 0) device_.MarkUnwritten(*buffer);
  request.out = {.handle = Add(buffer)};
  return 0;
}

int BufferObjects::Borrow(drm_amdgpu_gem_userptr& request) {
  if ((request.addr | request.size) % kPageBytes != 0 || request.size == 0) return EINVAL;
  const BufferStore::Shared buffer = BufferStore::Borrow(request.addr, request.size, gpu_);
  if (buffer == nullptr) return EFAULT;
  request.handle = Add(buffer);
  return 0;
}

int BufferObjects::Import(drm_prime_handle& request) {
  const BufferStore::Shared buffer = device_.buffers->Import(request.fd);
  if (buffer == nullptr) return EINVAL;
  request.handle = Add(buffer);
  return 0;
}

int BufferObjects::Export(drm_prime_handle& request) {
  return With(request.handle, [&](const Object& object) {
    if (object.buffer->file == nullptr) return EPERM;
    request.fd = device_.buffers->Export(object.buffer, static_cast<int>(request.flags));
    return request.fd < 0 ? EMFILE : 0;
  });
}

int BufferObjects::Close(const drm_gem_close& request) {
  const std::scoped_lock lock(mutex_);
  const auto entry = objects_.extract(request.handle);
  if (!entry) return EINVAL;
  const auto& [buffer, ranges] = entry.mapped();
  for (const auto [address, size] : ranges) memory_.Unmap(address, size, buffer.get());
  handles_.erase(buffer.get());
  return 0;
}

int BufferObjects::FindOffset(drm_amdgpu_gem_mmap& request) {
  return With(request.in.handle, [&](const Object& object) {
    if (object.buffer->file == nullptr) return EPERM;
    request.out.addr_ptr = device_.buffers->MmapOffset(object.buffer);
    return 0;
  });
}

int BufferObjects::ChangeMapping(const drm_amdgpu_gem_va& request) {
  const uint64_t address = request.va_address;
  const uint64_t size = request.map_size;
  if ((address | size | request.offset_in_bo) % kPageBytes != 0 || size > kAddressEnd ||
      address > kAddressEnd - size || request.operation == 0 ||
      request.operation > AMDGPU_VA_OP_REPLACE)
    return EINVAL;
  const bool is_sparse = (request.flags & AMDGPU_VM_PAGE_PRT) != 0;
  if (request.operation == AMDGPU_VA_OP_CLEAR || is_sparse) {
    memory_.Unmap(address, size, nullptr);
    if (request.operation == AMDGPU_VA_OP_CLEAR || request.operation == AMDGPU_VA_OP_UNMAP)
      return 0;
    const BufferStore::Shared zeros = Zeros(size);
    return zeros != nullptr && memory_.Map(address, size, zeros, 0, false) ? 0 : ENOMEM;
  }
  return With(request.handle, [&](Object& object) {
    if (request.operation != AMDGPU_VA_OP_UNMAP) return Map(request, object);
    const auto range = object.ranges.extract(address);
    if (range) memory_.Unmap(address, range.mapped(), object.buffer.get());
    return range ? 0 : ENOENT;
  });
}

// It replaces what is there. All of a process's opens share one address space, and the driver does
// not see them close, so that may be left from a client that has gone.
int BufferObjects::Map(const drm_amdgpu_gem_va& request, Object& object) {
  const uint64_t whole = object.buffer->bytes.size();
  const uint64_t address = request.va_address;
  const uint64_t size = request.map_size;
  if (size == 0 || size > whole || request.offset_in_bo > whole - size) return EINVAL;
  memory_.Unmap(address, size, nullptr);
  if ((request.flags & (AMDGPU_VM_PAGE_READABLE | AMDGPU_VM_PAGE_WRITEABLE)) != 0 &&
      !memory_.Map(address, size, object.buffer, request.offset_in_bo,
                   (request.flags & AMDGPU_VM_PAGE_WRITEABLE) != 0))
    return EINVAL;
  uint64_t& known = object.ranges[address];
  known = std::max(known, size);
  return 0;
}

int BufferObjects::AccessMetadata(drm_amdgpu_gem_metadata& request) {
  return With(request.handle, [&](const Object& object) {
    if (object.buffer->file == nullptr) return EPERM;
    BufferLabel& label = object.buffer->label();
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
  });
}

int BufferObjects::Describe(const drm_amdgpu_gem_op& request) {
  return With(request.handle, [&](const Object& object) {
    const Buffer& buffer = *object.buffer;
    if (request.op != AMDGPU_GEM_OP_GET_GEM_CREATE_INFO) return EINVAL;
    if (request.value == 0) return EFAULT;
    const uint32_t domain = buffer.is_vram ? AMDGPU_GEM_DOMAIN_VRAM : AMDGPU_GEM_DOMAIN_GTT;
    *std::bit_cast<drm_amdgpu_gem_create_in*>(request.value) = {buffer.bytes.size(), kPageBytes,
                                                                domain};
    return 0;
  });
}

}  // namespace wavejit::device
