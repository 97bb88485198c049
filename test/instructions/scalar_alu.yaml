version: 1
source: worked from the rule in the RDNA3 ISA manual
targets: [gfx1100, gfx1151, gfx1201, gfx1250, gfx90a, gfx942, gfx950]
respell:
  gfx1201 gfx1250:
    # RDNA4 has no s_cmpk.
    's_cmpk(_.._i32 s0), 0xffff': 's_cmp$1, -1'
    's_cmpk': 's_cmp'
cases:
  - name: s_add_u32 carries
    asm: s_add_u32 s2, s0, s1
    in: {s0: -1, s1: 3}
    out: {s2: 2, scc: 1}
  - name: s_add_u32 clears SCC
    asm: s_add_u32 s2, s0, 0x1000
    in: {s0: 1, scc: 1}
    out: {s2: 0x1001, scc: 0}
  - name: s_sub_u32 borrows
    asm: s_sub_u32 s2, 1, 2
    out: {s2: -1, scc: 1}
  - name: s_addc_u32 carries from the carry alone
    asm: s_addc_u32 s2, -1, 0
    in: {scc: 1, s2: 9}
    out: {s2: 0}
  - name: s_subb_u32 borrows from the borrow alone
    asm: s_subb_u32 s2, s0, s0
    in: {scc: 1, s0: -1}
    out: {s2: -1}
  - name: s_add_i32 overflows
    asm: s_add_i32 s2, s0, 1
    in: {s0: 0x7fffffff}
    out: {s2: 0x80000000, scc: 1}
  - name: s_add_i32 ignores an unsigned carry
    asm: s_add_i32 s2, -1, 2
    in: {scc: 1}
    out: {s2: 1, scc: 0}
  - name: s_sub_i32 overflows
    asm: s_sub_i32 s2, 0, s0
    in: {s0: 0x80000000}
    out: {s2: 0x80000000, scc: 1}
  - name: s_addk_i32 extends the sign and overflows
    asm: s_addk_i32 s0, 0xffff
    in: {s0: 0x80000000}
    out: {s0: 0x7fffffff, scc: 1}
  - name: shifted adds carry the bits shifted out
    asm: |
      s_lshl1_add_u32 s1, s0, 1
      s_lshl2_add_u32 s2, s0, 1
      s_lshl3_add_u32 s3, s0, 1
      s_lshl4_add_u32 s4, s0, 1
    in: {s0: 0x10000001}
    out: {s1-4: [0x20000003, 0x40000005, 0x80000009, 0x11], scc: 1}
  - name: products
    asm: |
      s_mul_i32 s1, s0, 3
      s_mul_hi_i32 s2, s0, 3
      s_mul_hi_u32 s3, s0, 3
      s_mulk_i32 s0, 0xfffc
    in: {s0: -2}
    out: {s0-3: [8, -6, -1, 2]}
  - name: s_abs_i32 leaves the lowest integer
    asm: |
      s_abs_i32 s1, s0
      s_abs_i32 s2, -5
    in: {s0: 0x80000000}
    out: {s1: 0x80000000, s2: 5, scc: 1}
  - name: s_absdiff_i32 wraps first
    asm: |
      s_absdiff_i32 s1, s0, 1
      s_absdiff_i32 s2, 2, 5
    in: {s0: 0x80000000}
    out: {s1: 0x7fffffff, s2: 3, scc: 1}
  - name: s_min_i32 sets SCC when the first wins
    asm: s_min_i32 s0, -1, 1
    out: {s0: -1, scc: 1}
  - name: s_min_u32 clears SCC when the second wins
    asm: s_min_u32 s0, -1, 1
    in: {scc: 1}
    out: {s0: 1, scc: 0}
  - name: s_max_i32 is signed
    asm: s_max_i32 s0, -1, 1
    in: {scc: 1}
    out: {s0: 1, scc: 0}
  - name: s_max_u32 is unsigned
    asm: s_max_u32 s0, -1, 1
    out: {s0: -1, scc: 1}
  - name: moves with SCC set
    asm: |
      s_cmov_b32 s0, 1
      s_cmovk_i32 s1, 0x8000
      s_cmov_b64 s[2:3], -2
      s_cselect_b64 s[4:5], -3, 4
      s_cselect_b32 s6, 5, 6
    in: {scc: 1}
    out: {s0-6: [1, 0xffff8000, -2, -1, -3, -1, 5]}
  - name: moves with SCC clear
    asm: |
      s_cmov_b32 s0, 1
      s_cmovk_i32 s1, 2
      s_cmov_b64 s[2:3], -2
      s_cselect_b64 s[4:5], -3, 4
      s_movk_i32 s6, 0xfffe
    in: {s0-3: [9, 9, 9, 9]}
    out: {s4: 4, s6: -2}
  - name: integer constants
    asm: |
      s_mov_b32 s0, 64
      s_mov_b32 s1, -16
      s_mov_b64 s[2:3], -1
      s_mov_b64 s[4:5], 0
    in: {s4-5: -1}
    out: {s0-5: [64, -16, -1, -1, 0, 0]}
  - name: f32 constants
    asm: |
      s_mov_b32 s0, 0.5
      s_mov_b32 s1, -1.0
      s_mov_b32 s2, 2.0
      s_mov_b32 s3, -4.0
      s_mov_b32 s4, 0.15915494
    out: {s0-4: [0.5, -1.0, 2.0, -4.0, 0x3e22f983]}
  - name: f64 constants
    asm: |
      s_mov_b64 s[0:1], -0.5
      s_mov_b64 s[2:3], 4.0
      s_mov_b64 s[4:5], 0.15915494309189532
    out: {s0-1: -0.5, s2-3: 4.0, s4-5: 0x3fc45f306dc9c882}
  - name: a literal extends by the operand's type
    not_on: [gfx1250]
    asm: |
      s_mov_b64 s[0:1], 0x80000000
      s_ashr_i64 s[2:3], 0x80000000, 4
    out: {s0-1: 0x80000000, s2-3: 0xfffffffff8000000, scc: 1}
  - name: null reads zero and discards
    not_on: [gfx90a, gfx942, gfx950]
    asm: |
      s_mov_b64 s[0:1], null
      s_mov_b64 null, -1
      s_add_u32 null, -1, 1
    in: {s0-1: -1, m0: 7}
    out: {s0-1: 0, scc: 1}
  - name: named registers are operands
    asm: |
      s_mov_b32 vcc_hi, m0
      s_mov_b32 m0, exec_lo
      s_mov_b32 s0, src_scc
    in: {m0: 7, exec: 5, scc: 1}
    out: {vcc_hi: 7, m0: 5, s0: 1}
  - name: apertures
    asm: |
      s_mov_b64 s[0:1], src_shared_base
      s_mov_b64 s[2:3], src_shared_limit
      s_mov_b64 s[4:5], src_private_base
      s_mov_b64 s[6:7], src_private_limit
    out: {s0-7: [0, 0x10000, -1, 0x10000, 0, 0x20000, -1, 0x20000]}
  - name: indexed moves
    asm: |
      s_movrels_b32 s10, s1
      s_movrels_b64 s[12:13], s[0:1]
      s_movreld_b32 s20, 9
      s_movreld_b64 s[22:23], -2
    in: {m0: 2, s0-3: [1, 2, 3, 4]}
    out: {s10: 4, s12-13: [3, 4], s22: 9, s24-25: -2}
  - name: s_movrelsd_2_b32 has two indices
    not_on: [gfx90a, gfx942, gfx950]
    asm: s_movrelsd_2_b32 s10, s0
    in: {m0: 0x30001, s1: 7}
    out: {s13: 7}
  - name: an index past the registers reads s0 and writes nothing
    asm: |
      s_movrels_b32 s10, s4
      s_movreld_b32 s4, 9
    in: {m0: -2, s0: 6}
    out: {s10: 6}
  - name: 32-bit shifts take five bits of the count
    asm: |
      s_lshl_b32 s1, s0, 33
      s_lshr_b32 s2, s0, 33
      s_ashr_i32 s3, s0, 33
    in: {s0: 0x80000002}
    out: {s1-3: [4, 0x40000001, 0xc0000001], scc: 1}
  - name: 64-bit shifts take six bits of the count
    asm: |
      s_lshl_b64 s[2:3], s[0:1], 97
      s_lshr_b64 s[4:5], s[0:1], 97
      s_ashr_i64 s[6:7], s[0:1], 97
    in: {s0-1: 0x8000000000000002}
    out: {s2-7: [0, 4, 0x40000000, 0, 0xc0000000, -1], scc: 1}
  - name: s_lshr_b32 clears SCC for zero
    asm: s_lshr_b32 s0, 1, 1
    in: {s0: 5, scc: 1}
    out: {s0: 0, scc: 0}
  - name: 32-bit fields
    asm: |
      s_bfe_u32 s1, s0, 0x80004
      s_bfe_i32 s2, s0, 0x80004
      s_bfe_i32 s3, s0, 0x10001c
      s_bfe_u32 s4, s0, 0x200000
      s_bfe_i32 s5, s0, 4
    in: {s0: 0x80000f10, s5: 9, scc: 1}
    out: {s1-5: [0xf1, -15, -8, 0x80000f10, 0], scc: 0}
  - name: 64-bit fields
    asm: |
      s_bfe_u64 s[2:3], s[0:1], 0x8001c
      s_bfe_i64 s[4:5], s[0:1], 0x8001c
      s_bfe_u64 s[6:7], -1, 0x400000
    in: {s0-1: 0xf10000000}
    out: {s2-3: 0xf1, s4-5: -15, s6-7: -1, scc: 1}
  - name: masks
    asm: |
      s_bfm_b32 s0, 36, 8
      s_bfm_b64 s[2:3], 36, 8
    out: {s0: 0xf00, s2-3: 0xfffffffff00}
  - name: single bits
    asm: |
      s_bitset0_b32 s0, 33
      s_bitset1_b32 s1, 33
      s_bitset0_b64 s[2:3], 33
      s_bitset1_b64 s[4:5], 33
    in: {s0: 7, s1: 1, s2-3: -1}
    out: {s0-5: [5, 3, -1, -3, 0, 2]}
  - name: reversal and complement
    asm: |
      s_brev_b32 s0, 6
      s_not_b32 s1, 6
      s_brev_b64 s[2:3], 6
      s_not_b64 s[4:5], 6
    out: {s0-5: [0x60000000, -7, 0, 0x60000000, -7, -1], scc: 1}
  - name: sign extension
    asm: |
      s_sext_i32_i8 s1, s0
      s_sext_i32_i16 s2, s0
    in: {s0: 0x1234807f}
    out: {s1: 0x7f, s2: 0xffff807f}
  - name: packing
    not_on: [gfx90a, gfx942, gfx950]
    asm: |
      s_pack_ll_b32_b16 s2, s0, s1
      s_pack_lh_b32_b16 s3, s0, s1
      s_pack_hl_b32_b16 s4, s0, s1
      s_pack_hh_b32_b16 s5, s0, s1
    in: {s0: 0x20001, s1: 0x40003}
    out: {s2-5: [0x30001, 0x40001, 0x30002, 0x40002]}
  - name: bit counts
    asm: |
      s_bcnt0_i32_b32 s0, 7
      s_bcnt0_i32_b64 s1, 7
      s_bcnt1_i32_b32 s2, -2
      s_bcnt1_i32_b64 s3, -2
    out: {s0-3: [29, 61, 31, 63], scc: 1}
  - name: first bits
    not_on: [gfx90a, gfx942, gfx950]
    asm: |
      s_ctz_i32_b32 s2, 8
      s_ctz_i32_b64 s3, s[0:1]
      s_clz_i32_u32 s4, 8
      s_clz_i32_u64 s5, 8
      s_cls_i32 s6, -8
      s_cls_i32_i64 s7, 8
    in: {s1: 2}
    out: {s2-7: [3, 33, 28, 60, 29, 60]}
  - name: no first bit
    not_on: [gfx90a, gfx942, gfx950]
    asm: |
      s_ctz_i32_b32 s2, 0
      s_ctz_i32_b64 s3, 0
      s_clz_i32_u32 s4, 0
      s_clz_i32_u64 s5, 0
      s_cls_i32 s6, -1
      s_cls_i32_i64 s7, 0
    out: {s2-7: [-1, -1, -1, -1, -1, -1]}
  - name: s_bitreplicate_b64_b32 doubles each bit
    asm: s_bitreplicate_b64_b32 s[0:1], 0x80000005
    out: {s0-1: 0xc000000000000033}
  - name: quads
    asm: |
      s_wqm_b32 s2, s0
      s_quadmask_b32 s3, s0
      s_wqm_b64 s[4:5], s[0:1]
      s_quadmask_b64 s[6:7], s[0:1]
    in: {s0-1: [0x80000201, 0x40]}
    out: {s2-7: [0xf0000f0f, 0x85, 0xf0000f0f, 0xf0, 0x285, 0], scc: 1}
  - name: s_and
    asm: |
      s_and_b32 s4, s0, s2
      s_and_b64 s[6:7], s[0:1], s[2:3]
    in: {s0-3: [12, 12, 10, 10]}
    out: {s4: 8, s6-7: [8, 8], scc: 1}
  - name: s_or
    asm: |
      s_or_b32 s4, s0, s2
      s_or_b64 s[6:7], s[0:1], s[2:3]
    in: {s0-3: [12, 12, 10, 10]}
    out: {s4: 14, s6-7: [14, 14], scc: 1}
  - name: s_xor
    asm: |
      s_xor_b32 s4, s0, s2
      s_xor_b64 s[6:7], s[0:1], s[2:3]
    in: {s0-3: [12, 12, 10, 10]}
    out: {s4: 6, s6-7: [6, 6], scc: 1}
  - name: s_nand
    asm: |
      s_nand_b32 s4, s0, s2
      s_nand_b64 s[6:7], s[0:1], s[2:3]
    in: {s0-3: [12, 12, 10, 10]}
    out: {s4: -9, s6-7: [-9, -9], scc: 1}
  - name: s_nor
    asm: |
      s_nor_b32 s4, s0, s2
      s_nor_b64 s[6:7], s[0:1], s[2:3]
    in: {s0-3: [12, 12, 10, 10]}
    out: {s4: -15, s6-7: [-15, -15], scc: 1}
  - name: s_xnor
    asm: |
      s_xnor_b32 s4, s0, s2
      s_xnor_b64 s[6:7], s[0:1], s[2:3]
    in: {s0-3: [12, 12, 10, 10]}
    out: {s4: -7, s6-7: [-7, -7], scc: 1}
  - name: s_and_not1
    not_on: [gfx90a, gfx942, gfx950]
    asm: |
      s_and_not1_b32 s4, s0, s2
      s_and_not1_b64 s[6:7], s[0:1], s[2:3]
    in: {s0-3: [12, 12, 10, 10]}
    out: {s4: 4, s6-7: [4, 4], scc: 1}
  - name: s_or_not1
    not_on: [gfx90a, gfx942, gfx950]
    asm: |
      s_or_not1_b32 s4, s0, s2
      s_or_not1_b64 s[6:7], s[0:1], s[2:3]
    in: {s0-3: [12, 12, 10, 10]}
    out: {s4: -3, s6-7: [-3, -3], scc: 1}
  - name: s_cmp_eq shifts each outcome into s9
    asm: |
      s_cmp_eq_i32 -1, 1
      s_addc_u32 s9, s9, s9
      s_cmp_eq_i32 1, 1
      s_addc_u32 s9, s9, s9
      s_cmp_eq_u32 -1, 1
      s_addc_u32 s9, s9, s9
      s_cmpk_eq_i32 s0, 1
      s_addc_u32 s9, s9, s9
      s_cmpk_eq_i32 s0, 0xffff
      s_addc_u32 s9, s9, s9
      s_cmpk_eq_u32 s0, 0xffff
      s_addc_u32 s9, s9, s9
      s_cmp_eq_u32 1, 1
      s_addc_u32 s9, s9, s9
    in: {s0: -1}
    out: {s9: 0b0100101}
  - name: s_cmp_lg shifts each outcome into s9
    asm: |
      s_cmp_lg_i32 -1, 1
      s_addc_u32 s9, s9, s9
      s_cmp_lg_i32 1, 1
      s_addc_u32 s9, s9, s9
      s_cmp_lg_u32 -1, 1
      s_addc_u32 s9, s9, s9
      s_cmpk_lg_i32 s0, 1
      s_addc_u32 s9, s9, s9
      s_cmpk_lg_i32 s0, 0xffff
      s_addc_u32 s9, s9, s9
      s_cmpk_lg_u32 s0, 0xffff
      s_addc_u32 s9, s9, s9
      s_cmp_lg_u32 1, 1
      s_addc_u32 s9, s9, s9
    in: {s0: -1}
    out: {s9: 0b1011010}
  - name: s_cmp_gt shifts each outcome into s9
    asm: |
      s_cmp_gt_i32 -1, 1
      s_addc_u32 s9, s9, s9
      s_cmp_gt_i32 1, 1
      s_addc_u32 s9, s9, s9
      s_cmp_gt_u32 -1, 1
      s_addc_u32 s9, s9, s9
      s_cmpk_gt_i32 s0, 1
      s_addc_u32 s9, s9, s9
      s_cmpk_gt_i32 s0, 0xffff
      s_addc_u32 s9, s9, s9
      s_cmpk_gt_u32 s0, 0xffff
      s_addc_u32 s9, s9, s9
      s_cmp_gt_u32 1, 1
      s_addc_u32 s9, s9, s9
    in: {s0: -1}
    out: {s9: 0b0010010}
  - name: s_cmp_ge shifts each outcome into s9
    asm: |
      s_cmp_ge_i32 -1, 1
      s_addc_u32 s9, s9, s9
      s_cmp_ge_i32 1, 1
      s_addc_u32 s9, s9, s9
      s_cmp_ge_u32 -1, 1
      s_addc_u32 s9, s9, s9
      s_cmpk_ge_i32 s0, 1
      s_addc_u32 s9, s9, s9
      s_cmpk_ge_i32 s0, 0xffff
      s_addc_u32 s9, s9, s9
      s_cmpk_ge_u32 s0, 0xffff
      s_addc_u32 s9, s9, s9
      s_cmp_ge_u32 1, 1
      s_addc_u32 s9, s9, s9
    in: {s0: -1}
    out: {s9: 0b0110111}
  - name: s_cmp_lt shifts each outcome into s9
    asm: |
      s_cmp_lt_i32 -1, 1
      s_addc_u32 s9, s9, s9
      s_cmp_lt_i32 1, 1
      s_addc_u32 s9, s9, s9
      s_cmp_lt_u32 -1, 1
      s_addc_u32 s9, s9, s9
      s_cmpk_lt_i32 s0, 1
      s_addc_u32 s9, s9, s9
      s_cmpk_lt_i32 s0, 0xffff
      s_addc_u32 s9, s9, s9
      s_cmpk_lt_u32 s0, 0xffff
      s_addc_u32 s9, s9, s9
      s_cmp_lt_u32 1, 1
      s_addc_u32 s9, s9, s9
    in: {s0: -1}
    out: {s9: 0b1001000}
  - name: s_cmp_le shifts each outcome into s9
    asm: |
      s_cmp_le_i32 -1, 1
      s_addc_u32 s9, s9, s9
      s_cmp_le_i32 1, 1
      s_addc_u32 s9, s9, s9
      s_cmp_le_u32 -1, 1
      s_addc_u32 s9, s9, s9
      s_cmpk_le_i32 s0, 1
      s_addc_u32 s9, s9, s9
      s_cmpk_le_i32 s0, 0xffff
      s_addc_u32 s9, s9, s9
      s_cmpk_le_u32 s0, 0xffff
      s_addc_u32 s9, s9, s9
      s_cmp_le_u32 1, 1
      s_addc_u32 s9, s9, s9
    in: {s0: -1}
    out: {s9: 0b1101101}
  - name: 64-bit comparisons see the high dword
    asm: |
      s_cmp_eq_u64 s[0:1], 0
      s_addc_u32 s9, s9, s9
      s_cmp_lg_u64 s[0:1], 0
      s_addc_u32 s9, s9, s9
    in: {s1: 1}
    out: {s9: 0b01}
  - name: bit comparisons
    asm: |
      s_bitcmp0_b32 s0, 33
      s_addc_u32 s9, s9, s9
      s_bitcmp1_b32 s0, 33
      s_addc_u32 s9, s9, s9
      s_bitcmp0_b64 s[0:1], 33
      s_addc_u32 s9, s9, s9
      s_bitcmp1_b64 s[0:1], 33
      s_addc_u32 s9, s9, s9
    in: {s0: 2}
    out: {s9: 0b0110}
