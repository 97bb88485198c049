// One level of a breadth-first search. Few vertices are on the frontier, and their degrees follow
// a power law, so one or two lanes of a wave are busy.
kernel void frontier(global const uint* first_edge, global const uint* targets,
                     global const uint* levels, global uint* reached, uint level, uint unseen) {
  uint vertex = get_global_id(0);
  if (levels[vertex] != level) return;
  for (uint i = first_edge[vertex]; i < first_edge[vertex + 1]; i++) {
    if (levels[targets[i]] == unseen) reached[targets[i]] = 1;
  }
}
