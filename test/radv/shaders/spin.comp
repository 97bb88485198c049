#version 460
layout(binding = 0) coherent volatile buffer Data { uint flag; uint seen; };

void main() {
  while (flag == 0) {
  }
  seen = flag;
}
