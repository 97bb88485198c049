#pragma once

#include <immintrin.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>

#include "lib/machine/services.h"

// Moves between a Transfer's rows and checked host memory, eight lanes at a time, with AVX2.
// NOLINTBEGIN(portability-simd-intrinsics)
namespace wavejit::lane_moves {

using Eight = uint32_t __attribute__((vector_size(32)));
inline constexpr Eight kLaneNumbers = {0, 1, 2, 3, 4, 5, 6, 7};

template <typename T>
T Read(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <typename T>
void Write(void* to, T value) {
  std::memcpy(to, &value, sizeof value);
}

inline bool IsZero(Eight x) { return _mm256_testz_si256(__m256i(x), __m256i(x)) != 0; }

inline unsigned LanesWhere(Eight holds) { return _mm256_movemask_ps(__m256(holds)); }

inline uint32_t Highest(Eight x) { return __builtin_reduce_max(x); }

// Takes `on` where the low eight bits of `lanes` are set.
inline Eight Blend(uint64_t lanes, Eight on, Eight off) {
  const Eight signs = static_cast<uint32_t>(lanes) << (31 - kLaneNumbers);
  return Eight(_mm256_blendv_ps(__m256(off), __m256(on), __m256(signs)));
}

// The least and the most of `row + offset` in some lanes.
inline std::pair<uint32_t, uint32_t> Extremes(const Transfer::Row& row, uint64_t lanes,
                                              uint32_t offset) {
  const Eight first = Eight{} + row[std::countr_zero(lanes)] + offset;
  Eight least = first;
  Eight most = first;
  for (unsigned i = 0; lanes != 0; i += 8, lanes >>= 8) {
    const Eight each = Blend(lanes, Read<Eight>(&row[i]) + offset, first);
    least = each < least ? each : least;
    most = each > most ? each : most;
  }
  return {~Highest(~least), Highest(most)};
}

template <unsigned kLanes>
bool AllEqual(const Transfer::Row& row, uint64_t lanes) {
  const uint32_t first = row[std::countr_zero(lanes)];
  Eight different = {};
  if (lanes == UINT64_MAX >> (64 - kLanes)) {
    for (unsigned i = 0; i < kLanes; i += 8) different |= Read<Eight>(&row[i]) ^ first;
  } else {
    for (unsigned i = 0; i < kLanes; i += 8) {
      different |= Blend(lanes >> i, Read<Eight>(&row[i]) ^ first, Eight{});
    }
  }
  return IsZero(different);
}

// Transposes the four 4x4 matrices' worth of dwords in each half of the vectors.
inline void Transpose(__m256 (&rows)[4]) {
  const __m256 low01 = _mm256_unpacklo_ps(rows[0], rows[1]);
  const __m256 high01 = _mm256_unpackhi_ps(rows[0], rows[1]);
  const __m256 low23 = _mm256_unpacklo_ps(rows[2], rows[3]);
  const __m256 high23 = _mm256_unpackhi_ps(rows[2], rows[3]);
  rows[0] = _mm256_shuffle_ps(low01, low23, 0x44);
  rows[1] = _mm256_shuffle_ps(low01, low23, 0xee);
  rows[2] = _mm256_shuffle_ps(high01, high23, 0x44);
  rows[3] = _mm256_shuffle_ps(high01, high23, 0xee);
}

// The same for each quarter of four wider vectors.
[[gnu::target("avx512f")]] inline void Transpose(__m512* rows) {
  const __m512 low01 = _mm512_shuffle_ps(rows[0], rows[1], 0x44);
  const __m512 high01 = _mm512_shuffle_ps(rows[0], rows[1], 0xee);
  const __m512 low23 = _mm512_shuffle_ps(rows[2], rows[3], 0x44);
  const __m512 high23 = _mm512_shuffle_ps(rows[2], rows[3], 0xee);
  rows[0] = _mm512_shuffle_ps(low01, low23, 0x88);
  rows[1] = _mm512_shuffle_ps(low01, low23, 0xdd);
  rows[2] = _mm512_shuffle_ps(high01, high23, 0x88);
  rows[3] = _mm512_shuffle_ps(high01, high23, 0xdd);
}

template <unsigned kBytes>
void LoadLane(Transfer& transfer, unsigned lane, const uint8_t* from) {
  for (unsigned i = 0; i < (kBytes + 3) / 4; ++i) {
    uint32_t word = 0;
    std::memcpy(&word, from + size_t{4} * i, kBytes < 4 ? kBytes : 4);
    transfer.data[i][lane] = word;
  }
}

template <unsigned kBytes>
void StoreLane(const Transfer& transfer, unsigned lane, uint8_t* to) {
  for (unsigned i = 0; i < (kBytes + 3) / 4; ++i) {
    std::memcpy(to + size_t{4} * i, &transfer.data[i][lane], kBytes < 4 ? kBytes : 4);
  }
}

// Lane `first + i` loads 16 bytes from `base + offsets[i]`, into four rows.
inline void LoadEightQuads(Transfer::Row* data, unsigned first, const uint8_t* base,
                           const uint32_t* offsets) {
  __m256 rows[4];
  for (unsigned i = 0; i < 4; ++i) {
    rows[i] = _mm256_set_m128(Read<__m128>(base + offsets[i + 4]), Read<__m128>(base + offsets[i]));
  }
  Transpose(rows);
  for (unsigned i = 0; i < 4; ++i) Write(&data[i][first], rows[i]);
}

// Lane `first + i` loads from `base + offsets[i]`.
template <unsigned kBytes>
void LoadEight(Transfer& transfer, unsigned first, const uint8_t* base, const uint32_t* offsets) {
  if constexpr (kBytes == 16) {
    LoadEightQuads(transfer.data.data(), first, base, offsets);
  } else if constexpr (kBytes == 8) {
    const auto pair = [&](unsigned i) { return Read<double>(base + offsets[i]); };
    const auto front = __m256(_mm256_setr_pd(pair(0), pair(1), pair(4), pair(5)));
    const auto back = __m256(_mm256_setr_pd(pair(2), pair(3), pair(6), pair(7)));
    Write(&transfer.data[0][first], _mm256_shuffle_ps(front, back, 0x88));
    Write(&transfer.data[1][first], _mm256_shuffle_ps(front, back, 0xdd));
  } else if constexpr (kBytes == 12) {
    for (unsigned i = 0; i < 8; ++i) LoadLane<kBytes>(transfer, first + i, base + offsets[i]);
  } else {
    using Element = std::conditional_t<kBytes == 4, uint32_t,
                                       std::conditional_t<kBytes == 2, uint16_t, uint8_t>>;
    using Elements [[gnu::vector_size(8 * kBytes)]] = Element;
    const Eight distances = Read<Eight>(offsets) - offsets[0];
    Eight row;
    if (IsZero(distances ^ (kLaneNumbers * kBytes))) {
      row = __builtin_convertvector(Read<Elements>(base + offsets[0]), Eight);
    } else if (IsZero(distances)) {
      row = Eight{} + Read<Element>(base + offsets[0]);
    } else {
      for (unsigned i = 0; i < 8; ++i) row[i] = Read<Element>(base + offsets[i]);
    }
    Write(&transfer.data[0][first], row);
  }
}

// LoadEight for 16 bytes and 16 lanes. It also spares AVX-512 code a wait for two narrower stores.
// With `twice`, the next 16 lanes get the same.
[[gnu::target("avx512f")]] inline void LoadSixteenQuads(Transfer& transfer, unsigned first,
                                                        const uint8_t* base,
                                                        const uint32_t* offsets, bool twice) {
  __m512 rows[4];
  for (unsigned i = 0; i < 4; ++i) {
    rows[i] = _mm512_castps128_ps512(Read<__m128>(base + offsets[i]));
    rows[i] = _mm512_mask_broadcast_f32x4(rows[i], 0x00f0, Read<__m128>(base + offsets[i + 4]));
    rows[i] = _mm512_mask_broadcast_f32x4(rows[i], 0x0f00, Read<__m128>(base + offsets[i + 8]));
    rows[i] = _mm512_mask_broadcast_f32x4(rows[i], 0xf000, Read<__m128>(base + offsets[i + 12]));
  }
  Transpose(rows);
  for (unsigned i = 0; i < 4; ++i) {
    _mm512_storeu_ps(&transfer.data[i][first], rows[i]);
    if (twice) _mm512_storeu_ps(&transfer.data[i][first + 16], rows[i]);
  }
}

// Loads 16 bytes for every lane. RDNA3's matrix operands repeat every 16 lanes.
template <unsigned kLanes>
[[gnu::target("avx512f")]] void LoadQuads(Transfer& transfer, const uint8_t* base,
                                          const uint32_t* offsets) {
  for (unsigned i = 0; i < kLanes; i += 32) {
    const bool repeats = IsZero((Read<Eight>(&offsets[i]) ^ Read<Eight>(&offsets[i + 16])) |
                                (Read<Eight>(&offsets[i + 8]) ^ Read<Eight>(&offsets[i + 24])));
    LoadSixteenQuads(transfer, i, base, &offsets[i], repeats);
    if (!repeats) LoadSixteenQuads(transfer, i + 16, base, &offsets[i + 16], false);
  }
}

// Stores in lane order, so the last lane to name an address wins.
template <unsigned kBytes>
[[gnu::always_inline]] inline void StoreEight(const Transfer& transfer, unsigned first,
                                              uint8_t* base, const uint32_t* offsets) {
  if constexpr (kBytes == 8) {
    const auto low = Read<__m256>(&transfer.data[0][first]);
    const auto high = Read<__m256>(&transfer.data[1][first]);
    const auto front = __m256d(_mm256_unpacklo_ps(low, high));
    const auto back = __m256d(_mm256_unpackhi_ps(low, high));
    for (unsigned i = 0; i < 8; ++i) {
      Write<double>(base + offsets[i], (i % 4 < 2 ? front : back)[i / 4 * 2 + i % 2]);
    }
  } else if constexpr (kBytes == 16) {
    __m256 rows[4];
    for (unsigned i = 0; i < 4; ++i) rows[i] = Read<__m256>(&transfer.data[i][first]);
    Transpose(rows);
    for (unsigned i = 0; i < 4; ++i) Write(base + offsets[i], _mm256_castps256_ps128(rows[i]));
    for (unsigned i = 0; i < 4; ++i)
      Write(base + offsets[i + 4], _mm256_extractf128_ps(rows[i], 1));
  } else if (kBytes == 4 && IsZero((Read<Eight>(offsets) - offsets[0]) ^ (kLaneNumbers * 4))) {
    Write(base + offsets[0], Read<Eight>(&transfer.data[0][first]));
  } else {
    for (unsigned i = 0; i < 8; ++i) StoreLane<kBytes>(transfer, first + i, base + offsets[i]);
  }
}

}  // namespace wavejit::lane_moves
// NOLINTEND(portability-simd-intrinsics)
