#include <hip/hip_runtime.h>

struct Settings {
  float factor;
  int offset;
};

__device__ int bias = 40;

template <typename T>
__device__ void apply(T& value, const Settings* settings) {
  value *= settings->factor;  // applies
}

__global__ void scale(float* data, Settings settings) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float value = data[i];
  apply(value, &settings);                   // calls
  data[i] = value + settings.offset + bias;  // stores
}

int main() {
  float values[128];
  for (int i = 0; i < 128; ++i) values[i] = i;
  float* data = nullptr;
  if (hipMalloc(&data, sizeof values) != hipSuccess) return 1;
  if (hipMemcpy(data, values, sizeof values, hipMemcpyHostToDevice) != hipSuccess) return 1;
  scale<<<2, 64>>>(data, {0.5f, 2});
  return hipDeviceSynchronize();
}
