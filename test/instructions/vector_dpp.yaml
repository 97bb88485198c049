version: 1
source: worked out from the ISA's rule
targets: [gfx1100, gfx1151, gfx1201, gfx1250]
cases:
  - name: quad_perm
    asm: v_mov_b32_dpp v0, v1 quad_perm:[2,0,3,3]
    in: {v0: 7, v1: lane + 100}
    out:
      v0: [102, 100, 103, 103, 106, 104, 107, 107, 110, 108, 111, 111, 114, 112, 115, 115, 118, 116,
           119, 119, 122, 120, 123, 123, 126, 124, 127, 127, 130, 128, 131, 131]

  - name: row_shl
    asm: v_mov_b32_dpp v0, v1 row_shl:3
    in: {v0: 7, v1: lane + 100}
    out:
      v0: [103, 104, 105, 106, 107, 108, 109, 110, 111, 112, 113, 114, 115, 7, 7, 7, 119, 120, 121,
           122, 123, 124, 125, 126, 127, 128, 129, 130, 131, 7, 7, 7]

  - name: row_shr
    asm: v_mov_b32_dpp v0, v1 row_shr:5
    in: {v0: 7, v1: lane + 100}
    out:
      v0: [7, 7, 7, 7, 7, 100, 101, 102, 103, 104, 105, 106, 107, 108, 109, 110, 7, 7, 7, 7, 7, 116,
           117, 118, 119, 120, 121, 122, 123, 124, 125, 126]

  - name: row_ror
    asm: v_mov_b32_dpp v0, v1 row_ror:6
    in: {v0: 7, v1: lane + 100}
    out:
      v0: [110, 111, 112, 113, 114, 115, 100, 101, 102, 103, 104, 105, 106, 107, 108, 109, 126, 127,
           128, 129, 130, 131, 116, 117, 118, 119, 120, 121, 122, 123, 124, 125]

  - name: row_mirror
    asm: v_mov_b32_dpp v0, v1 row_mirror
    in: {v0: 7, v1: lane + 100}
    out:
      v0: [115, 114, 113, 112, 111, 110, 109, 108, 107, 106, 105, 104, 103, 102, 101, 100, 131, 130,
           129, 128, 127, 126, 125, 124, 123, 122, 121, 120, 119, 118, 117, 116]

  - name: row_half_mirror
    asm: v_mov_b32_dpp v0, v1 row_half_mirror
    in: {v0: 7, v1: lane + 100}
    out:
      v0: [107, 106, 105, 104, 103, 102, 101, 100, 115, 114, 113, 112, 111, 110, 109, 108, 123, 122,
           121, 120, 119, 118, 117, 116, 131, 130, 129, 128, 127, 126, 125, 124]

  - name: row_share
    asm: v_mov_b32_dpp v0, v1 row_share:9
    in: {v0: 7, v1: lane + 100}
    out:
      v0: [109, 109, 109, 109, 109, 109, 109, 109, 109, 109, 109, 109, 109, 109, 109, 109, 125, 125,
           125, 125, 125, 125, 125, 125, 125, 125, 125, 125, 125, 125, 125, 125]

  - name: row_xmask
    asm: v_mov_b32_dpp v0, v1 row_xmask:5
    in: {v0: 7, v1: lane + 100}
    out:
      v0: [105, 104, 107, 106, 101, 100, 103, 102, 113, 112, 115, 114, 109, 108, 111, 110, 121, 120,
           123, 122, 117, 116, 119, 118, 129, 128, 131, 130, 125, 124, 127, 126]

  - name: missing and inactive sources with bound_ctrl=0 and fi=0
    asm: v_add_nc_u32_dpp v0, v1, v2 row_shr:1
    in: {v0: 7, v1: lane + 100, v2: 200, exec: 0xfff7ffdb}
    out:
      v0: [7, 300, 7, 7, 303, 7, 7, 306, 307, 308, 309, 310, 311, 312, 313, 314, 7, 316, 317, 7, 7,
           320, 321, 322, 323, 324, 325, 326, 327, 328, 329, 330]

  - name: missing and inactive sources with bound_ctrl=0 and fi=1
    asm: v_add_nc_u32_dpp v0, v1, v2 row_shr:1 fi:1
    in: {v0: 7, v1: lane + 100, v2: 200, exec: 0xfff7ffdb}
    out:
      v0: [7, 300, 7, 302, 303, 7, 305, 306, 307, 308, 309, 310, 311, 312, 313, 314, 7, 316, 317, 7,
           319, 320, 321, 322, 323, 324, 325, 326, 327, 328, 329, 330]

  - name: missing and inactive sources with bound_ctrl=1 and fi=0
    asm: v_add_nc_u32_dpp v0, v1, v2 row_shr:1 bound_ctrl:1
    in: {v0: 7, v1: lane + 100, v2: 200, exec: 0xfff7ffdb}
    out:
      v0: [200, 300, 7, 200, 303, 7, 200, 306, 307, 308, 309, 310, 311, 312, 313, 314, 200, 316,
           317, 7, 200, 320, 321, 322, 323, 324, 325, 326, 327, 328, 329, 330]

  - name: missing and inactive sources with bound_ctrl=1 and fi=1
    asm: v_add_nc_u32_dpp v0, v1, v2 row_shr:1 bound_ctrl:1 fi:1
    in: {v0: 7, v1: lane + 100, v2: 200, exec: 0xfff7ffdb}
    out:
      v0: [200, 300, 7, 302, 303, 7, 305, 306, 307, 308, 309, 310, 311, 312, 313, 314, 200, 316,
           317, 7, 319, 320, 321, 322, 323, 324, 325, 326, 327, 328, 329, 330]

  - name: row and bank masks
    asm: v_mov_b32_dpp v0, v1 row_shl:1 row_mask:0x2 bank_mask:0x9 bound_ctrl:1
    in: {v0: 7, v1: lane + 100}
    out:
      v0: [7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 117, 118, 119, 120, 7, 7, 7, 7, 7, 7, 7,
           7, 129, 130, 131, 0]
    also_on: [gfx90a, gfx942, gfx950]

  - name: four rows in wave64
    wave: 64
    asm: v_mov_b32_dpp v0, v1 row_shr:2 row_mask:0xd bank_mask:0x7
    in: {v0: 7, v1: lane + 100, exec: 0xfffdfffeffffffff}
    out:
      v0: [7, 7, 100, 101, 102, 103, 104, 105, 106, 107, 108, 109, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7,
           7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 133, 134, 135, 136, 137, 138, 139, 140, 141, 7, 7, 7,
           7, 7, 7, 148, 7, 150, 151, 152, 153, 154, 155, 156, 157, 7, 7, 7, 7]
    also_on: [gfx90a, gfx942, gfx950]

  - name: the source may be the destination
    asm: v_mov_b32_dpp v1, v1 row_xmask:15
    in: {v1: lane}
    out: {v1: lane ^ 15}

  - name: a prefix sum of each row
    asm: |
      v_add_nc_u32_dpp v0, v0, v0 row_shr:1 bound_ctrl:1
      v_add_nc_u32_dpp v0, v0, v0 row_shr:2 bound_ctrl:1
      v_add_nc_u32_dpp v0, v0, v0 row_shr:4 bound_ctrl:1
      v_add_nc_u32_dpp v0, v0, v0 row_shr:8 bound_ctrl:1
    in: {v0: 3}
    out: {v0: lane % 16 + 1 * 3}

  - name: sign modifiers
    asm: |
      v_add_f32_dpp v0, -|v1|, |v2| quad_perm:[1,0,3,2]
      v_sub_f32_dpp v3, v1, -v2 quad_perm:[1,0,3,2]
    in: {exec: 3, v1: [1.0, -2.0], v2: [-8.0, 16.0]}
    out: {v0: [6.0, 15.0], v3: [-10.0, 17.0]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: an accumulator stays in its own lane
    asm: v_fmac_f32_dpp v0, v1, v2 quad_perm:[1,0,3,2]
    in: {exec: 3, v0: [0.5, 0.25], v1: [1.0, 2.0], v2: [8.0, 16.0]}
    out: {v0: [16.5, 16.25]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: 16-bit halves
    asm: v_add_f16_dpp v0.h, v1.h, v2.l quad_perm:[1,0,3,2]
    in: {exec: 3, v0: 9, v1: [0x3c005240, 0x40005380], v2: [8.0h, 16.0h]}
    out: {v0: [0x49000009, 0x4c400009]}

  - name: VOP3
    asm: v_fma_f32_e64_dpp v0, -v1, v2, s3 clamp quad_perm:[1,0,3,2]
    in: {exec: 3, v1: [1.0, 2.0], v2: [0.25, -4.0], s3: 0.75}
    out: {v0: [0.25, 1.0]}

  - name: VOP3P
    asm: v_fma_mix_f32_e64_dpp v0, v1, v2, v3 op_sel_hi:[1,0,0] quad_perm:[1,0,3,2]
    in: {exec: 3, v1: [1.0h, 2.0h], v2: [3.0, 5.0], v3: 0.5}
    out: {v0: [6.5, 5.5]}

  - name: a carry
    asm: |
      v_add_co_u32_e64_dpp v0, s4, v1, v2 quad_perm:[1,0,3,2]
      v_add_co_ci_u32_dpp v3, vcc_lo, v1, v2, vcc_lo quad_perm:[1,0,3,2]
    in: {exec: 3, vcc: 2, v1: [5, -1], v2: [2, 3]}
    out: {v0: [1, 8], s4: 1, v3: [1, 9], vcc: 1}

  - name: a lane with no source compares false
    asm: |
      v_cmp_ge_u32_dpp vcc_lo, v1, v2 row_shr:1
      v_cmp_ge_u32_e64_dpp s4, v1, v2 row_shr:1 bound_ctrl:1
      v_cmpx_ge_u32_dpp v1, v2 row_shl:1
    in: {vcc: -1}
    out: {vcc: 0xfffefffe, s4: -1, exec: 0x7fff7fff}

  - name: dpp8 reads inactive lanes as zero
    asm: v_mov_b32_dpp v0, v1 dpp8:[7,0,0,5,2,6,1,3]
    in: {v0: 7, v1: lane + 100, exec: 0xfff7ffdb}
    out:
      v0: [107, 100, 7, 0, 0, 7, 101, 103, 115, 108, 108, 113, 110, 114, 109, 111, 123, 116, 116, 7,
           118, 122, 117, 0, 131, 124, 124, 129, 126, 130, 125, 127]

  - name: dpp8 with fi reads inactive lanes
    asm: v_mov_b32_dpp v0, v1 dpp8:[7,0,0,5,2,6,1,3] fi:1
    in: {v0: 7, v1: lane + 100, exec: 0xfff7ffdb}
    out:
      v0: [107, 100, 7, 105, 102, 7, 101, 103, 115, 108, 108, 113, 110, 114, 109, 111, 123, 116,
           116, 7, 118, 122, 117, 119, 131, 124, 124, 129, 126, 130, 125, 127]

  - name: dpp8 in every format
    wave: 64
    asm: |
      v_add_nc_u32_dpp v2, v1, v0 dpp8:[1,0,3,2,5,4,7,6]
      v_add3_u32_e64_dpp v3, v1, v0, 2 dpp8:[1,0,3,2,5,4,7,6] fi:1
      v_add_co_u32_e64_dpp v4, s[4:5], v1, v0 dpp8:[1,0,3,2,5,4,7,6]
      v_cmp_lt_u32_dpp vcc, v1, v1 dpp8:[1,0,3,2,5,4,7,6]
    in: {v0: 7, v1: lane, s4-5: -1}
    out: {v2: lane ^ 1 + 7, v3: lane ^ 1 + 9, v4: lane ^ 1 + 7, s4-5: 0, vcc: 0xaaaaaaaaaaaaaaaa}

  - name: the retired row_bcast control reads the start of the row
    source: behaviour that tinygrad's tests check on hardware, extended to the other lanes
    asm: .long 0x7e0002fa, 0xff094201
    in: {v1: lane}
    out: {v0: lane & 16}
