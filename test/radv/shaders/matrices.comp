#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = LANES) in;
layout(binding = 0) readonly buffer Factors { FACTOR factors[]; };
layout(binding = 1) buffer Sums { SUM sums[]; };

void main() {
  coopmat<FACTOR, gl_ScopeSubgroup, 16, 16, gl_MatrixUseA> a;
  coopmat<FACTOR, gl_ScopeSubgroup, 16, 16, gl_MatrixUseB> b;
  coopmat<SUM, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator> c;
  coopMatLoad(a, factors, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
  coopMatLoad(b, factors, 256, 16, gl_CooperativeMatrixLayoutColumnMajor);
  coopMatLoad(c, sums, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
  coopMatStore(coopMatMulAdd(a, b, c), sums, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
}
