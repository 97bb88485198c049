#version 460
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
layout(buffer_reference) buffer Pointer { uint value; };
layout(binding = 0) buffer Data { uvec2 address; };

void main() { Pointer(address).value = 1; }
