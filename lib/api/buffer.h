#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "lib/api/device.h"

namespace wavejit {

// Host memory at GPU addresses of its own.
class MappedBuffer {
 public:
  using Shared = std::shared_ptr<const MappedBuffer>;

  static absl::StatusOr<Shared> Allocate(std::shared_ptr<DeviceState> device, size_t size);
  static absl::StatusOr<Shared> Register(std::shared_ptr<DeviceState> device, void* host,
                                         size_t size, bool writable);

  explicit MappedBuffer(std::shared_ptr<DeviceState> device) : range_(std::move(device)) {}
  ~MappedBuffer();

  const AddressRange& range() const { return range_; }
  const Mapping& mapping() const { return mapping_; }
  // What faults call it.
  std::string Name() const;

 private:
  absl::Status Map();

  AddressRange range_;
  Mapping mapping_;
  size_t owned_bytes_ = 0;
};

}  // namespace wavejit

struct wavejit_buffer {
  wavejit::MappedBuffer::Shared shared;
};
