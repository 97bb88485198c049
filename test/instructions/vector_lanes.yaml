version: 1
source: worked out from the ISA's rule
targets: [gfx1100, gfx1151, gfx1201, gfx1250]
cases:
  - name: v_readfirstlane_b32
    asm: |
      v_readfirstlane_b32 s0, v1
      s_mov_b32 exec_lo, 0
      v_readfirstlane_b32 s1, v1
    in: {exec: 0x80200000, v1: lane + 100}
    out: {s0: 121, s1: 100, exec: 0}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_readlane_b32 ignores EXEC and wraps the lane
    asm: |
      v_readlane_b32 s0, v1, 31
      v_readlane_b32 s1, v1, s4
      v_readlane_b32 vcc_lo, v1, m0
    in: {exec: 0, v1: lane + 100, s4: 37, m0: 17}
    out: {s0: 131, s1: 105, vcc: 117}

  - name: v_writelane_b32 ignores EXEC and wraps the lane
    asm: |
      v_writelane_b32 v1, s0, 2
      v_writelane_b32 v1, 0x1234, s4
      v_writelane_b32 v1, -1, m0
    in: {exec: 0, v1: 7, s0: 50, s4: 33, m0: 4}
    out: {v1: [7, 0x1234, 50, 7, -1]}

  - name: v_mbcnt counts the mask bits below a lane
    asm: |
      v_mbcnt_lo_u32_b32 v0, -1, 0
      v_mbcnt_lo_u32_b32 v1, 0x55555555, 10
      v_mbcnt_hi_u32_b32 v2, -1, v0
    out: {v0: lane, v1: lane + 1 / 2 + 10, v2: lane}

  - name: v_permlane16_b32
    asm: v_permlane16_b32 v0, v1, s2, s3
    in: {v0: 7, v1: lane + 100, s2-3: 0xf1e2d3c4b5a6978}
    out:
      v0: [108, 107, 109, 106, 110, 105, 111, 104, 112, 103, 113, 102, 114, 101, 115, 100, 124, 123,
           125, 122, 126, 121, 127, 120, 128, 119, 129, 118, 130, 117, 131, 116]

  - name: v_permlanex16_b32
    asm: v_permlanex16_b32 v0, v1, s2, s3
    in: {v0: 7, v1: lane + 100, s2-3: 0xf1e2d3c4b5a6978}
    out:
      v0: [124, 123, 125, 122, 126, 121, 127, 120, 128, 119, 129, 118, 130, 117, 131, 116, 108, 107,
           109, 106, 110, 105, 111, 104, 112, 103, 113, 102, 114, 101, 115, 100]

  - name: v_permlanex16_b32 keeps the old value for an inactive source
    asm: v_permlanex16_b32 v0, v1, s2, s3
    in: {v0: 7, v1: lane + 100, s2-3: 0xf1e2d3c4b5a6978, exec: 0xfff7ffdb}
    out:
      v0: [124, 123, 7, 122, 126, 7, 127, 120, 128, 7, 129, 118, 130, 117, 131, 116, 108, 107, 109,
           7, 110, 7, 111, 104, 112, 103, 113, 7, 114, 101, 115, 100]

  - name: v_permlanex16_b32 with fi reads an inactive source
    asm: v_permlanex16_b32 v0, v1, s2, s3 op_sel:[1,0]
    in: {v0: 7, v1: lane + 100, s2-3: 0xf1e2d3c4b5a6978, exec: 0xfff7ffdb}
    out:
      v0: [124, 123, 7, 122, 126, 7, 127, 120, 128, 119, 129, 118, 130, 117, 131, 116, 108, 107,
           109, 7, 110, 105, 111, 104, 112, 103, 113, 102, 114, 101, 115, 100]

  - name: v_permlanex16_b32 with bound_ctrl gives zero for an inactive source
    asm: v_permlanex16_b32 v0, v1, s2, s3 op_sel:[0,1]
    in: {v0: 7, v1: lane + 100, s2-3: 0xf1e2d3c4b5a6978, exec: 0xfff7ffdb}
    out:
      v0: [124, 123, 7, 122, 126, 7, 127, 120, 128, 0, 129, 118, 130, 117, 131, 116, 108, 107, 109,
           7, 110, 0, 111, 104, 112, 103, 113, 0, 114, 101, 115, 100]

  - name: v_permlane64_b32 does nothing in wave32
    asm: v_permlane64_b32 v0, v1
    in: {v0: 7, v1: lane}

  - name: v_nop and v_pipeflush change nothing
    asm: |
      v_nop
      v_pipeflush
    in: {v0: lane}

  - name: v_illegal faults
    fault: unsupported
    asm: v_illegal

  - name: v_swap_b32
    asm: v_swap_b32 v0, v1
    in: {exec: 5, v0: 1, v1: 2}
    out: {v0: [2, 1, 2], v1: [1, 2, 1]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_movrels_b32
    asm: v_movrels_b32 v0, v10
    in: {m0: 3, v13: lane}
    out: {v0: lane}

  - name: v_movreld_b32
    asm: v_movreld_b32 v10, s1
    in: {exec: 2, m0: 3, s1: 9}
    out: {v13: [0, 9]}

  - name: v_movrelsd_b32
    asm: v_movrelsd_b32 v20, v10
    in: {m0: 3, v13: lane}
    out: {v23: lane}

  - name: v_movrelsd_2_b32
    asm: v_movrelsd_2_b32 v20, v10
    in: {m0: 0x50003, v13: lane}
    out: {v25: lane}

  - name: v_swaprel_b32
    asm: v_swaprel_b32 v20, v10
    in: {m0: 0x50003, v13: lane, v25: 9}
    out: {v25: lane, v13: 9}

  - name: an indexed read sees the write before it, and the reverse
    asm: |
      v_mov_b32 v13, 5
      v_movrels_b32 v0, v10
      v_movreld_b32 v10, 6
      v_mov_b32 v1, v13
    in: {m0: 3}
    out: {v0: 5, v1: 6, v13: 6}

  - name: past the last register a read gives v0 and a write is dropped
    asm: |
      v_movrels_b32 v1, v10
      v_movreld_b32 v10, 5
    in: {m0: 0x100000, v0: 9}
    out: {v1: 9}

  - name: v_interp of f32
    not_on: [gfx1250]
    asm: |
      v_interp_p10_f32 v4, v1, v2, v1
      v_interp_p2_f32 v5, v1, v2, -v3
    in: {exec: 15, v2: [1.0, 2.0, 3.0, 4.0], v3: 0.5, v1: [100.0, 10.0, 2.0, 77.0]}
    out: {v4: [110.0, 120.0, 130.0, 140.0], v5: [1.5, 3.5, 5.5, 7.5]}

  - name: v_interp of f16
    not_on: [gfx1250]
    asm: |
      v_interp_p10_f16_f32 v4, v1.l, v2, v1.l
      v_interp_p2_f16_f32 v5.l, v1.l, v2, v3
    in: {exec: 15, v2: [1.0, 2.0, 3.0, 4.0], v3: 1024.75, v1: [100.0h, 10.0h, 2.0h, 77.0h]}
    out: {v4: [110.0, 120.0, 130.0, 140.0], v5: [1027.0h, 1029.0h, 1031.0h, 1033.0h]}

  - name: v_interp of f16 toward zero
    not_on: [gfx1250]
    asm: |
      v_interp_p10_rtz_f16_f32 v4, v1.l, v2, v1.l
      v_interp_p2_rtz_f16_f32 v5.l, v1.l, v2, v3
    in: {exec: 15, v2: [1.0, 2.0, 3.0, 4.0], v3: 1024.75, v1: [100.0h, 10.0h, 2.0h, 77.0h]}
    out: {v4: [110.0, 120.0, 130.0, 140.0], v5: [1026.0h, 1028.0h, 1030.0h, 1032.0h]}
