#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wavejit::print {

// printf's arguments, as a kernel has laid them out.
class Arguments {
 public:
  // HIP's: each number has eight bytes, and a string is padded to a multiple of that.
  explicit Arguments(std::string_view bytes) : bytes_(bytes) {}
  // OpenCL's: each has the size that the metadata gives.
  Arguments(std::string_view bytes, const std::vector<uint32_t>& sizes)
      : bytes_(bytes), sizes_(&sizes) {}

  // Both give nothing if no argument is left.
  std::optional<std::string_view> NextNumber();
  std::optional<std::string_view> NextString();

 private:
  std::optional<std::string_view> Take(size_t bytes);

  std::string_view bytes_;
  const std::vector<uint32_t>* sizes_ = nullptr;
  size_t taken_ = 0;
};

// C's printf, with OpenCL's vectors. A conversion that is unknown or has no argument stays as text.
std::string Format(std::string_view format, Arguments arguments);

}  // namespace wavejit::print
