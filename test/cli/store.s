// Stores each work-item's id plus 100. It has no metadata, as is usual for hand-written code.
.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
.text
.globl store
.p2align 8
.type store,@function
store:
  s_load_b64 s[0:1], s[0:1], 0
  v_lshlrev_b32 v1, 2, v0
  v_add_nc_u32 v0, 100, v0
  s_waitcnt lgkmcnt(0)
  global_store_b32 v1, v0, s[0:1]
  s_endpgm

.rodata
.p2align 6
.amdhsa_kernel store
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_kernarg_size 8
  .amdhsa_wavefront_size32 1
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 8
.end_amdhsa_kernel
