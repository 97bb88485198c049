#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "lib/isa/target.h"
#include "runtime/exec/dispatch.h"

namespace wavejit::device {

inline constexpr unsigned kMaxGpus = 16;
inline constexpr unsigned kWaveSyncResources = 64;
// The numbers of the first GPU's render node, as a character device.
inline constexpr unsigned kDrmMajor = 226;
inline constexpr unsigned kFirstRenderMinor = 128;

// One row of specs/devices.json. Models live as long as the process.
struct Model {
  std::string name;
  const Target* target;
  uint32_t device_id, revision, family;
  uint32_t external_revision;  // How Mesa knows the chip. 0 if RADV does not drive it.
  uint32_t compute_units, dies, shader_engines, arrays_per_engine;
  uint32_t simds_per_unit, waves_per_simd, clock_mhz;
  uint32_t memory_gib, memory_bus_bits, memory_mhz, l2_kib;
  std::map<std::string, std::array<uint32_t, 3>> blocks;  // The versions of its IP blocks.
  bool is_integrated = false;

  uint64_t memory_bytes() const { return uint64_t{memory_gib} << 30; }
  uint32_t arrays() const { return shader_engines * arrays_per_engine; }
  uint32_t units_per_array() const { return (compute_units + arrays() - 1) / arrays(); }
  uint32_t generation() const { return blocks.at("gc")[0]; }
};

// The error lists the targets that have a model.
absl::StatusOr<const Model*> FindModel(std::string_view target);

// The target's own, or else the one whose number is nearest.
const Model& NearestModel(const Target& target);

// That model's.
Chip ChipOf(const Target& target);

// How the driver names the GPU at this index.
inline uint32_t GpuId(unsigned index) { return 0x5700 + index; }
// The reverse. Nothing for an id that none of `count` GPUs has.
inline std::optional<unsigned> GpuIndex(uint32_t id, uint64_t count) {
  return id - GpuId(0) < count ? std::optional(id - GpuId(0)) : std::nullopt;
}

}  // namespace wavejit::device
