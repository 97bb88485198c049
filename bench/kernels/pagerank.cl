// One step of PageRank on a graph whose degrees follow a power law, so most lanes soon stand idle.
kernel void pagerank(global const uint* first_link, global const uint* sources,
                     global const float* shares, global float* ranks) {
  uint page = get_global_id(0), end = first_link[page + 1];
  float sum = 0;
  for (uint i = first_link[page]; i < end; i++) sum += shares[sources[i]];
  ranks[page] = 0.15f + 0.85f * sum;
}
