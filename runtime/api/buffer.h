#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "absl/status/statusor.h"
#include "runtime/api/device.h"

namespace wavejit {

// Checks a caller's memory, and describes it. It has no address yet.
absl::StatusOr<Mapping> HostMemory(const void* host, size_t size, bool writable);

// Host memory at GPU addresses of its own.
class MappedBuffer {
 public:
  using Shared = std::shared_ptr<const MappedBuffer>;

  // Little of a sparse buffer is ever touched.
  static absl::StatusOr<Shared> Allocate(std::shared_ptr<DeviceState> device, size_t size,
                                         bool is_sparse = false);
  // The pieces follow one another on the host, and differ in whether they are writable.
  static absl::StatusOr<Shared> Register(std::shared_ptr<DeviceState> device,
                                         std::span<const Mapping> pieces,
                                         bool at_host_address = false);

  explicit MappedBuffer(std::shared_ptr<DeviceState> device) : range_(std::move(device)) {}
  ~MappedBuffer();

  const AddressRange& range() const { return range_; }
  const Mapping& mapping() const { return mapping_; }

 private:
  absl::Status Map(std::span<const Mapping> pieces, bool at_host_address = false);

  AddressRange range_;
  Mapping mapping_;
  size_t owned_bytes_ = 0;
};

}  // namespace wavejit

struct wavejit_buffer {
  wavejit::MappedBuffer::Shared shared;
};
