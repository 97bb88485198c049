#version 460
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };

void main() { data[gl_LocalInvocationIndex] += gl_WorkGroupID.x; }
