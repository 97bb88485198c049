// Has remu's stepping ABI and a few instructions, most of them wrong.
#include <cstdlib>
#include <cstring>

#include "wavejit/remu.h"

namespace {

// A comparison makes one wave in a process.
const char* code;
remu_snapshot state;

}  // namespace

void* wave_create(const char* lib, uint32_t /*size*/, uint32_t lanes) {
  code = lib;
  state.exec = UINT32_MAX >> (REMU_LANES - lanes);
  return &state;
}

int32_t wave_step(void* /*wave*/) {
  uint32_t word = 0;
  std::memcpy(&word, code + size_t{4} * state.pc++, sizeof word);
  switch (word) {
    case 0x7e020300:  // v_mov_b32 v1, v0
      for (uint32_t* lane : state.vgpr) lane[1] = lane[0];
      return REMU_CONTINUE;
    case 0x4a060100:  // v_add_nc_u32 v3, v0, v0
      for (uint32_t* lane : state.vgpr) lane[3] = 2 * lane[0];
      ++state.vgpr[5][3];
      return REMU_CONTINUE;
    case 0xbe940087:  // s_mov_b32 s20, 7
    case 0xbeea0084:  // s_mov_b32 vcc_lo, 4
    case 0xbefe0083:  // s_mov_b32 exec_lo, 3
    case 0xbf068080:  // s_cmp_eq_u32 0, 0
    case 0xbfa00001:  // s_branch 1
    case 0xbfbd0000:  // s_barrier
      return REMU_CONTINUE;
    case 0xbfb00000:  // s_endpgm
      return REMU_ENDED;
    default:
      std::abort();
  }
}

void wave_get_snapshot(const void* /*wave*/, remu_snapshot* snapshot) { *snapshot = state; }
void wave_set_sgpr(void* /*wave*/, uint32_t index, uint32_t value) { state.sgpr[index] = value; }
void wave_set_vgpr(void* /*wave*/, uint32_t lane, uint32_t index, uint32_t value) {
  state.vgpr[lane][index] = value;
}
void wave_init_lds(void* /*wave*/, uint32_t /*bytes*/) {}
