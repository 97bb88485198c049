#version 460
layout(local_size_x = 64) in;
layout(binding = 0) writeonly uniform IMAGE texels;
layout(binding = 1) buffer Values { VECTOR values[]; };

void main() { imageStore(texels, int(gl_GlobalInvocationID.x), values[gl_GlobalInvocationID.x]); }
