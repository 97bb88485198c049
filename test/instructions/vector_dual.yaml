version: 1
source: worked out from the ISA's rule
targets: [gfx1100, gfx1151, gfx1201, gfx1250]
respell:
  gfx1201 gfx1250:
    'v_dual_(min|max)': 'v_dual_$1_num'
cases:
  - name: v_dual_add_f32 with v_dual_mul_f32
    asm: |
      v_dual_add_f32 v0, v4, v6 :: v_dual_mul_f32 v1, v5, v7
    in:
      exec: 3
      v0: 0.5
      v1: 0.25
      v4: [2.0, -3.0]
      v5: [4.0, 8.0]
      v6: [5.0, 7.0]
      v7: [-1.0, 16.0]
    out: {v0: [7.0, 4.0], v1: [-4.0, 128.0]}

  - name: v_dual_sub_f32 with v_dual_subrev_f32
    asm: |
      v_dual_sub_f32 v0, v4, v6 :: v_dual_subrev_f32 v1, v5, v7
    in:
      exec: 3
      v0: 0.5
      v1: 0.25
      v4: [2.0, -3.0]
      v5: [4.0, 8.0]
      v6: [5.0, 7.0]
      v7: [-1.0, 16.0]
    out: {v0: [-3.0, -10.0], v1: [-5.0, 8.0]}

  - name: v_dual_min_f32 with v_dual_max_f32
    asm: |
      v_dual_min_f32 v0, v4, v6 :: v_dual_max_f32 v1, v5, v7
    in:
      exec: 3
      v0: 0.5
      v1: 0.25
      v4: [2.0, -3.0]
      v5: [4.0, 8.0]
      v6: [5.0, 7.0]
      v7: [-1.0, 16.0]
    out: {v0: [2.0, -3.0], v1: [4.0, 16.0]}

  - name: v_dual_fmac_f32 with v_dual_fmac_f32
    asm: |
      v_dual_fmac_f32 v0, v4, v6 :: v_dual_fmac_f32 v1, v5, v7
    in:
      exec: 3
      v0: 0.5
      v1: 0.25
      v4: [2.0, -3.0]
      v5: [4.0, 8.0]
      v6: [5.0, 7.0]
      v7: [-1.0, 16.0]
    out: {v0: [10.5, -20.5], v1: [-3.75, 128.25]}

  - name: v_dual_fmaak_f32 with v_dual_fmamk_f32
    asm: |
      v_dual_fmaak_f32 v0, v4, v6, 0x41200000 :: v_dual_fmamk_f32 v1, v5, 0x41200000, v7
    in:
      exec: 3
      v0: 0.5
      v1: 0.25
      v4: [2.0, -3.0]
      v5: [4.0, 8.0]
      v6: [5.0, 7.0]
      v7: [-1.0, 16.0]
    out: {v0: [20.0, -11.0], v1: [39.0, 96.0]}

  - name: v_dual_mul_dx9_zero_f32 with v_dual_lshlrev_b32
    asm: |
      v_dual_mul_dx9_zero_f32 v0, v4, v6 :: v_dual_lshlrev_b32 v1, 4, v7
    in: {exec: 3, v4: [0.0, 2.0], v6: [inf, 3.0], v7: [1, 3]}
    out: {v0: [0.0, 6.0], v1: [16, 48]}

  - name: v_dual_mov_b32 with v_dual_add_nc_u32
    asm: |
      v_dual_mov_b32 v0, 0x12345 :: v_dual_add_nc_u32 v1, s2, v7
    in: {exec: 3, s2: 5, v7: [-1, 3]}
    out: {v0: [0x12345, 0x12345], v1: [4, 8]}

  - name: v_dual_cndmask_b32 with v_dual_and_b32
    not_on: [gfx1250]
    asm: |
      v_dual_cndmask_b32 v0, v4, v6 :: v_dual_and_b32 v1, 6, v7
    in: {exec: 3, vcc: 2, v4: [1, 2], v6: [3, 4], v7: [-1, 3]}
    out: {v0: [1, 4], v1: [6, 2]}

  - name: v_dual_dot2acc_f32_f16 with v_dual_dot2acc_f32_bf16
    asm: |
      v_dual_dot2acc_f32_f16 v0, v4, v6 :: v_dual_dot2acc_f32_bf16 v1, v5, v7
    in: {exec: 1, v0: 0.5, v1: 0.25, v4: 0x40003c00, v6: 0x44004200, v5: 0xc0404000, v7: 0x40a04080}
    out: {v0: [11.5], v1: [-6.75]}

  - name: both halves read before either writes
    asm: |
      v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v0
    in: {v0: lane, v1: lane + 50}
    out: {v0: lane + 50, v1: lane}

  - name: the second destination is even when the first is odd
    asm: |
      v_dual_mov_b32 v255, 1 :: v_dual_cndmask_b32 v130, 2, v3
    in: {vcc: 0xffff0000, v3: 3}
    out: {v255: 1, v130: lane / 16 + 2}

  - name: each half may have its own inline constant and scalar register
    asm: |
      v_dual_mul_f32 v0, 0.5, v4 :: v_dual_add_f32 v1, s7, v5
      v_dual_add_f32 v2, s6, v4 :: v_dual_mul_f32 v3, -4.0, v5
    in: {v4: 8.0, v5: 3.0, s6: 1.0, s7: 2.0}
    out: {v0-3: [4.0, 5.0, 9.0, -12.0]}

  - name: the second half alone may have the literal
    asm: |
      v_dual_mov_b32 v0, v4 :: v_dual_mov_b32 v1, 0xabcdef
      v_mov_b32 v2, 1
    in: {v4: 9}
    out: {v0-2: [9, 0xabcdef, 1]}

  - name: a move ignores its unused second source
    source: behaviour that tinygrad's tests check on hardware, with other values
    asm: .long 0xca100704, 0x00000b05
    in: {v4: 8, v5: lane}
    out: {v0: 8, v1: lane}
