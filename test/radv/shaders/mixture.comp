// Uniforms, LDS, scratch, atomics, and 8-, 16- and 64-bit types.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 96) in;
layout(binding = 0) uniform Table { uvec4 table[16]; };
layout(binding = 1) readonly buffer Bytes { uint8_t bytes[]; };
layout(binding = 2) buffer Results { uint total; uint largest; uint results[]; };
layout(push_constant) uniform Arguments { uint rounds; };
shared uint tile[96];

void main() {
  const uint id = gl_GlobalInvocationID.x, item = gl_LocalInvocationIndex;
  uint own[300];
  for (uint i = 0; i < 300; ++i) own[i] = i * id + table[i % 16][id % 4];
  uint value = uint(bytes[id]);
  for (uint round = 0; round < rounds; ++round) {
    own[value % 300] ^= value;
    tile[item] = own[(value + round) % 300];
    barrier();
    value += uint(uint64_t(tile[95 - item]) * 0x9e3779b97f4a7c15ul >> 29) / (item + 1);
    barrier();
  }
  const float16_t small = float16_t(value % 100) * 0.25hf;
  results[id] = value + uint(float16BitsToUint16(small)) + uint(double(value) * 0.75lf);
  atomicAdd(total, value);
  atomicMax(largest, value);
}
