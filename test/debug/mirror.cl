// Tests find a line by the comment at its end.
typedef struct {
  int a;
  float b;
} pair;

int twice(int x) {
  int y = 2 * x;  // doubles
  return y;       // returns
}

kernel void mirror(global int* out, int n) {
  local int tile[128];
  int i = get_global_id(0);  // first
  pair p = {-i, i / 4.0f};   // second
  short list[2] = {i, 7};
  tile[get_local_id(0)] = i;  // fills
  barrier(CLK_LOCAL_MEM_FENCE);
  // blank
  if (i < n) {                                   // tests
    int j = twice(i);                            // calls
    out[i] += j + tile[127 - get_local_id(0)];  // stores
  }
  out[256] = p.a * list[1] * 0;
}

kernel void sums(global int* out, int n) {
  for (int k = 0; k < n; ++k) {
    atomic_add(out, k);  // adds
  }
}

kernel void prints(global int* out, int n) { printf("item %d\n", (int)get_global_id(0)); }

kernel void spins(volatile global int* out, int n) {
  while (out[0] >= 0) out[1] += n;
}
