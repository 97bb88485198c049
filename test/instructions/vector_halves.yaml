version: 1
source: worked out from the ISA's rule
targets: [gfx1100, gfx1151, gfx1201, gfx1250]
cases:
  - name: e32 reads and writes either half
    asm: |
      v_add_f16_e32 v0.l, v4.h, v5.l
      v_add_f16_e32 v1.h, v4.l, v5.h
      v_mov_b16_e32 v2.h, v4.l
      v_cvt_f32_f16_e32 v3, v5.h
    in: {v0-3: [-1, -1, -1, -1], v4: 0x40003c00, v5: 0x50004800}
    out: {v0-3: [0xffff4900, 0x5020ffff, 0x3c00ffff, 32.0]}

  - name: e32 accumulates into a high half
    asm: v_fmac_f16_e32 v5.h, v4.h, v5.l
    in: {v4: 0x40003c00, v5: 0x50004800}
    out: {v5: 0x52004800}

  - name: e32 compares high halves
    asm: |
      v_cmp_lt_u16_e32 vcc_lo, v0.h, v1.h
      s_mov_b32 s0, vcc_lo
      v_cmp_class_f16_e32 vcc_lo, v0.h, v1.h
    in: {exec: 3, v0: [0x10009, 0x3c000000], v1: [0x20000, 0x1000009]}
    out: {s0: 1, vcc: 2}

  - name: e64 reads and writes either half
    asm: |
      v_add_f16_e64 v0.l, v4.h, v5.l
      v_add_f16_e64 v1.h, v4.l, v5.h
      v_mov_b16_e64 v2.h, v4.l
      v_cvt_f32_f16_e64 v3, v5.h
    in: {v0-3: [-1, -1, -1, -1], v4: 0x40003c00, v5: 0x50004800}
    out: {v0-3: [0xffff4900, 0x5020ffff, 0x3c00ffff, 32.0]}

  - name: e64 accumulates into a high half
    asm: v_fmac_f16_e64 v5.h, v4.h, v5.l
    in: {v4: 0x40003c00, v5: 0x50004800}
    out: {v5: 0x52004800}

  - name: e64 compares high halves
    asm: |
      v_cmp_lt_u16_e64 vcc_lo, v0.h, v1.h
      s_mov_b32 s0, vcc_lo
      v_cmp_class_f16_e64 vcc_lo, v0.h, v1.h
    in: {exec: 3, v0: [0x10009, 0x3c000000], v1: [0x20000, 0x1000009]}
    out: {s0: 1, vcc: 2}

  - name: e32 gives a 32-bit operand all 256 registers
    asm: |
      v_cvt_f16_f32_e32 v0.h, v200
      v_cvt_f32_f16_e32 v201, v0.h
      v_sat_pk_u8_i16_e32 v1.h, v202
    in: {v200: 1.5, v202: 0x1000005}
    out: {v0: 0x3e000000, v201: 1.5, v1: 0xff050000}

  - name: e64 reaches the halves of all 256 registers
    asm: v_add_nc_u16 v200.h, v201.h, v202.l
    in: {v200-202: [9, 0x30001, 0x100020]}
    out: {v200: 0x230009}

  - name: the third source has a half too
    asm: |
      v_mad_u16 v0.h, v4.l, v4.h, v5.h
      v_mad_u32_u16 v1, v4.h, v5.h, v5
    in: {v4: 0x30002, v5: 0x100001}
    out: {v0: 0x160000, v1: 0x100031}

  - name: op_sel takes the high half of a scalar register
    asm: v_add_nc_u16 v0.l, s0, v1.l op_sel:[1,0,0]
    in: {s0: 0x50001, v1: 2}
    out: {v0: 7}

  - name: v_alignbit_b32 and v_alignbyte_b32 take a count from a high half
    asm: |
      v_alignbit_b32 v0, v4, v5, v6.h
      v_alignbyte_b32 v1, v4, v5, v6.h
    in: {v4-6: [0x11223344, 0x55667788, 0x10002]}
    out: {v0: 0x2ab33bc4, v1: 0x44556677}

  - name: v_pack_b32_f16 of high halves
    asm: v_pack_b32_f16 v0, v4.h, -v5.h
    in: {v4: 0x40003c00, v5: 0x50004800}
    out: {v0: 0xd0004000}

  - name: v_cndmask_b16
    asm: v_cndmask_b16 v0.h, v1.h, -v1.l, s0
    in: {exec: 3, s0: 2, v0: 9, v1: 0x10002}
    out: {v0: [0x10009, 0x80020009]}

  - name: v_swap_b16
    asm: |
      v_swap_b16 v0.h, v1.l
      v_swap_b16 v2.l, v2.h
    in: {v0-2: [0x10002, 0x30004, 0x50006]}
    out: {v0-2: [0x40002, 0x30001, 0x60005]}

  - name: an inactive lane keeps both halves
    asm: v_mov_b16 v0.h, 5
    in: {exec: 2, v0: 0x10002}
    out: {v0: [0x10002, 0x50002]}
  - name: the constant 0xff, on which LLVM's disassembler crashes
    asm: v_fmaak_f16 v0.l, v1.l, v2.l, 0xff
    out: {v0: 0xff}
