#pragma once

#include <cstdint>
#include <cstring>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/loader/source.h"
#include "test/catch.h"

namespace wavejit {

// A folder that is removed with its files.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  std::string Path(const std::string& name) const { return path_ / name; }
  std::string Write(const std::string& name, std::string_view text) const;

 private:
  std::filesystem::path path_;
};

// Compiles OpenCL C as `wavejit run` does.
std::vector<uint8_t> Compile(std::string_view source, const std::vector<std::string>& options = {});

// Two kernels: scale(global float* out, const global float* in, char bias, float factor, long n)
// and tile(global int* out, local int* extra), which has 256 bytes of LDS and requires 8x8x1.
const std::vector<uint8_t>& SampleElf(unsigned version, bool relocatable = false);

// A kernel named k, with a descriptor that has the given directives besides those it must.
std::string FullAssembly(const std::string& directives = "");

template <typename T>
T Read(std::span<const uint8_t> bytes, uint64_t offset) {
  REQUIRE(offset + sizeof(T) <= bytes.size());
  T value;
  std::memcpy(&value, &bytes[offset], sizeof(T));
  return value;
}

}  // namespace wavejit
