#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "lib/loader/code_object.h"
#include "lib/machine/address_space.h"

namespace wavejit {

inline constexpr uint64_t kImageAlignment = 1 << 16;

// A code object in memory, relocated for one GPU address, with its own device globals.
class Image {
 public:
  struct Segment {
    Mapping mapping;
    std::string name;
  };

  // `base` is a multiple of kImageAlignment, with room for code.image_size bytes.
  static absl::StatusOr<Image> Load(const CodeObject& code, uint64_t base);

  uint64_t base() const { return base_; }
  // Indexed by the offsets of sections and symbols. It stays in place when the Image moves.
  std::span<uint8_t> bytes() const { return {memory_.get(), size_}; }
  // What to put in an AddressSpace.
  const std::vector<Segment>& segments() const { return segments_; }

 private:
  struct Free {
    void operator()(uint8_t* memory) const { std::free(memory); }
  };

  uint64_t base_ = 0;
  uint64_t size_ = 0;
  std::unique_ptr<uint8_t, Free> memory_;
  std::vector<Segment> segments_;
};

}  // namespace wavejit
