// Each work-item averages a row of float4s.
kernel void centroid(global const float4* points, global float4* centres, int n) {
  int row = get_global_id(0);
  float4 sum = 0;
  for (int i = 0; i < n; i++) sum += points[row * n + i];
  centres[row] = sum * (1.0f / n);
}
