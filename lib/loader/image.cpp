#include "lib/loader/image.h"

#include <algorithm>
#include <cstring>

#include "absl/strings/str_cat.h"

namespace wavejit {

absl::StatusOr<Image> Image::Load(const CodeObject& code, uint64_t base) {
  if (base % kImageAlignment != 0) {
    return absl::InvalidArgumentError(
        absl::StrCat("an image's address must be a multiple of ", kImageAlignment));
  }
  // Scalar loads may read on to the end of a line.
  constexpr uint64_t kLineBytes = 64;
  Image image;
  image.base_ = base;
  image.size_ = code.image_size;
  // Pages of a large .bss cost nothing until they are touched.
  image.memory_.reset(static_cast<uint8_t*>(std::calloc(code.image_size + kLineBytes, 1)));
  if (!image.memory_) {
    return absl::ResourceExhaustedError(
        absl::StrCat("cannot allocate the code object's ", code.image_size, " bytes"));
  }
  for (const Section& section : code.sections) {
    uint8_t* host = image.memory_.get() + section.offset;
    std::ranges::copy(section.bytes, host);
    image.segments_.push_back({{base + section.offset, section.size, host, section.writable},
                               absl::StrCat("section ", section.name)});
  }
  for (const AddressFixup& fixup : code.fixups) {
    const uint64_t address = base + fixup.target;
    const uint64_t value = fixup.part == AddressFixup::Part::kHigh ? address >> 32 : address;
    std::memcpy(image.memory_.get() + fixup.place, &value,
                fixup.part == AddressFixup::Part::kWhole ? 8 : 4);
  }
  return image;
}

}  // namespace wavejit
