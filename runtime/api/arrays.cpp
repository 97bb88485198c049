#include "runtime/api/arrays.h"

#include <algorithm>
#include <vector>

#include "lib/support/status_macros.h"

namespace wavejit {
namespace {

uintptr_t StartOf(const Array* array) { return reinterpret_cast<uintptr_t>(array->memory.host); }
uintptr_t EndOf(const Array* array) { return StartOf(array) + array->memory.size; }

// Cuts the memory that ends at `end` where it changes between writable and read-only.
std::vector<Mapping> PiecesOf(std::span<Array*> group, uintptr_t end) {
  std::vector<Mapping> pieces;
  uintptr_t done = StartOf(group[0]);
  const auto extend = [&](uintptr_t to, bool writable) {
    if (to <= done) return;
    if (pieces.empty() || pieces.back().writable != writable) {
      pieces.push_back(
          {.host = group[0]->memory.host + (done - StartOf(group[0])), .writable = writable});
    }
    pieces.back().size += to - done;
    done = to;
  };
  for (const Array* array : group) {
    if (!array->memory.writable) continue;
    extend(StartOf(array), false);
    extend(EndOf(array), true);
  }
  extend(end, false);
  return pieces;
}

absl::Status PlaceTogether(const std::shared_ptr<DeviceState>& device, std::span<Array*> group,
                           uintptr_t end, bool at_host_address) {
  const uintptr_t start = StartOf(group[0]);
  const bool is_written = std::ranges::any_of(group, [](Array* a) { return a->memory.writable; });
  // A buffer keeps its address if it can, since memory may hold pointers to it.
  const auto whole = std::ranges::find_if(group, [&](const Array* array) {
    return array->buffer != nullptr && StartOf(array) == start && EndOf(array) == end &&
           array->memory.writable == is_written;
  });
  MappedBuffer::Shared buffer;
  if (whole != group.end()) {
    buffer = (*whole)->buffer;
  } else if (group.size() == 1) {
    WAVEJIT_ASSIGN_OR_RETURN(
        buffer, MappedBuffer::Register(device, {&group[0]->memory, 1}, at_host_address));
  } else {
    WAVEJIT_ASSIGN_OR_RETURN(buffer,
                             MappedBuffer::Register(device, PiecesOf(group, end), at_host_address));
  }
  for (Array* array : group) {
    array->memory.address = buffer->mapping().address + (StartOf(array) - start);
    array->buffer = buffer;
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status PlaceArrays(const std::shared_ptr<DeviceState>& device, std::span<Array*> arrays,
                         bool at_host_addresses) {
  // An empty array overlaps nothing.
  std::ranges::sort(arrays, {},
                    [](Array* a) { return std::pair(a->memory.size != 0, StartOf(a)); });
  while (!arrays.empty()) {
    uintptr_t end = EndOf(arrays[0]);
    size_t count = 1;
    while (arrays[0]->memory.size != 0 && count < arrays.size() && StartOf(arrays[count]) < end) {
      end = std::max(end, EndOf(arrays[count++]));
    }
    WAVEJIT_RETURN_IF_ERROR(PlaceTogether(device, arrays.first(count), end, at_host_addresses));
    arrays = arrays.subspan(count);
  }
  return absl::OkStatus();
}

}  // namespace wavejit
