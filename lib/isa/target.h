#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace wavejit {

inline constexpr unsigned kFirstAgpr = 256;

// Each says one thing of a target, and none stands for a generation.
struct Features {
  bool agprs = false;                // Accumulation registers.
  bool architected_scratch = false;  // Hardware finds a wave's scratch, with no offset in an SGPR.
  bool async_lds_stores = false;     // Copies out of LDS may overtake the stores that fill it.
  bool clusters = false;             // Of workgroups.
  bool group_ids_in_ttmp = false;
  bool ieee_mode = false;      // MODE has the bits IEEE and DX10_CLAMP.
  bool m0_is_s124 = false;     // Elsewhere it is 125.
  bool memory_scopes = false;  // Accesses name a scope, in place of GLC and SLC.
  bool named_barriers = false;
  bool preload_prologue = false;  // Code with preloaded arguments starts with some to skip.
  bool sdwa = false;
  bool shared_dual_sources = false;  // See dual_sources.h.
  bool short_lds_counter = false;    // It has four bits, and others have six.
  bool split_barrier = false;        // It is signalled and waited for apart.
  bool split_wait_counters = false;
  bool sramecc = false;
  bool true16 = false;           // Operands can name the halves of a register.
  bool unordered_loads = false;  // Vector loads may write a register in any order.
  bool vgpr_banks = false;       // There are VGPRs past v255.
  bool vgpr_granule_16 = false;  // Descriptors count VGPRs in sixteens.
  bool wave64 = false;
  bool wave_index_in_group_info = false;
  bool whole_lds_reads = false;       // A load that is partly out of range gives only zeros.
  bool wide_user_sgpr_count = false;  // Its field in a descriptor has six bits.

  bool operator==(const Features&) const = default;
};

// One row of specs/targets.json. Targets live as long as the process.
struct Target {
  std::string name;
  std::string generation;     // Names its pcode.
  unsigned wave_size;         // The default.
  unsigned vector_registers;  // AGPRs, if it has any, are numbered from 256.
  uint32_t lds_bytes;         // The most that one workgroup may use.
  uint32_t lds_granule;       // A workgroup's LDS is a multiple of this.
  Features features;

  uint32_t LdsAllocation(uint32_t bytes) const {
    return (bytes + lds_granule - 1) / lds_granule * lds_granule;
  }
  unsigned widest_wave() const { return features.wave64 ? 64 : 32; }
  absl::Status CheckWaveSize(unsigned lanes) const;
  // Such as v5 or a3.
  std::string VectorName(unsigned number) const;
};

std::span<const Target> AllTargets();

// Ignores a suffix such as ":xnack-". The error lists the supported targets.
absl::StatusOr<const Target*> FindTarget(std::string_view name);

}  // namespace wavejit
