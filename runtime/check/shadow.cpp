#include "runtime/check/shadow.h"

#include <algorithm>
#include <utility>

namespace wavejit::check {

Page& Shadow::FindOrAdd(uint64_t number) {
  if (const auto found = pages_.find(number); found != pages_.end()) return found->second;
  before_new_page_(number);
  numbers_.insert(number);
  return pages_[number];
}

Plane Shadow::NewPlane(unsigned cells) {
  const size_t row = cells + Plane::kSpareCells;
  auto* taken = arena_.Allocate<uint32_t>(2 * row);
  std::fill_n(taken, row, 0);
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
