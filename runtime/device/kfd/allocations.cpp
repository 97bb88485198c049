#include "runtime/device/kfd/allocations.h"

#include <algorithm>
#include <bit>

namespace wavejit::device {
namespace {

bool IsPlace(uint64_t address, uint64_t size) {
  return address % kPageBytes == 0 && address <= kAddressEnd - size;
}

}  // namespace

uint64_t Allocations::Add(Allocation allocation) {
  const std::scoped_lock lock(mutex_);
  const uint64_t gpu = uint64_t{GpuId(allocation.buffer->gpu)} << 32;
  while (!allocations_.try_emplace(gpu | ++last_handle_, allocation).second) {
  }
  return gpu | last_handle_;
}

BufferStore::Shared Allocations::Find(uint64_t handle) {
  const std::scoped_lock lock(mutex_);
  const auto found = allocations_.find(handle);
  return found == allocations_.end() ? nullptr : found->second.buffer;
}

int Allocations::Allocate(kfd_ioctl_alloc_memory_of_gpu_args& request) {
  const std::optional<unsigned> gpu = GpuIndex(request.gpu_id, device_.gpus.size());
  if (!gpu || request.size == 0) return EINVAL;
  if (request.size > kAddressEnd) return ENOMEM;
  const uint64_t size = (request.size + kPageBytes - 1) / kPageBytes * kPageBytes;
  if (!IsPlace(request.va_addr, size)) return EINVAL;
  const auto has = [&](uint32_t flags) { return (request.flags & flags) != 0; };
  BufferStore::Shared buffer;
  if (has(KFD_IOC_ALLOC_MEM_FLAGS_USERPTR)) {
    buffer = BufferStore::Borrow(request.mmap_offset, size, *gpu);
    if (buffer == nullptr) return EFAULT;
  } else if (has(KFD_IOC_ALLOC_MEM_FLAGS_DOORBELL)) {
    if (size != BufferStore::kDoorbellBytes) return EINVAL;
    buffer = buffers_.Doorbells(*gpu);
  } else if (has(KFD_IOC_ALLOC_MEM_FLAGS_VRAM | KFD_IOC_ALLOC_MEM_FLAGS_GTT |
                 KFD_IOC_ALLOC_MEM_FLAGS_MMIO_REMAP)) {
    buffer = buffers_.Allocate(size, *gpu, has(KFD_IOC_ALLOC_MEM_FLAGS_VRAM));
    if (buffer == nullptr) return ENOMEM;
    device_.MarkUnwritten(*buffer);
  } else {
    return EINVAL;
  }
  request.mmap_offset = buffer->offset;
  request.handle = Add({std::move(buffer), request.va_addr, has(KFD_IOC_ALLOC_MEM_FLAGS_WRITABLE)});
  return 0;
}

int Allocations::Free(uint64_t handle) {
  const std::scoped_lock lock(mutex_);
  const auto entry = allocations_.extract(handle);
  if (!entry) return EINVAL;
  const Allocation& allocation = entry.mapped();
  for (uint32_t gpus = allocation.mapped_on; gpus != 0; gpus &= gpus - 1)
    device_.gpus[std::countr_zero(gpus)].memory.Unmap(
        allocation.address, allocation.buffer->bytes.size(), allocation.buffer.get());
  return 0;
}

int Allocations::SetMapped(kfd_ioctl_map_memory_to_gpu_args& request, bool mapped) {
  const std::scoped_lock lock(mutex_);
  const auto found = allocations_.find(request.handle);
  const auto* ids = std::bit_cast<const uint32_t*>(request.device_ids_array_ptr);
  if (request.n_devices == 0 || ids == nullptr || found == allocations_.end()) return EINVAL;
  auto& [buffer, address, writable, mapped_on] = found->second;
  for (; request.n_success < request.n_devices; ++request.n_success) {
    const std::optional<unsigned> gpu = GpuIndex(ids[request.n_success], device_.gpus.size());
    if (!gpu || address == 0) return EINVAL;
    if (mapped == ((mapped_on >> *gpu & 1) != 0)) continue;
    GpuMemory& memory = device_.gpus[*gpu].memory;
    if (!mapped) memory.Unmap(address, buffer->bytes.size(), buffer.get());
    if (mapped && !memory.Map(address, buffer->bytes.size(), buffer, 0, writable)) return EINVAL;
    mapped_on ^= 1U << *gpu;
  }
  return 0;
}

int Allocations::Export(kfd::ExportDmaBuf& request) {
  const BufferStore::Shared buffer = Find(request.handle);
  if (buffer == nullptr) return EINVAL;
  if (buffer->file == nullptr) return EPERM;
  const int descriptor = buffers_.Export(buffer, static_cast<int>(request.flags));
  request.descriptor = descriptor;
  return descriptor < 0 ? EMFILE : 0;
}

int Allocations::Describe(kfd_ioctl_get_dmabuf_info_args& request) {
  const BufferStore::Shared buffer = buffers_.Import(static_cast<int>(request.dmabuf_fd));
  if (buffer == nullptr) return EINVAL;
  const BufferLabel& label = buffer->label();
  request.size = buffer->bytes.size();
  request.gpu_id = GpuId(buffer->gpu);
  request.flags = buffer->is_vram ? KFD_IOC_ALLOC_MEM_FLAGS_VRAM | KFD_IOC_ALLOC_MEM_FLAGS_PUBLIC
                                  : KFD_IOC_ALLOC_MEM_FLAGS_GTT;
  const uint32_t room = std::exchange(request.metadata_size, label.metadata_bytes);
  if (request.metadata_ptr == 0) return 0;
  if (room < label.metadata_bytes) return EINVAL;
  std::copy_n(reinterpret_cast<const char*>(label.metadata.data()), label.metadata_bytes,
              std::bit_cast<char*>(request.metadata_ptr));
  return 0;
}

int Allocations::Import(kfd_ioctl_import_dmabuf_args& request) {
  BufferStore::Shared buffer = buffers_.Import(static_cast<int>(request.dmabuf_fd));
  if (buffer == nullptr || !IsPlace(request.va_addr, buffer->bytes.size())) return EINVAL;
  request.handle = Add({std::move(buffer), request.va_addr, true});
  return 0;
}

int Allocations::Export(kfd::ExportIpcHandle& request) {
  const BufferStore::Shared buffer = Find(request.handle);
  const std::optional<BufferName> name = buffer == nullptr ? std::nullopt : buffers_.Name(buffer);
  if (!name) return EINVAL;
  buffer->label().flags = request.flags;
  request.name = std::bit_cast<decltype(request.name)>(*name);
  return 0;
}

int Allocations::Import(kfd::ImportIpcHandle& request) {
  BufferStore::Shared buffer = buffers_.Import(std::bit_cast<BufferName>(request.name));
  if (buffer == nullptr || !IsPlace(request.address, buffer->bytes.size())) return EINVAL;
  request.flags = buffer->label().flags;
  request.mmap_offset = buffers_.MmapOffset(buffer);
  request.handle = Add({std::move(buffer), request.address, true});
  return 0;
}

}  // namespace wavejit::device
