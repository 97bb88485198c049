#include "runtime/check/shadow.h"

#include <sys/mman.h>

#include <algorithm>
#include <new>
#include <utility>

namespace wavejit::check {
namespace {

constexpr size_t kFirstBlockBytes = size_t{256} << 10;
constexpr size_t kLargestBlockBytes = size_t{64} << 20;

}  // namespace

Shadow::~Shadow() {
  for (const std::span<uint8_t> block : blocks_) munmap(block.data(), block.size());
}

// With small host pages, their faults take a third of a streaming kernel's time.
Plane Shadow::NewPlane(unsigned cells) {
  const size_t row = cells + Plane::kSpareCells;
  if (free_.size() < 2 * row * sizeof(uint32_t)) {
    const size_t bytes = blocks_.empty() ? kFirstBlockBytes
                                         : std::min(16 * blocks_.back().size(), kLargestBlockBytes);
    void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    madvise(start, bytes, MADV_HUGEPAGE);
    free_ = blocks_.emplace_back(static_cast<uint8_t*>(start), bytes);
  }
  auto* taken = reinterpret_cast<uint32_t*>(free_.data());
  free_ = free_.subspan(2 * row * sizeof(uint32_t));
  return {taken, taken + row};
}

void Shadow::Refine(Page& page, unsigned shift) {
  const unsigned split = std::exchange(page.shift, shift) - shift;
  for (Plane* plane : {&page.writes, &page.reads, &page.other_reads}) {
    if (plane->IsUntouched()) continue;
    const Plane coarse = std::exchange(*plane, NewPlane(page.cells()));
    for (unsigned i = 0; i < page.cells(); ++i) {
      plane->segments[i] = coarse.segments[i >> split];
      plane->details[i] = coarse.details[i >> split];
    }
  }
}

}  // namespace wavejit::check
