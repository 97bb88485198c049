version: 1
source: worked out from AMD's pcode and the ISA's rule
targets: [gfx90a, gfx942, gfx950]
cases:
  - name: SDWA keeps the rest of the destination
    asm: v_or_b32_sdwa v0, v1, v2 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src1_sel:BYTE_2
    in: {v0: 0xaaaabbbb, v1: 0x100, v2: 0x44332211}
    out: {v0: 0x133bbbb}

  - name: SDWA reads each part
    asm: |
      v_mov_b32_sdwa v0, v8 src0_sel:BYTE_0
      v_mov_b32_sdwa v1, v8 src0_sel:BYTE_1
      v_mov_b32_sdwa v2, v8 src0_sel:BYTE_2
      v_mov_b32_sdwa v3, v8 src0_sel:BYTE_3
      v_mov_b32_sdwa v4, v8 src0_sel:WORD_0
      v_mov_b32_sdwa v5, v8 src0_sel:WORD_1
      v_mov_b32_sdwa v6, v8 src0_sel:DWORD
    in: {v8: 0x8473e291}
    out: {v0-6: [0x91, 0xe2, 0x73, 0x84, 0xe291, 0x8473, 0x8473e291]}

  - name: SDWA reads each part with its sign
    asm: |
      v_mov_b32_sdwa v0, sext(v8) src0_sel:BYTE_0
      v_mov_b32_sdwa v1, sext(v8) src0_sel:BYTE_1
      v_mov_b32_sdwa v2, sext(v8) src0_sel:BYTE_2
      v_mov_b32_sdwa v3, sext(v8) src0_sel:BYTE_3
      v_mov_b32_sdwa v4, sext(v8) src0_sel:WORD_0
      v_mov_b32_sdwa v5, sext(v8) src0_sel:WORD_1
      v_mov_b32_sdwa v6, sext(v8) src0_sel:DWORD
    in: {v8: 0x8473e291}
    out: {v0-6: [0xffffff91, 0xffffffe2, 0x73, 0xffffff84, 0xffffe291, 0xffff8473, 0x8473e291]}

  - name: SDWA writes each part with UNUSED_PAD
    asm: |
      v_mov_b32_sdwa v0, v8 dst_sel:BYTE_0 dst_unused:UNUSED_PAD
      v_mov_b32_sdwa v1, v8 dst_sel:BYTE_1 dst_unused:UNUSED_PAD
      v_mov_b32_sdwa v2, v8 dst_sel:BYTE_2 dst_unused:UNUSED_PAD
      v_mov_b32_sdwa v3, v8 dst_sel:BYTE_3 dst_unused:UNUSED_PAD
      v_mov_b32_sdwa v4, v8 dst_sel:WORD_0 dst_unused:UNUSED_PAD
      v_mov_b32_sdwa v5, v8 dst_sel:WORD_1 dst_unused:UNUSED_PAD
      v_mov_b32_sdwa v6, v8 dst_sel:DWORD dst_unused:UNUSED_PAD
    in:
      v8: 0x8473e291
      v0-6: [0x55555555, 0x55555555, 0x55555555, 0x55555555, 0x55555555, 0x55555555, 0x55555555]
    out: {v0-6: [0x91, 0x9100, 0x910000, 0x91000000, 0xe291, 0xe2910000, 0x8473e291]}

  - name: SDWA writes each part with UNUSED_SEXT
    asm: |
      v_mov_b32_sdwa v0, v8 dst_sel:BYTE_0 dst_unused:UNUSED_SEXT
      v_mov_b32_sdwa v1, v8 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT
      v_mov_b32_sdwa v2, v8 dst_sel:BYTE_2 dst_unused:UNUSED_SEXT
      v_mov_b32_sdwa v3, v8 dst_sel:BYTE_3 dst_unused:UNUSED_SEXT
      v_mov_b32_sdwa v4, v8 dst_sel:WORD_0 dst_unused:UNUSED_SEXT
      v_mov_b32_sdwa v5, v8 dst_sel:WORD_1 dst_unused:UNUSED_SEXT
      v_mov_b32_sdwa v6, v8 dst_sel:DWORD dst_unused:UNUSED_SEXT
    in:
      v8: 0x8473e291
      v0-6: [0x55555555, 0x55555555, 0x55555555, 0x55555555, 0x55555555, 0x55555555, 0x55555555]
    out:
      v0-6: [0xffffff91, 0xffff9100, 0xff910000, 0x91000000, 0xffffe291, 0xe2910000, 0x8473e291]

  - name: SDWA writes each part with UNUSED_PRESERVE
    asm: |
      v_mov_b32_sdwa v0, v8 dst_sel:BYTE_0 dst_unused:UNUSED_PRESERVE
      v_mov_b32_sdwa v1, v8 dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE
      v_mov_b32_sdwa v2, v8 dst_sel:BYTE_2 dst_unused:UNUSED_PRESERVE
      v_mov_b32_sdwa v3, v8 dst_sel:BYTE_3 dst_unused:UNUSED_PRESERVE
      v_mov_b32_sdwa v4, v8 dst_sel:WORD_0 dst_unused:UNUSED_PRESERVE
      v_mov_b32_sdwa v5, v8 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE
      v_mov_b32_sdwa v6, v8 dst_sel:DWORD dst_unused:UNUSED_PRESERVE
    in:
      v8: 0x8473e291
      v0-6: [0x55555555, 0x55555555, 0x55555555, 0x55555555, 0x55555555, 0x55555555, 0x55555555]
    out:
      v0-6: [0x55555591, 0x55559155, 0x55915555, 0x91555555, 0x5555e291, 0xe2915555, 0x8473e291]

  - name: SDWA takes scalars and constants
    asm: |
      v_add_u32_sdwa v0, s1, v2 src0_sel:BYTE_1 src1_sel:BYTE_0
      v_lshlrev_b32_sdwa v1, 4, v2 src1_sel:BYTE_3
      v_sub_u32_sdwa v3, v2, s1 src0_sel:WORD_1 src1_sel:BYTE_1
    in: {s1: 0x300, v2: 0x44332211}
    out: {v0: 0x14, v1: 0x440, v3: 0x4430}

  - name: SDWA modifies the part that it picked
    asm: |
      v_add_f16_sdwa v0, -v1, |v1| dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:WORD_1 src1_sel:WORD_0
      v_cvt_f32_f16_sdwa v2, v1 clamp src0_sel:WORD_1
    in: {v0: -1, v1: 0x4000c500}
    out: {v0: 0x42000000, v2: 1.0}

  - name: SDWA writes a carry
    asm: v_add_co_u32_sdwa v0, vcc, v1, v2 src1_sel:BYTE_1
    in: {v1: -1, v2: 0x200}
    out: {v0: 1, vcc: -1}

  - name: VOP1 and VOP2 clear the half above a 16-bit result, in the long form too
    asm: |
      v_add_u16 v0, v8, v8
      v_add_f16_e64 v1, v8, v8
      v_cvt_f16_f32 v2, 1.0
      v_cvt_f16_f32_e64 v3, 1.0
      v_floor_f16_e64 v4, v8
      v_mov_b32 v5, v8
      v_mac_f16 v5, v8, v8
    in: {v0-5: [-1, -1, -1, -1, -1, -1], v8: 0x12344000}
    out: {v0-5: [0x8000, 0x4400, 0x3c00, 0x3c00, 0x4000, 0x4600]}

  - name: instructions with op_sel keep the other half
    asm: |
      v_fma_f16 v0, v8, v8, v8
      v_mad_u16 v1, v8, 1, v8 op_sel:[1,0,0,1]
      v_add_i16 v2, v8, v8 op_sel:[0,1,0]
      v_max3_u16 v3, v8, 1, 2
      v_fma_mixlo_f16 v4, 1.0, 1.0, 1.0
      v_fma_mixhi_f16 v5, 1.0, 1.0, 1.0
      v_mad_f16 v6, v8, v8, v8
    in: {v0-6: [-1, -1, -1, -1, -1, -1, -1], v8: 0x12344000}
    out:
      v0-6: [0xffff4600, 0x5234ffff, 0xffff5234, 0xffff4000, 0xffff4000, 0x4000ffff, 0xffff4600]

  - name: the legacy forms clear it
    asm: |
      v_fma_legacy_f16 v0, v8, v8, v8
      v_mad_legacy_f16 v1, v8, v8, v8
      v_mad_legacy_u16 v2, v8, 5, 3
      v_mad_legacy_i16 v3, v8, -1, 3
      v_div_fixup_legacy_f16 v4, v8, -1.0, 2.0
    in: {v0-4: [-1, -1, -1, -1, -1], v8: 0x12344000}
    out: {v0-4: [0x4600, 0x4600, 0x4003, 0xc003, 0xc000]}

  - name: a packed f16 constant is in the low half
    asm: |
      v_pk_add_f16 v0, v1, 2.0 op_sel_hi:[1,0]
      v_pk_add_f16 v2, v1, 2.0
    in: {v1: 0x3c004000}
    out: {v0: 0x42004400, v2: 0x3c004400}

  - name: packed f32 picks and negates each half
    asm: |
      v_pk_add_f32 v[0:1], v[8:9], v[10:11] op_sel:[1,0] op_sel_hi:[0,1] neg_hi:[0,1]
      v_pk_mul_f32 v[2:3], v[8:9], 4.0 op_sel_hi:[1,0]
      v_pk_fma_f32 v[4:5], v[8:9], v[10:11], s[2:3] neg_lo:[1,0,0]
      v_pk_mul_f32 v[8:9], v[8:9], s[2:3] op_sel:[1,0] op_sel_hi:[0,0]
    in: {v8: 2.0, v9: 3.0, v10: 5.0, v11: 7.0, s2: 10.0, s3: 20.0}
    out: {v0-5: [8.0, -5.0, 8.0, 12.0, 0.0, 41.0], v8: 30.0, v9: 20.0}

  - name: v_pk_mov_b32 takes a dword of each source
    asm: |
      v_pk_mov_b32 v[0:1], v[8:9], v[10:11] op_sel:[1,0]
      v_pk_mov_b32 v[2:3], s[2:3], s[2:3] op_sel:[0,1]
      v_pk_mov_b32 v[4:5], 1.0, 1.0
    in: {v8: 2.0, v9: 3.0, v10: 5.0, v11: 7.0, s2: 10.0, s3: 20.0}
    out: {v0-5: [3.0, 5.0, 10.0, 20.0, 1.0, 1.0]}

  - name: accumulation registers are apart from the others
    asm: |
      v_accvgpr_write_b32 a1, v1
      v_accvgpr_write_b32 a0, 7
      v_accvgpr_mov_b32 a3, a1
      v_accvgpr_read_b32 v2, a3
      v_accvgpr_read_b32 v4, a0
    in: {v1: lane + 1}
    out: {v2: lane + 1, v4: 7, a0: 7, a1: lane + 1, a3: lane + 1}

  - name: indexing moves the source
    asm: |
      s_set_gpr_idx_on s0, gpr_idx(SRC0)
      v_mov_b32 v0, v4
      s_set_gpr_idx_idx 1
      v_mov_b32 v1, v4
      s_set_gpr_idx_off
      v_mov_b32 v2, v4
    in: {s0: 0x102, m0: 0x10000, v4-6: [4, 5, 6]}
    out: {v0-2: [6, 5, 4], m0: 0x11001}

  - name: indexing moves the destination and the other sources
    asm: |
      s_set_gpr_idx_on 2, gpr_idx(DST)
      v_mov_b32 v0, v4
      s_set_gpr_idx_mode gpr_idx(SRC1,SRC2)
      v_mad_u32_u24 v0, v4, v4, v5
      s_set_gpr_idx_off
    in: {v4-7: [4, 5, 6, 7]}
    out: {v0: 0x1f, v2: 4, m0: 0x6002}

  - name: an index past the last register reads v0 and writes nothing
    asm: |
      s_set_gpr_idx_on s0, gpr_idx(SRC0)
      v_mov_b32 v1, v4
      s_set_gpr_idx_mode gpr_idx(DST)
      v_mov_b32 v4, 1
      s_set_gpr_idx_off
    in: {s0: 0xff, v0: 9}
    out: {v1: 9, m0: 0x80ff}

  - name: indexing of accumulation registers is unsupported
    asm: |
      s_set_gpr_idx_on 1, gpr_idx(DST)
      v_accvgpr_write_b32 a0, v0
    fault: unsupported

  - name: DPP wave_shl 1
    asm: v_mov_b32_dpp v0, v1 wave_shl:1
    in: {v0: 99, v1: lane}
    out:
      v0: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24,
        25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47,
        48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 63, 99]

  - name: DPP wave_rol 1
    asm: v_mov_b32_dpp v0, v1 wave_rol:1
    in: {v0: 99, v1: lane}
    out:
      v0: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24,
        25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47,
        48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 63, 0]

  - name: DPP wave_shr 1
    asm: v_mov_b32_dpp v0, v1 wave_shr:1
    in: {v0: 99, v1: lane}
    out:
      v0: [99, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23,
        24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46,
        47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62]

  - name: DPP wave_ror 1
    asm: v_mov_b32_dpp v0, v1 wave_ror:1
    in: {v0: 99, v1: lane}
    out:
      v0: [63, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23,
        24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46,
        47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62]

  - name: DPP row_newbcast 3
    asm: v_mov_b32_dpp v0, v1 row_newbcast:3
    in: {v0: 99, v1: lane}
    out:
      v0: [3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 19, 19, 19, 19, 19, 19, 19, 19, 19, 19,
        19, 19, 19, 19, 19, 19, 35, 35, 35, 35, 35, 35, 35, 35, 35, 35, 35, 35, 35, 35, 35, 35, 51,
        51, 51, 51, 51, 51, 51, 51, 51, 51, 51, 51, 51, 51, 51, 51]

  - name: DPP row_shr 2
    asm: v_mov_b32_dpp v0, v1 row_shr:2
    in: {v0: 99, v1: lane}
    out:
      v0: [99, 99, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 99, 99, 16, 17, 18, 19, 20, 21, 22,
        23, 24, 25, 26, 27, 28, 29, 99, 99, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45,
        99, 99, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61]

  - name: DPP row_bcast 15 row_mask 0xa
    asm: v_mov_b32_dpp v0, v1 row_bcast:15 row_mask:0xa
    in: {v0: 99, v1: lane}
    out:
      v0: [99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 15, 15, 15, 15, 15, 15,
        15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99,
        99, 99, 99, 47, 47, 47, 47, 47, 47, 47, 47, 47, 47, 47, 47, 47, 47, 47, 47]

  - name: DPP row_bcast 31 row_mask 0xc
    asm: v_mov_b32_dpp v0, v1 row_bcast:31 row_mask:0xc
    in: {v0: 99, v1: lane}
    out:
      v0: [99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99,
        99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31,
        31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31]

  - name: DPP row_bcast gives the rows before the first broadcast their own sources
    source: rocjitsu's DPP model
    asm: |
      v_mov_b32_dpp v0, v1 row_bcast:15
      v_mov_b32_dpp v2, v1 row_bcast:31 bound_ctrl:1
    in: {exec: 7, v0: 99, v1: lane + 5}
    out: {v0: [5, 6, 7], v2: [5, 6, 7]}

  - name: DPP reads an inactive lane as zero only with bound_ctrl
    asm: |
      v_add_u32_dpp v0, v1, v1 wave_shr:1 bound_ctrl:1
      v_add_u32_dpp v2, v1, v1 wave_shr:1
    in: {exec: 0xd, v1: [1, 2, 4, 8]}
    out: {v0: [1, 0, 4, 0xc], v2: [0, 0, 0, 0xc]}

  - name: DPP moves 64 bits
    asm: v_fmac_f64_dpp v[0:1], v[2:3], v[4:5] row_newbcast:1
    in: {exec: 7, v0-1: 1.0, v2-3: [9.0, 0.1], v4-5: 2.0}
    out: {v0-1: [1.2, 1.2, 1.2]}

  - name: a literal cannot follow a 64-bit encoding
    source: the ISA's rule
    asm: .long 0xe8ffff00, 0xff000600, 0
    fault: undecodable
    not_on: [gfx950]
