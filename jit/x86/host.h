#pragma once

#include <string>

#include "absl/status/status.h"

namespace wavejit::jit::x86 {

// The CPU that code is generated for. WAVEJIT_HOST=avx2 lowers an AVX-512 host to AVX2, and
// WAVEJIT_HOST=avx2x2 runs the IR for AVX-512 on pairs of AVX2 vectors.
struct Host {
  std::string cpu;
  std::string features;
  unsigned chunk_lanes;  // Dwords in a vector.
  absl::Status status;   // An error if the CPU cannot run generated code.
  bool halves_vectors = false;
};

struct Geometry {
  unsigned wave_size;
  unsigned chunk_lanes;  // How many dwords a host vector holds.

  bool uses_avx512 = false;     // Otherwise a chunk of 16 lanes is split in two after lowering.
  unsigned chunks_in_loop = 0;  // Inside a loop over them, where nothing may ask which lane it is.

  unsigned chunks() const { return chunks_in_loop != 0 ? chunks_in_loop : wave_size / chunk_lanes; }
  unsigned row_bytes() const { return 4 * wave_size; }
};

const Host& TheHost();

Geometry GeometryFor(const Host& host, unsigned wave_size);

}  // namespace wavejit::jit::x86
