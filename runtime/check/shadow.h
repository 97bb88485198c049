// The last accesses to each dword of memory, for the race check.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/node_hash_map.h"

namespace wavejit::check {

inline constexpr unsigned kPageDwords = 1024;

// One access to a dword.
struct Cell {
  struct Details {
    uint32_t bytes : 4;
    uint32_t is_atomic : 1;
    uint32_t instruction : 21;
    uint32_t lane : 6;
  };
  static constexpr uint32_t kOneLane = 1 << 26;  // In the bits of Details.

  uint32_t segment;  // 0 if there was none.
  Details details;
};

// One kind of access to a page. It takes no memory until it has one.
class Plane {
 public:
  // Vectors may reach past the last dword.
  struct Cells {
    std::array<uint32_t, kPageDwords + 16> segments;
    std::array<uint32_t, kPageDwords + 16> details;
  };

  const Cells& cells() const { return *cells_; }
  Cell Get(unsigned at) const {
    return {cells_->segments[at], std::bit_cast<Cell::Details>(cells_->details[at])};
  }

 private:
  friend class Shadow;
  static constexpr Cells kUntouched = {};

  const Cells* cells_ = &kUntouched;
  Cells* own_ = nullptr;
};

struct Page {
  Plane writes;
  Plane reads;
  Plane other_reads;  // One that the last read did not follow.
  bool has_narrow_reads = false;
};

// The pages of global memory, and the cells of every plane.
class Shadow {
 public:
  Shadow() = default;
  Shadow(const Shadow&) = delete;
  ~Shadow();

  Plane::Cells& Edit(Plane& plane) {
    if (plane.own_ == nullptr) plane.cells_ = plane.own_ = NewCells();
    return *plane.own_;
  }
  void Set(Plane& plane, unsigned at, const Cell& cell) {
    Plane::Cells& cells = Edit(plane);
    cells.segments[at] = cell.segment;
    cells.details[at] = std::bit_cast<uint32_t>(cell.details);
  }

  Page& PageAt(uint64_t number) {
    // Buffers start on large powers of two.
    Recent& recent = recent_[(number + (number >> 20) * 0x9e3779b1 / 4096) % recent_.size()];
    if (recent.number != number) recent = {number, &pages_[number]};
    return *recent.page;
  }

 private:
  struct Recent {
    uint64_t number = UINT64_MAX;
    Page* page = nullptr;
  };

  Plane::Cells* NewCells();

  std::vector<std::span<uint8_t>> blocks_;
  std::span<uint8_t> free_;
  std::array<Recent, 1024> recent_;
  absl::node_hash_map<uint64_t, Page> pages_;
};

}  // namespace wavejit::check
