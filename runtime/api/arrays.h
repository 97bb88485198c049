#pragma once

#include <memory>
#include <span>

#include "runtime/api/buffer.h"

namespace wavejit {

// The memory of one pointer argument.
struct Array {
  Mapping memory;
  MappedBuffer::Shared buffer;  // What maps it, and perhaps more. Null until something does.
};

// Gives each array a buffer and an address, so that those that overlap on the host overlap on the
// device. Arrays that only touch stay far apart, so an overrun is still a fault.
absl::Status PlaceArrays(const std::shared_ptr<DeviceState>& device, std::span<Array*> arrays,
                         bool at_host_addresses);

}  // namespace wavejit
