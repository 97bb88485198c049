#include "tools/wavejit/input_array.h"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <utility>

#include "tools/wavejit/errors.h"

namespace wavejit::cli {
namespace {

absl::StatusOr<DeviceArray> ReadStream(const Device& device, std::istream& file, bool is_npy) {
  const auto size = static_cast<uint64_t>(file.seekg(0, std::ios::end).tellg());
  if (!file.seekg(0)) return BadInput("its size is unknown");
  NpyLayout layout = {.format = ArrayFormat::Flat("|u1", size), .data_bytes = size};
  if (is_npy) {
    WAVEJIT_ASSIGN_OR_RETURN(layout, ReadNpyHeader(file));
    const uint64_t present = size - static_cast<uint64_t>(file.tellg());
    if (present != layout.data_bytes) {
      return BadInput("it is ", present < layout.data_bytes ? "truncated" : "longer than one array",
                      ": its header describes ", layout.data_bytes, " bytes, and ", present,
                      " follow");
    }
  }
  Buffer buffer(device, layout.data_bytes);
  const auto data = Elements<char>(buffer.memory());
  if (!file.read(data.data(), std::ssize(data))) return BadInput("it ended early");
  ToKernelOrder(layout, Elements(buffer.memory()));
  return DeviceArray{std::move(buffer), std::move(layout.format)};
}

absl::StatusOr<DeviceArray> Read(const Device& device, const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) return BadInput(std::strerror(errno));
  const std::filesystem::file_status status = std::filesystem::status(path);
  if (is_regular_file(status)) return ReadStream(device, file, IsNpyPath(path));
  if (is_directory(status)) return BadInput("it is a directory");
  if (!is_fifo(status)) return BadInput("it is neither a file nor a pipe");
  std::stringstream whole;
  whole << file.rdbuf();
  // An empty pipe and a copy that ran out of memory both set failbit.
  if (file.peek() != std::ifstream::traits_type::eof()) return BadInput("out of memory");
  whole.clear();
  return ReadStream(device, whole, IsNpyPath(path));
}

}  // namespace

absl::StatusOr<DeviceArray> ReadArray(const Device& device, const std::string& path) {
  absl::StatusOr<DeviceArray> array = Read(device, path);
  if (!array.ok()) return Within("cannot read '" + path + "'", array.status());
  return array;
}

}  // namespace wavejit::cli
