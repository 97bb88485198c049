// C = A B on the matrix instructions. A is row-major, B column-major and C row-major.
// Define one of F16, BF16, FP8 and I8. The sums are floats, or ints for I8.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#if defined(F16) || defined(BF16)
#define ELEMENT_BYTES 2
#else
#define ELEMENT_BYTES 1
#endif

#ifdef I8
typedef int Sum;
#else
typedef float Sum;
#endif

// One instruction multiplies 16 rows by 16 columns. Each lane gives it a Fragment of one of each,
// and K_GROUPS groups of 16 lanes take consecutive fragments. A lane's sum i is in row SUM_ROW.
#if defined(__GFX11__)
#define WAVE 32
#define K_GROUPS 1
#define SUM_ROW(lane, i) (2 * (i) + (lane) / 16)
#if defined(F16)
typedef half16 Fragment;
#define MULTIPLY __builtin_amdgcn_wmma_f32_16x16x16_f16_w32
#elif defined(BF16)
typedef short16 Fragment;
#define MULTIPLY __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32
#elif defined(I8)
typedef int4 Fragment;
#define MULTIPLY(a, b, c) __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32(true, a, true, b, c, false)
#endif

#elif defined(__GFX12__)
#define WAVE 32
#define K_GROUPS 2
#define SUM_ROW(lane, i) ((lane) / 16 * 8 + (i))
#if defined(F16)
typedef half8 Fragment;
#define MULTIPLY __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12
#elif defined(BF16)
typedef short8 Fragment;
#define MULTIPLY __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32_gfx12
#elif defined(FP8)
typedef int2 Fragment;
#define MULTIPLY __builtin_amdgcn_wmma_f32_16x16x16_fp8_fp8_w32_gfx12
#elif defined(I8)
typedef int2 Fragment;
#define MULTIPLY(a, b, c) \
  __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32_gfx12(true, a, true, b, c, false)
#endif

#else
#define WAVE 64
#define K_GROUPS 4
#define SUM_ROW(lane, i) ((lane) / 16 * 4 + (i))
#if defined(F16)
typedef half4 Fragment;
#define MULTIPLY(a, b, c) __builtin_amdgcn_mfma_f32_16x16x16f16(a, b, c, 0, 0, 0)
#elif defined(BF16)
typedef short4 Fragment;
#define MULTIPLY(a, b, c) __builtin_amdgcn_mfma_f32_16x16x16bf16_1k(a, b, c, 0, 0, 0)
#elif defined(FP8) && !defined(__gfx90a__)
typedef long Fragment;
#define MULTIPLY(a, b, c) __builtin_amdgcn_mfma_f32_16x16x32_fp8_fp8(a, b, c, 0, 0, 0)
#elif defined(I8) && defined(__gfx90a__)
typedef int Fragment;
#define MULTIPLY(a, b, c) __builtin_amdgcn_mfma_i32_16x16x16i8(a, b, c, 0, 0, 0)
#elif defined(I8)
typedef long Fragment;
#define MULTIPLY(a, b, c) __builtin_amdgcn_mfma_i32_16x16x32_i8(a, b, c, 0, 0, 0)
#endif
#endif

#ifndef MULTIPLY
#error "this target has no matrix instruction for the element type"
#else

#define SUMS (256 / WAVE)
typedef Sum Sums __attribute__((ext_vector_type(SUMS)));

// A workgroup makes a square tile of C, from slices of A and B that it copies to LDS.
#define BLOCK 256
#define TILE 128
#define SLICE_BYTES 64
#define SLICE_QUADS (SLICE_BYTES / 16)
#define PITCH_QUADS (SLICE_QUADS + 1)  // The padding spreads rows over the banks.
#define QUADS_PER_ITEM (TILE * SLICE_QUADS / BLOCK)

// Each wave makes this many 16 by 16 parts of the tile.
#define WAVE_ROWS 4
#define WAVE_COLUMNS (WAVE / 16)
#define WAVES_ACROSS (TILE / 16 / WAVE_COLUMNS)

typedef uint4 Quad;
typedef Fragment StoredFragment __attribute__((aligned(sizeof(Fragment) < 16 ? sizeof(Fragment) : 16)));

static void fetch_slice(Quad* quads, global const uchar* rows, uint pitch) {
  for (uint i = 0; i < QUADS_PER_ITEM; ++i) {
    uint place = i * BLOCK + get_local_id(0);
    quads[i] = *(global const Quad*)(rows + place / SLICE_QUADS * pitch + place % SLICE_QUADS * 16);
  }
}

static void share_slice(local Quad* slice, const Quad* quads) {
  for (uint i = 0; i < QUADS_PER_ITEM; ++i) {
    uint place = i * BLOCK + get_local_id(0);
    slice[place / SLICE_QUADS * PITCH_QUADS + place % SLICE_QUADS] = quads[i];
  }
}

static Fragment read_fragment(local const Quad* slice, uint first_row, uint lane, uint step) {
  local const Quad* row = slice + (first_row + lane % 16) * PITCH_QUADS;
  return ((local const StoredFragment*)row)[step * K_GROUPS + lane / 16 % K_GROUPS];
}

// The grid has a workgroup for each tile. k is a whole number of slices, and the leading
// dimensions count elements.
kernel __attribute__((reqd_work_group_size(BLOCK, 1, 1))) void gemm(
    global const uchar* a, global const uchar* b, global Sum* c, uint k, uint lda, uint ldb,
    uint ldc) {
  local Quad a_slice[TILE * PITCH_QUADS], b_slice[TILE * PITCH_QUADS];
  uint lane = get_local_id(0) % WAVE, wave = get_local_id(0) / WAVE;
  uint row = wave / WAVES_ACROSS * 16 * WAVE_ROWS, column = wave % WAVES_ACROSS * 16 * WAVE_COLUMNS;
  uint a_pitch = lda * ELEMENT_BYTES, b_pitch = ldb * ELEMENT_BYTES;
  a += get_group_id(1) * TILE * a_pitch;
  b += get_group_id(0) * TILE * b_pitch;

  Sums sums[WAVE_ROWS][WAVE_COLUMNS] = {};
  Quad next_a[QUADS_PER_ITEM], next_b[QUADS_PER_ITEM];
  fetch_slice(next_a, a, a_pitch);
  fetch_slice(next_b, b, b_pitch);
  for (uint end = SLICE_BYTES; end <= k * ELEMENT_BYTES; end += SLICE_BYTES) {
    share_slice(a_slice, next_a);
    share_slice(b_slice, next_b);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (end < k * ELEMENT_BYTES) {
      fetch_slice(next_a, a + end, a_pitch);
      fetch_slice(next_b, b + end, b_pitch);
    }
#pragma unroll
    for (uint step = 0; step < SLICE_BYTES / (K_GROUPS * sizeof(Fragment)); ++step) {
      Fragment columns[WAVE_COLUMNS];
      for (uint j = 0; j < WAVE_COLUMNS; ++j) {
        columns[j] = read_fragment(b_slice, column + 16 * j, lane, step);
      }
      for (uint i = 0; i < WAVE_ROWS; ++i) {
        Fragment rows = read_fragment(a_slice, row + 16 * i, lane, step);
        for (uint j = 0; j < WAVE_COLUMNS; ++j) sums[i][j] = MULTIPLY(rows, columns[j], sums[i][j]);
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  c += (get_group_id(1) * TILE + row) * ldc + get_group_id(0) * TILE + column + lane % 16;
#pragma unroll
  for (uint i = 0; i < WAVE_ROWS; ++i) {
#pragma unroll
    for (uint s = 0; s < SUMS; ++s) {
      global Sum* out = c + (size_t)(16 * i + SUM_ROW(lane, s)) * ldc;
      for (uint j = 0; j < WAVE_COLUMNS; ++j) out[16 * j] = sums[i][j][s];
    }
  }
}

#endif
