// The descriptors cover less than it reaches.
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) buffer Words { uint words[]; };
layout(binding = 1) uniform Table { uvec4 table[64]; };
layout(binding = 2) uniform usamplerBuffer texels;
layout(binding = 3) buffer Results { uvec4 results[]; };

void main() {
  const uint id = gl_GlobalInvocationID.x;
  results[id] = uvec4(words[id], table[id % 64].y, table[gl_WorkGroupID.x * 40].x,
                      texelFetch(texels, int(id)).x);
  words[id] = id;
  atomicAdd(words[id], 7);
}
