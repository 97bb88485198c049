#include "runtime/check/shadow.h"

#include <sys/mman.h>

#include <algorithm>
#include <new>

namespace wavejit::check {
namespace {

constexpr size_t kFirstBlockBytes = size_t{256} << 10;
constexpr size_t kLargestBlockBytes = size_t{64} << 20;

}  // namespace

Shadow::~Shadow() {
  for (const std::span<uint8_t> block : blocks_) munmap(block.data(), block.size());
}

// With small host pages, their faults take a third of a streaming kernel's time.
Plane::Cells* Shadow::NewCells() {
  if (free_.size() < sizeof(Plane::Cells)) {
    const size_t bytes = blocks_.empty() ? kFirstBlockBytes
                                         : std::min(16 * blocks_.back().size(), kLargestBlockBytes);
    void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    madvise(start, bytes, MADV_HUGEPAGE);
    free_ = blocks_.emplace_back(static_cast<uint8_t*>(start), bytes);
  }
  uint8_t* taken = free_.data();
  free_ = free_.subspan(sizeof(Plane::Cells));
  return reinterpret_cast<Plane::Cells*>(taken);
}

}  // namespace wavejit::check
