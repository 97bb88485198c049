#pragma once

#include <array>

#include "wavejit/wavejit.h"

namespace wavejit::cli {

inline const char* FidelityName(wavejit_fidelity fidelity) {
  return std::array{"exact", "approximate", "unsupported", "undecodable"}.at(fidelity);
}

}  // namespace wavejit::cli
