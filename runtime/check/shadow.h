// The last accesses to each byte of memory, for the race check.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <functional>

#include "absl/container/btree_set.h"
#include "absl/container/node_hash_map.h"
#include "runtime/check/arena.h"

namespace wavejit::check {

inline constexpr unsigned kPageBytes = 4096;

// Of pages or bytes, with both ends. It starts empty.
struct Interval {
  bool Holds(Interval other) const { return first <= other.first && other.last <= last; }
  bool Meets(Interval other) const { return first <= other.last && other.first <= last; }
  Interval With(Interval other) const {
    return {std::min(first, other.first), std::max(last, other.last)};
  }

  uint64_t first = UINT64_MAX;
  uint64_t last = 0;
};

// One access to a cell of memory.
struct Cell {
  struct Details {
    uint32_t is_atomic : 1;
    uint32_t is_shared : 1;  // Other lanes of the wave may have read it too.
    uint32_t instruction : 24;
    uint32_t lane : 6;
  };
  static constexpr uint32_t kOneLane = 1 << 26;  // In the bits of Details.

  // That may have made it.
  uint64_t lanes() const {
    return details.is_shared != 0 ? UINT64_MAX : uint64_t{1} << details.lane;
  }

  uint32_t segment;  // 0 if there was none.
  Details details;
};

// One kind of access to a page. It takes no memory until it has one.
struct Plane {
  static constexpr unsigned kSpareCells = 8;  // Vectors may reach past the last.
  inline static std::array<uint32_t, kPageBytes + kSpareCells> untouched = {};

  bool IsUntouched() const { return segments == untouched.data(); }
  Cell Get(unsigned at) const { return {segments[at], std::bit_cast<Cell::Details>(details[at])}; }

  uint32_t* segments = untouched.data();
  uint32_t* details = untouched.data();
};

// Its cells are dwords, until an access reaches only a part of one.
struct Page {
  unsigned cells() const { return kPageBytes >> shift; }

  Plane writes;
  Plane reads;
  Plane other_reads;          // One that the last read did not follow.
  uint8_t* values = nullptr;  // What was stored, in global memory. Others may change that.
  unsigned shift = 2;         // Of a cell's bytes.
};

// The pages of global memory, and the cells of every plane.
class Shadow {
 public:
  explicit Shadow(std::function<void(uint64_t number)> before_new_page)
      : before_new_page_(std::move(before_new_page)) {}

  Plane& Edit(const Page& page, Plane& plane) {
    if (plane.IsUntouched()) plane = NewPlane(page.cells());
    return plane;
  }
  void Set(const Page& page, Plane& plane, unsigned at, const Cell& cell) {
    Edit(page, plane).segments[at] = cell.segment;
    plane.details[at] = std::bit_cast<uint32_t>(cell.details);
  }
  uint8_t* Values(Page& page) {
    return page.values != nullptr ? page.values
                                  : page.values = arena_.Allocate<uint8_t>(kPageBytes);
  }
  // Splits the page's cells.
  void Refine(Page& page, unsigned shift);

  Page& PageAt(uint64_t number) {
    // Buffers start on large powers of two.
    Recent& recent = recent_[(number + (number >> 20) * 0x9e3779b1 / 4096) % recent_.size()];
    if (recent.number != number) recent = {number, &FindOrAdd(number)};
    return *recent.page;
  }
  const absl::btree_set<uint64_t>& numbers() const { return numbers_; }
  bool HasAny(Interval pages) const {
    const auto next = numbers_.lower_bound(pages.first);
    return next != numbers_.end() && *next <= pages.last;
  }

 private:
  struct Recent {
    uint64_t number = UINT64_MAX;
    Page* page = nullptr;
  };

  Page& FindOrAdd(uint64_t number);
  Plane NewPlane(unsigned cells);

  std::function<void(uint64_t)> before_new_page_;
  Arena arena_;
  std::array<Recent, 1024> recent_;
  absl::node_hash_map<uint64_t, Page> pages_;
  absl::btree_set<uint64_t> numbers_;
};

}  // namespace wavejit::check
