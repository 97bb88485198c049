#version 460
layout(local_size_x = 2, local_size_y = 3) in;
layout(binding = 0) buffer Data { uint data[]; };

void main() {
  const uvec3 id = gl_WorkGroupID, count = gl_NumWorkGroups;
  atomicAdd(data[(id.z * 8 + id.y) * 8 + id.x], count.x + 10 * count.y + 100 * count.z);
}
