// Transposition through a padded tile in LDS, so that reads and writes both coalesce.
#define TILE 16

kernel void transpose(global const uint* in, global uint* out, int n) {
  local uint tile[TILE][TILE + 1];
  int x = get_local_id(0), y = get_local_id(1);
  int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
  tile[y][x] = in[(top + y) * n + left + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[(left + y) * n + top + x] = tile[x][y];
}
