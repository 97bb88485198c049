// The C ABI of remu, tinygrad's RDNA3 emulator. libwavejit_remu.so has it, and
// wavejit_wave_compare() takes any library that does. Addresses are host addresses.
#ifndef WAVEJIT_REMU_H_
#define WAVEJIT_REMU_H_

// NOLINTBEGIN(modernize-*,readability-identifier-naming,performance-enum-size): this is C.
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

enum { REMU_LANES = 32, REMU_SGPRS = 128, REMU_VGPRS = 256 };

// What wave_step gives. Any other value is an error too.
enum {
  REMU_CONTINUE = 0,
  REMU_PAST_THE_END = 1,
  REMU_ENDED = -1,
  REMU_BARRIER = -2,
  REMU_ERROR = -99,
};

typedef struct remu_snapshot {
  uint32_t pc;  // In dwords from the start of the code.
  uint32_t scc;
  uint32_t vcc;
  uint32_t exec;
  uint32_t sgpr[REMU_SGPRS];  // 106 and 126 are not VCC and EXEC: they only keep what was set.
  uint32_t vgpr[REMU_LANES][REMU_VGPRS];
} remu_snapshot;

// Runs gx * gy * gz workgroups of lx * ly * lz work-items, with `args` in s[0:1]. 0 is success.
int32_t run_asm(const char* lib, uint32_t size, uint32_t gx, uint32_t gy, uint32_t gz, uint32_t lx,
                uint32_t ly, uint32_t lz, const uint64_t* args);

// A wave whose registers are all zero, but for `lanes` bits of EXEC. NULL for bad arguments.
void* wave_create(const char* lib, uint32_t size, uint32_t lanes);
int32_t wave_step(void* wave);
void wave_get_snapshot(const void* wave, remu_snapshot* snapshot);
// An index out of range does nothing.
void wave_set_sgpr(void* wave, uint32_t index, uint32_t value);
void wave_set_vgpr(void* wave, uint32_t lane, uint32_t index, uint32_t value);
// Keeps the first `bytes` of LDS and zeroes the rest.
void wave_init_lds(void* wave, uint32_t bytes);
void wave_free(void* wave);

#pragma GCC visibility pop
#ifdef __cplusplus
}  // extern "C"
#endif
// NOLINTEND(modernize-*,readability-identifier-naming,performance-enum-size)

#endif  // WAVEJIT_REMU_H_
