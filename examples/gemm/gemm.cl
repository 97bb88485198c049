// A batch of C = A B on the matrix instructions. A is row-major, B column-major and C row-major.
// Define one of F16, BF16, FP8 and I8. The sums are floats, or ints for I8.
//
// With SPARSE, A keeps two of each four elements of a row, and `kept` says which: two bits for each.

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

#elif defined(__gfx1250__)
#define WAVE 32
#define K_GROUPS 2
#define SUM_ROW(lane, i) ((lane) / 16 * 8 + (i))
#if defined(F16)
typedef half16 Fragment;
#define MULTIPLY(a, b, c) __builtin_amdgcn_wmma_f32_16x16x32_f16(0, a, 0, b, 0, c, false, false)
#elif defined(BF16)
typedef __bf16 Fragment __attribute__((ext_vector_type(16)));
#define MULTIPLY(a, b, c) __builtin_amdgcn_wmma_f32_16x16x32_bf16(0, a, 0, b, 0, c, false, false)
#elif defined(FP8)
typedef int8 Fragment;
#define MULTIPLY(a, b, c) __builtin_amdgcn_wmma_f32_16x16x64_fp8_fp8(a, b, 0, c, false, false)
#elif defined(I8)
typedef int8 Fragment;
#define MULTIPLY(a, b, c) __builtin_amdgcn_wmma_i32_16x16x64_iu8(true, a, true, b, c, false, false)
#endif

#elif defined(__GFX12__)
#define WAVE 32
#define K_GROUPS 2
#define SUM_ROW(lane, i) ((lane) / 16 * 8 + (i))
#if defined(SPARSE) && defined(F16)
typedef half8 SparseFragment;
typedef half16 Fragment;
#define MULTIPLY __builtin_amdgcn_swmmac_f32_16x16x32_f16_w32
#elif defined(SPARSE) && defined(BF16)
typedef short8 SparseFragment;
typedef short16 Fragment;
#define MULTIPLY __builtin_amdgcn_swmmac_f32_16x16x32_bf16_w32
#elif defined(SPARSE) && defined(FP8)
typedef int2 SparseFragment;
typedef int4 Fragment;
#define MULTIPLY __builtin_amdgcn_swmmac_f32_16x16x32_fp8_fp8_w32
#elif defined(F16)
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

#ifdef SPARSE
#define THINNING 2
typedef SparseFragment RowFragment;
#else
#define THINNING 1
typedef Fragment RowFragment;
#endif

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
typedef Quad UnalignedQuad __attribute__((aligned(1)));
typedef Fragment StoredFragment __attribute__((aligned(sizeof(Fragment) < 16 ? sizeof(Fragment) : 16)));

// The rows of one tile of A, or the columns of one of B.
typedef struct {
  global const uchar* first;
  uint pitch;  // In bytes, and likewise `length`.
  uint length;
  uint count;
  uint thinning;
} Rows;

static Quad fetch_tail(global const uchar* from, int bytes) {
  ulong low = 0, high = 0;
#pragma nounroll
  for (int i = bytes - 1; i >= 0; --i) {
    high = high << 8 | low >> 56;
    low = low << 8 | from[i];
  }
  return as_uint4((ulong2)(low, high));
}

// Past k it gives zeros. Past the last row it repeats that row, whose sums are never stored.
static void fetch_slice(Quad* quads, Rows rows, uint slice) {
  uint across = SLICE_QUADS / rows.thinning, start = slice * 16 * across;
  for (uint i = 0; i < QUADS_PER_ITEM / rows.thinning; ++i) {
    uint place = i * BLOCK + get_local_id(0), at = start + place % across * 16;
    global const uchar* from = rows.first + (ulong)min(place / across, rows.count - 1) * rows.pitch + at;
    if (start + 16 * across <= rows.length) {
      quads[i] = *(global const UnalignedQuad*)from;
    } else {
      quads[i] = fetch_tail(from, min((int)(rows.length - at), 16));
    }
  }
}

static void share_slice(local Quad* slice, const Quad* quads, uint thinning) {
  for (uint i = 0, across = SLICE_QUADS / thinning; i < QUADS_PER_ITEM / thinning; ++i) {
    uint place = i * BLOCK + get_local_id(0);
    slice[place / across * PITCH_QUADS + place % across] = quads[i];
  }
}

// Two bytes say which 8 of a lane's 16 elements are kept.
static uint fetch_kept(global const uchar* row, uint length, uint at) {
  return (at < length ? row[at] : 0x44) | (at + 1 < length ? row[at + 1] : 0x44) << 8;
}

// The grid is the tiles across, the tiles down, and batches times splits. Each split of k has its own
// C, at `c_stride` too. Leading dimensions and strides count elements.
kernel __attribute__((reqd_work_group_size(BLOCK, 1, 1))) void gemm(
    global const uchar* a, global const uchar* b, global Sum* c, global const uchar* kept, uint m,
    uint n, uint k, uint lda, uint ldb, uint ldc, ulong a_stride, ulong b_stride, ulong c_stride,
    uint splits) {
  local Quad a_slice[TILE * PITCH_QUADS], b_slice[TILE * PITCH_QUADS];
  uint lane = get_local_id(0) % WAVE, wave = get_local_id(0) / WAVE;
  uint row = wave / WAVES_ACROSS * 16 * WAVE_ROWS, column = wave % WAVES_ACROSS * 16 * WAVE_COLUMNS;
  uint top = get_group_id(1) * TILE, left = get_group_id(0) * TILE;
  uint batch = (uint)get_group_id(2) / splits, split = (uint)get_group_id(2) % splits;
  Rows a_rows = {a + (batch * a_stride + (ulong)top * lda) * ELEMENT_BYTES, lda * ELEMENT_BYTES,
                 k * ELEMENT_BYTES / THINNING, m - top, THINNING};
  Rows b_rows = {b + (batch * b_stride + (ulong)left * ldb) * ELEMENT_BYTES, ldb * ELEMENT_BYTES,
                 k * ELEMENT_BYTES, n - left, 1};
  uint slices = (b_rows.length + SLICE_BYTES - 1) / SLICE_BYTES, each = (slices + splits - 1) / splits;
  uint begin = split * each, end = min(begin + each, slices);

  Sums sums[WAVE_ROWS][WAVE_COLUMNS] = {};
  Quad next_a[QUADS_PER_ITEM], next_b[QUADS_PER_ITEM];
  fetch_slice(next_a, a_rows, begin);
  fetch_slice(next_b, b_rows, begin);
  for (uint slice = begin; slice < end; ++slice) {
    share_slice(a_slice, next_a, THINNING);
    share_slice(b_slice, next_b, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (slice + 1 < end) {
      fetch_slice(next_a, a_rows, slice + 1);
      fetch_slice(next_b, b_rows, slice + 1);
    }
#pragma unroll
    for (uint step = 0; step < SLICE_BYTES / sizeof(Fragment); step += K_GROUPS) {
      uint part = step + lane / 16 % K_GROUPS;
      Fragment columns[WAVE_COLUMNS];
      for (uint j = 0; j < WAVE_COLUMNS; ++j) {
        columns[j] = ((local StoredFragment*)&b_slice[(column + 16 * j + lane % 16) * PITCH_QUADS])[part];
      }
#pragma unroll
      for (uint i = 0; i < WAVE_ROWS; ++i) {
        uint own_row = row + 16 * i + lane % 16;
#ifdef SPARSE
        RowFragment rows = ((local RowFragment*)&a_slice[own_row * PITCH_QUADS])[part];
        uint picks = fetch_kept(kept + ((ulong)batch * m + min(top + own_row, m - 1)) * (k / 8), k / 8,
                                slice * (SLICE_BYTES / ELEMENT_BYTES / 8) + 2 * part);
        for (uint j = 0; j < WAVE_COLUMNS; ++j) sums[i][j] = MULTIPLY(rows, columns[j], sums[i][j], picks);
#else
        RowFragment rows = ((local StoredFragment*)&a_slice[own_row * PITCH_QUADS])[part];
        for (uint j = 0; j < WAVE_COLUMNS; ++j) sums[i][j] = MULTIPLY(rows, columns[j], sums[i][j]);
#endif
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  c += get_group_id(2) * c_stride;
#pragma unroll
  for (uint j = 0; j < WAVE_COLUMNS; ++j) {
    uint x = left + column + 16 * j + lane % 16;
#pragma unroll
    for (uint i = 0; i < WAVE_ROWS; ++i) {
#pragma unroll
      for (uint s = 0; s < SUMS; ++s) {
        uint y = top + row + 16 * i + SUM_ROW(lane, s);
        if (x < n && y < m) c[(ulong)y * ldc + x] = sums[i][j][s];
      }
    }
  }
}

// Adds the splits in order, which atomics would not. The grid is columns, rows and batches.
kernel void add_splits(global const Sum* parts, global Sum* c, uint m, uint n, uint ldc, ulong c_stride,
                       uint splits) {
  ulong x = get_global_id(0), y = get_group_id(1), batch = get_group_id(2);
  if (x >= n) return;
  Sum sum = 0;
  for (uint i = 0; i < splits; ++i) sum += parts[((batch * splits + i) * m + y) * n + x];
  c[batch * c_stride + y * ldc + x] = sum;
}
