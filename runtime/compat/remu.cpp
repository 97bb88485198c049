// remu's ABI over the public API. It has no way to return a message, so errors are printed.
#include "wavejit/remu.h"

#include <algorithm>
#include <cstdio>
#include <iterator>
#include <new>

#include "wavejit/wavejit.h"

namespace {

constexpr uint32_t kVcc = 106;
constexpr uint32_t kExec = 126;
// remu is told neither size, and grows both as they are used.
constexpr uint32_t kLdsBytes = 64 << 10;
constexpr uint32_t kScratchBytes = 64 << 10;

struct Wave {
  wavejit_wave* handle = nullptr;
  uint64_t entry = 0;
  uint32_t size = 0;
  uint32_t unused_vcc_slot = 0;
  uint32_t unused_exec_slot = 0;

  wavejit_wave_state State() const {
    wavejit_wave_state state = {.struct_size = sizeof state};
    wavejit_wave_get_state(handle, &state);
    return state;
  }
};

wavejit_status Printed(wavejit_status status) {
  if (status != WAVEJIT_OK) std::fprintf(stderr, "wavejit: %s\n", wavejit_last_error());
  return status;
}

wavejit_bare_launch LaunchOf(const char* code, uint32_t size) {
  return {.struct_size = sizeof(wavejit_bare_launch),
          .target = "gfx1151",
          .code = code,
          .code_size = size,
          .groups = {1, 1, 1},
          .block = {1, 1, 1},
          .lds_bytes = kLdsBytes,
          .scratch_bytes = kScratchBytes};
}

}  // namespace

int32_t run_asm(const char* lib, uint32_t size, uint32_t gx, uint32_t gy, uint32_t gz, uint32_t lx,
                uint32_t ly, uint32_t lz, const uint64_t* args) {
  const auto address = reinterpret_cast<uintptr_t>(args);
  const uint32_t sgprs[] = {static_cast<uint32_t>(address), static_cast<uint32_t>(address >> 32)};
  const uint32_t rank = gz != 1 ? 3 : gy != 1 ? 2 : 1;
  wavejit_bare_launch launch = LaunchOf(lib, size);
  std::ranges::copy(std::initializer_list{gx, gy, gz}, launch.groups);
  std::ranges::copy(std::initializer_list{lx, ly, lz}, launch.block);
  launch.sgpr_count = std::size(sgprs);
  launch.sgprs = sgprs;
  launch.group_id_mask = (1U << rank) - 1;
  launch.group_id_sgpr = 16 - rank;
  return Printed(wavejit_bare_run(&launch));
}

void* wave_create(const char* lib, uint32_t size, uint32_t lanes) {
  if (lanes > REMU_LANES) {
    std::fprintf(stderr, "wavejit: a wave has at most %d lanes, not %u\n", REMU_LANES, lanes);
    return nullptr;
  }
  wavejit_bare_launch launch = LaunchOf(lib, size);
  launch.block[0] = lanes;
  Wave wave = {.size = size};
  if (Printed(wavejit_bare_wave_create(&launch, &wave.handle)) != WAVEJIT_OK) return nullptr;
  const wavejit_wave_state state = wave.State();
  wave.entry = state.pc;
  std::fill_n(state.vgprs, REMU_LANES, 0);  // No work-item ids.
  Wave* made = new (std::nothrow) Wave(wave);
  if (made == nullptr) wavejit_wave_destroy(wave.handle);
  return made;
}

int32_t wave_step(void* wave) {
  if (wave == nullptr) return REMU_ERROR;
  const Wave& self = *static_cast<Wave*>(wave);
  if (self.State().pc - self.entry >= self.size) return REMU_PAST_THE_END;
  wavejit_step step = WAVEJIT_STEP_CONTINUE;
  if (Printed(wavejit_wave_step(self.handle, &step)) != WAVEJIT_OK) return REMU_ERROR;
  if (step == WAVEJIT_STEP_ENDED) return REMU_ENDED;
  return step == WAVEJIT_STEP_BARRIER ? REMU_BARRIER : REMU_CONTINUE;
}

void wave_get_snapshot(const void* wave, remu_snapshot* snapshot) {
  if (wave == nullptr || snapshot == nullptr) return;
  const Wave& self = *static_cast<const Wave*>(wave);
  const wavejit_wave_state state = self.State();
  snapshot->pc = (state.pc - self.entry) / 4;
  snapshot->scc = state.scc;
  snapshot->vcc = state.sgprs[kVcc];
  snapshot->exec = state.sgprs[kExec];
  std::copy_n(state.sgprs, REMU_SGPRS, snapshot->sgpr);
  snapshot->sgpr[kVcc] = self.unused_vcc_slot;
  snapshot->sgpr[kExec] = self.unused_exec_slot;
  for (size_t lane = 0; lane < REMU_LANES; ++lane) {
    for (size_t index = 0; index < REMU_VGPRS; ++index) {
      snapshot->vgpr[lane][index] = state.vgprs[index * REMU_LANES + lane];
    }
  }
}

void wave_set_sgpr(void* wave, uint32_t index, uint32_t value) {
  if (wave == nullptr || index >= REMU_SGPRS) return;
  Wave& self = *static_cast<Wave*>(wave);
  if (index == kVcc) {
    self.unused_vcc_slot = value;
  } else if (index == kExec) {
    self.unused_exec_slot = value;
  } else {
    self.State().sgprs[index] = value;
  }
}

void wave_set_vgpr(void* wave, uint32_t lane, uint32_t index, uint32_t value) {
  if (wave == nullptr || lane >= REMU_LANES || index >= REMU_VGPRS) return;
  static_cast<Wave*>(wave)->State().vgprs[index * REMU_LANES + lane] = value;
}

void wave_init_lds(void* wave, uint32_t bytes) {
  if (wave == nullptr) return;
  const wavejit_wave_state state = static_cast<Wave*>(wave)->State();
  std::fill(state.lds + std::min(bytes, state.lds_bytes), state.lds + state.lds_bytes, 0);
}

void wave_free(void* wave) {
  if (wave == nullptr) return;
  wavejit_wave_destroy(static_cast<Wave*>(wave)->handle);
  delete static_cast<Wave*>(wave);
}
