// Accesses just outside a block. Each argument names a part to run.
#include "check.h"

namespace {

__global__ void poke(char* bytes, int at) { bytes[at + int(threadIdx.x)] = 1; }

// Without padding, the runtime would put these side by side.
void Poke(int size, int at, bool is_freed = false) {
  Allocate<char>(size);
  char* middle = Allocate<char>(size);
  Allocate<char>(size);
  if (is_freed) HIP(hipFree(middle));
  Allocate<char>(size);
  poke<<<1, 4>>>(middle, at);
}

}  // namespace

int main(int argc, char** argv) {
  RunParts(argc, argv,
           {{"inside", [] { Poke(1001, 997), Poke(4096, 0), Poke(4096, 4092); }},
            {"past", [] { Poke(1001, 998); }},
            {"neighbour", [] { Poke(4096, 4096 + 40); }},
            {"before", [] { Poke(4096, -2); }},
            {"freed", [] { Poke(500, 20, true); }}});
}
