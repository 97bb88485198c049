#version 460
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(push_constant) uniform Arguments { uint amount; };

void main() { data[gl_GlobalInvocationID.x] += amount; }
