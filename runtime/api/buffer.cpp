#include "runtime/api/buffer.h"

#include <sys/mman.h>

#include <utility>

#include "absl/strings/str_cat.h"
#include "runtime/api/boundary.h"
#include "runtime/device/host_memory.h"

namespace wavejit {
namespace {

constexpr uint64_t kPageBytes = 4096;
constexpr size_t kHugePageBytes = size_t{2} << 20;

absl::Status OutOfMemory(size_t size) {
  return absl::ResourceExhaustedError(
      absl::StrCat("out of memory: cannot allocate a buffer of ", size, " bytes"));
}

New<wavejit_buffer> NewBuffer(absl::StatusOr<MappedBuffer::Shared> buffer) {
  WAVEJIT_RETURN_IF_ERROR(buffer.status());
  return std::make_unique<wavejit_buffer>(*std::move(buffer));
}

}  // namespace

absl::StatusOr<Mapping> HostMemory(const void* host, size_t size, bool writable) {
  if (size != 0) WAVEJIT_REQUIRE(host);
  if (size > PTRDIFF_MAX) {
    return absl::InvalidArgumentError(absl::StrCat("no host memory has ", size, " bytes"));
  }
  return Mapping{
      .size = size, .host = static_cast<uint8_t*>(const_cast<void*>(host)), .writable = writable};
}

absl::StatusOr<MappedBuffer::Shared> MappedBuffer::Allocate(std::shared_ptr<DeviceState> device,
                                                            size_t size, bool is_sparse) {
  // Linux grants more than it has, and then kills the process that uses it.
  static const uint64_t host_bytes = device::HostMemoryBytes();
  if (!is_sparse && (size > host_bytes || device->allocated_bytes + size > host_bytes))
    return OutOfMemory(size);
  auto buffer = std::make_shared<MappedBuffer>(std::move(device));
  const size_t length = std::max<size_t>(size, 1);
  void* host = mmap(nullptr, length, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | (is_sparse ? MAP_NORESERVE : 0), -1, 0);
  if (host == MAP_FAILED) return OutOfMemory(size);
  if (size >= 2 * kHugePageBytes)
    madvise(host, length, is_sparse ? MADV_NOHUGEPAGE : MADV_HUGEPAGE);
  buffer->owned_bytes_ = length;
  buffer->range_.device().allocated_bytes += length;
  const Mapping whole = {.size = size, .host = static_cast<uint8_t*>(host)};
  WAVEJIT_RETURN_IF_ERROR(buffer->Map({&whole, 1}));
  return buffer;
}

absl::StatusOr<MappedBuffer::Shared> MappedBuffer::Register(std::shared_ptr<DeviceState> device,
                                                            std::span<const Mapping> pieces,
                                                            bool at_host_address) {
  auto buffer = std::make_shared<MappedBuffer>(std::move(device));
  WAVEJIT_RETURN_IF_ERROR(buffer->Map(pieces, at_host_address));
  return buffer;
}

MappedBuffer::~MappedBuffer() {
  range_.Release();
  if (owned_bytes_ == 0) return;
  munmap(mapping_.host, owned_bytes_);
  range_.device().allocated_bytes -= owned_bytes_;
}

absl::Status MappedBuffer::Map(std::span<const Mapping> pieces, bool at_host_address) {
  mapping_ = pieces.front();
  for (const Mapping& piece : pieces.subspan(1)) mapping_.size += piece.size;
  // With the same offset in its page, an access is as aligned on the host as on the GPU.
  const uint64_t page_offset = reinterpret_cast<uintptr_t>(mapping_.host) % kPageBytes;
  WAVEJIT_RETURN_IF_ERROR(range_.Reserve(page_offset + mapping_.size));
  uint64_t address = mapping_.address =
      at_host_address ? reinterpret_cast<uintptr_t>(mapping_.host) : range_.start() + page_offset;
  for (Mapping piece : pieces) {
    piece.address = std::exchange(address, address + piece.size);
    WAVEJIT_RETURN_IF_ERROR(range_.Map(
        piece, absl::StrCat("the buffer at 0x", absl::Hex(piece.address, absl::kZeroPad12))));
  }
  return absl::OkStatus();
}

}  // namespace wavejit

wavejit_status wavejit_buffer_allocate(wavejit_device* device, size_t size,
                                       wavejit_buffer** buffer) {
  return wavejit::GuardNew(buffer, [&]() -> wavejit::New<wavejit_buffer> {
    WAVEJIT_REQUIRE(device);
    return wavejit::NewBuffer(wavejit::MappedBuffer::Allocate(device->shared, size));
  });
}

wavejit_status wavejit_buffer_register(wavejit_device* device, void* host, size_t size,
                                       uint32_t flags, wavejit_buffer** buffer) {
  return wavejit::GuardNew(buffer, [&]() -> wavejit::New<wavejit_buffer> {
    WAVEJIT_REQUIRE(device);
    if ((flags & ~uint32_t{WAVEJIT_READ_ONLY}) != 0) {
      return absl::InvalidArgumentError(absl::StrCat("unknown flags 0x", absl::Hex(flags)));
    }
    WAVEJIT_ASSIGN_OR_RETURN(const wavejit::Mapping memory,
                             wavejit::HostMemory(host, size, (flags & WAVEJIT_READ_ONLY) == 0));
    return wavejit::NewBuffer(wavejit::MappedBuffer::Register(device->shared, {&memory, 1}));
  });
}

void wavejit_buffer_destroy(wavejit_buffer* buffer) { delete buffer; }

wavejit_status wavejit_buffer_get_memory(const wavejit_buffer* buffer, wavejit_memory* memory) {
  return wavejit::Guard([&] {
    WAVEJIT_REQUIRE(buffer);
    WAVEJIT_REQUIRE(memory);
    const wavejit::Mapping& mapping = buffer->shared->mapping();
    *memory = {mapping.host, mapping.address, mapping.size};
    return absl::OkStatus();
  });
}
