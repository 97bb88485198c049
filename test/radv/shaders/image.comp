#version 460
layout(binding = 0, r32ui) writeonly uniform uimage2D picture;

void main() { imageStore(picture, ivec2(0), uvec4(1)); }
