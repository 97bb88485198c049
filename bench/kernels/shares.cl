// PageRank with a division for each edge.
kernel void shares(global const uint* first_edge, global const uint* sources,
                   global const float* ranks, global const float* degrees, global float* sums) {
  uint vertex = get_global_id(0);
  float sum = 0;
  for (uint i = first_edge[vertex]; i < first_edge[vertex + 1]; i++) {
    sum += ranks[sources[i]] / degrees[sources[i]];
  }
  sums[vertex] = sum;
}
