#version 460
layout(local_size_x = 64) in;
layout(binding = 0) uniform SAMPLER texels;
layout(binding = 1) buffer Values { VECTOR values[]; };

void main() { values[gl_GlobalInvocationID.x] = texelFetch(texels, int(gl_GlobalInvocationID.x)); }
