#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 192) in;
layout(binding = 0) readonly buffer Values { uint values[]; };
layout(binding = 1) buffer Results { uint results[12][192]; };

void main() {
  const uint id = gl_LocalInvocationIndex, value = values[id], lane = gl_SubgroupInvocationID;
  results[0][id] = gl_SubgroupID * 1000 + gl_NumSubgroups;
  results[1][id] = subgroupAdd(value);
  results[2][id] = subgroupInclusiveMax(value);
  results[3][id] = subgroupExclusiveAdd(value);
  results[4][id] = subgroupBallotBitCount(subgroupBallot(value % 3 == 0));
  results[5][id] = subgroupShuffle(value, value % gl_SubgroupSize);
  results[6][id] = subgroupShuffleXor(value, 21);
  results[7][id] = subgroupClusteredXor(value, 8);
  results[8][id] = subgroupQuadSwapDiagonal(value);
  results[9][id] = subgroupBroadcast(value, 17) + uint(subgroupAll(value < 1000));
  results[10][id] = uint(subgroupAdd(float(value)));
  if (lane % 3 == 1) results[11][id] = subgroupMin(value) + subgroupBroadcastFirst(value);
}
