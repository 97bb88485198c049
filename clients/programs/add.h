#pragma once

#include "check.h"

__global__ void add(int* data, int amount, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) data[i] += amount;
}

inline void AddTo(int* data, int amount, int count, hipStream_t stream = nullptr) {
  add<<<(count + 255) / 256, 256, 0, stream>>>(data, amount, count);
}
