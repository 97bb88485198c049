#pragma once

#include <string>

#include "absl/status/status.h"

namespace wavejit::jit {

// The CPU that code is generated for. WAVEJIT_HOST=avx2 lowers an AVX-512 host to AVX2, and
// WAVEJIT_HOST=avx2x2 runs the IR for AVX-512 on pairs of AVX2 vectors.
struct Host {
  std::string cpu;
  std::string features;
  unsigned chunk_lanes;  // Dwords in a vector.
  absl::Status status;   // An error if the CPU cannot run generated code.
  bool halves_vectors = false;
};

const Host& TheHost();

}  // namespace wavejit::jit
