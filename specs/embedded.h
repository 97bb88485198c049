#pragma once

#include <span>
#include <string_view>

namespace wavejit {

struct SpecFile {
  std::string_view path;
  std::string_view text;
};

// Every file under specs/, as it was at build time.
std::span<const SpecFile> EmbeddedSpecs();

}  // namespace wavejit
