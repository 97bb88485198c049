# Inputs that other emulators got wrong, each followed by more of its kind.
version: 1
source: worked from the ISA's rule
targets: [gfx1100, gfx1151, gfx1201, gfx1250]
cases:
  - name: clamp stops an unsigned difference at zero
    asm: |
      v_sub_nc_u32 v0, v1, v2 clamp
      v_sub_co_u32 v3, s0, v1, v2 clamp
      v_subrev_co_u32 v4, s1, v2, v1 clamp
      v_sub_co_ci_u32 v5, s2, v1, v1, s0 clamp
      v_pk_sub_u16 v6, v1, v2 clamp
      v_sub_nc_u32_e64_dpp v7, v1, v2 clamp quad_perm:[1,0,3,2]
      v_add_co_u32 v8, s3, v1, -1 clamp
    in: {v0-7: [9, 3, 5, 9, 9, 9, 9, 9]}
    out: {v0: 0, v3-8: [0, 0, 0, 0, 0, -1], s0-3: [-1, -1, -1, -1]}
  - name: a compare applies abs and neg
    asm: |
      v_cmp_gt_f32_e64 s0, abs(v0), -v1
      v_cmp_gt_f16_e64 s1, abs(v2.h), -v2.l
      v_cmp_gt_f64_e64 s2, abs(v[4:5]), -v[6:7]
      v_cmp_class_f32_e64 s3, -v0, 0x100
    in: {v0-2: [-3.0, 3.0, 0xc2004200], v4-5: -3.0, v6-7: 3.0}
    out: {s0-3: [-1, -1, -1, -1]}
  - name: an f64 literal is the high word
    asm: |
      v_add_f64 v[0:1], 0x40080000, v[2:3]
      v_fma_f64 v[4:5], v[2:3], v[2:3], 0x40080000
      v_floor_f64_e32 v[6:7], 0x400c0000
      v_ldexp_f64 v[8:9], 0x40080000, 1
      v_cvt_f32_f64_e32 v10, 0x40080000
      v_cmp_gt_f64_e32 vcc_lo, 0x40080000, v[2:3]
    in: {v2-3: 1.0}
    out: {v0-1: 4.0, v4-5: 4.0, v6-7: 3.0, v8-9: 6.0, v10: 3.0, vcc: -1}
  - name: a lane that DPP masks off gives a zero bit
    asm: |
      v_cmp_eq_u32_dpp vcc_lo, v0, v0 quad_perm:[0,1,2,3] row_mask:1
      v_cmp_eq_f32_e64_dpp s0, v0, v0 quad_perm:[0,1,2,3] bank_mask:2
      v_cmpx_eq_u32_dpp v0, v0 quad_perm:[0,1,2,3] row_mask:2
    in: {vcc_lo: -1, s0: -1}
    out: {vcc_lo: 0xffff, s0: 0x00f000f0, exec: 0xffff0000}
  - name: a compare clears the bits of inactive lanes
    asm: |
      v_cmp_eq_u32 vcc_lo, v0, v0
      v_cmpx_eq_u32_e64 v0, v0
    in: {exec: 5, vcc_lo: -1}
    out: {vcc_lo: 5, exec: 5}
  - name: a compare clears the bits of inactive lanes in wave64
    wave: 64
    asm: |
      v_cmp_eq_u32 vcc, v0, v0
      v_cmp_nlt_f32 s[0:1], v0, v0
      v_cmpx_eq_u32_e64 v0, v0
    in: {exec: 0x500000005, vcc: -1, s0-1: -1}
    out: {vcc: 0x500000005, s0-1: 0x500000005}
  - name: v_add_f16 writes one half
    asm: v_add_f16_e64 v0.h, v1.h, v2.l
    in: {v0-2: [0x1234, 0x40000000, 0x3c00]}
    out: {v0: 0x42001234}
  - name: a half load from LDS keeps the other half
    not_on: [gfx1250]
    asm: ds_load_u16_d16_hi v0, v1
    in: {v0: -1, lds@0: 0x1234}
    out: {v0: 0x1234ffff}
  - name: op_sel_hi repeats an inline constant
    asm: v_pk_add_f16 v0, v1, 2.0 op_sel_hi:[1,0]
    in: {v1: 0x3c004000}
    out: {v0: 0x42004400}
  - name: v_div_fixup takes its sign from the operands
    asm: |
      v_div_fixup_f32 v0, v1, v2, v3
      v_div_fixup_f16 v4.l, 2.0, -1.0, 4.0
      v_div_fixup_f64 v[6:7], 2.0, -1.0, 4.0
    in: {v1-3: [2.0, -3.0, 6.0]}
    out: {v0: -2.0, v4: -2.0h, v6-7: -2.0}
  - name: zero times infinity is zero under DX9's rule, also in a pair
    asm: "v_dual_mul_dx9_zero_f32 v0, v1, v2 :: v_dual_mov_b32 v3, v4"
    in: {v0-4: [9, 0, inf, 9, 7]}
    out: {v0: 0, v3: 7}
  - name: v_mad_u64_u32 carries out of bit 63
    asm: v_mad_u64_u32 v[0:1], vcc_lo, v2, v2, v[4:5]
    in: {v2: 0xffffffff, v4-5: 0x200000000}
    out: {v0-1: 1, vcc: -1}
  - name: op_sel picks the half that holds two 8-bit floats
    targets: [gfx1201, gfx1250]
    asm: v_cvt_pk_f32_bf8_e64 v[0:1], v2 op_sel:[1,0]
    in: {v2: 0x403c0000}
    out: {v0: 1.0, v1: 2.0}
  - name: a conditional difference keeps memory and a clamped one zeroes it
    targets: [gfx1201, gfx1250]
    asm: |
      ds_cond_sub_u32 v0, v1
      ds_load_b32 v2, v0
      ds_sub_clamp_u32 v0, v1
    in: {exec: 1, v1: 5, lds@0: 3}
    out: {v2: [3], lds@0: 0}
  - name: float dot products ignore clamp
    not_on: [gfx1250]
    source: the RDNA3 and RDNA4 manuals, 7.2.3.1
    asm: |
      v_dot2_f32_f16 v0, v4, v4, 1.0 clamp
      v_dot2_f32_bf16 v1, v5, v5, 1.0 clamp
    in: {v4: 0x40003c00, v5: 0x40003f80}
    out: {v0: 6.0, v1: 6.0}
  - name: DPP takes a scalar as its second source
    targets: [gfx1151, gfx1201, gfx1250]
    asm: |
      v_sub_nc_u32_e64_dpp v1, v0, s0 quad_perm:[1,0,3,2]
      v_add3_u32_e64_dpp v2, v0, s0, 1 dpp8:[7,6,5,4,3,2,1,0]
    in: {v0: lane, s0: -5}
    out: {v1: lane ^ 1 + 5, v2: lane ^ 7 - 4}
