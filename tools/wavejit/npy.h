// NumPy's .npy format, versions 1 to 3 (numpy.lib.format).
#pragma once

#include <cstdint>
#include <istream>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace wavejit::cli {

// An array as kernels see it: little-endian and in C order.
struct ArrayFormat {
  static ArrayFormat Flat(const std::string& numpy_type, uint64_t count) {
    return {"'" + numpy_type + "'", {count}};
  }

  std::string dtype;  // A Python literal in UTF-8, as in "'<f4'".
  std::vector<uint64_t> shape;
};

// How a file stores an array.
struct NpyLayout {
  ArrayFormat format;
  uint64_t item_bytes = 1;
  uint64_t data_bytes = 0;
  uint64_t swapped_bytes = 1;  // The width of its big-endian words, or 1.
  bool fortran_order = false;
};

bool IsNpyPath(const std::string& path);

// Leaves the stream at the data.
absl::StatusOr<NpyLayout> ReadNpyHeader(std::istream& file);
// Rearranges a file's data to match layout.format.
void ToKernelOrder(const NpyLayout& layout, std::span<uint8_t> data);

// The bytes that go before the data.
std::string NpyHeader(const ArrayFormat& format);

}  // namespace wavejit::cli
