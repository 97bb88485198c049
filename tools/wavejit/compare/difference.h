#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lib/support/element_type.h"

namespace wavejit::cli {

// With neither, elements must have the same bits.
struct Tolerance {
  std::optional<double> absolute;
  std::optional<double> relative;  // Of the larger magnitude.
};

struct Difference {
  uint64_t count = 0;
  uint64_t first = 0;  // This and the next two are about the first element that differs.
  std::string a;
  std::string b;
  double largest = 0;  // Among all finite elements, even those within the tolerance.
};

Difference CompareElements(const ElementType& type, std::span<const uint8_t> a,
                           std::span<const uint8_t> b, const Tolerance& tolerance);

}  // namespace wavejit::cli
