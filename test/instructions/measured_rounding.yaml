# Flushing, output modifiers and overflow. In each case, some values are captures, and the rest
# follow the same rule.
version: 1
source: rocjitsu's captures on gfx1100 and gfx1201
targets: [gfx1100, gfx1151, gfx1201, gfx1250, gfx942]
cases:
  - name: a tiny f32 result is flushed although it would round to a normal number
    asm: |
      v_mul_f32 v2, v0, v1
      v_fma_f32 v3, v0, v4, v5
      v_ldexp_f32 v6, v7, -1
    in:
      exec: 3
      mode: 0x300
      v0: [0x80800000, 0x80800000]
      v1: [0x3f7fffff, 1.0]
      v4: [0x33800000, 0x33000000]
      v5: 0x00800000
      v7: [0x00ffffff, 0x01000000]
    out: {v2: [0x80000000, 0x80800000], v3: [0, 0x00800000], v6: [0, 0x00800000]}
  - name: with denormals kept it does round to one
    asm: v_mul_f32 v2, v0, v1
    in: {v0: 0x80800000, v1: 0x3f7fffff}
    out: {v2: 0x80800000}
  - name: tiny f16 and f64 results and conversions are flushed too
    asm: |
      v_fma_f16 v2, v0, v1, v1
      v_pk_mul_f16 v3, v4, v5
      v_cvt_f16_f32 v6, v7
      v_mul_f64 v[8:9], v[10:11], v[12:13]
      v_cvt_f32_f64 v14, v[16:17]
    in:
      mode: 0x350
      v0: 1
      v1: 0x83ff
      v4: 0x04000400
      v5: 0x3c003bff
      v7: 0xb87fe000
      v10-11: 0x8010000000000000
      v12-13: 0x3fefffffffffffff
      v16-17: 0xb80fffffe0000000
    out: {v2: 0x8000, v3: 0x04000000, v6: 0x8000, v8-9: 0x8000000000000000, v14: 0x80000000}
  - name: flushing judges sums of huge operands by their exact value
    source: worked from the ISA's rule
    asm: |
      v_fma_f32 v2, v0, 1.0, v1
      v_fma_f16 v3, v4, v5, v6
    in: {mode: 0x343, v0: 0x7f000000, v1: 0xfeffffff, v4: 0x7800, v5: 1, v6: 0x9801}
    out: {v2: 0x73000000, v3: 0x8000}
  - name: OMOD makes a result tiny even where denormals are kept
    targets: [gfx1201, gfx1250]
    asm: |
      v_mul_f32_e64 v2, v0, v1 mul:2
      v_add_f32_e64 v3, v4, v5 div:2
    in: {v0: 0x00800000, v1: 0x3f7fffff, v2: -1, v4: 0x807fffff, v5: 0x80800000}
    out: {v2: 0, v3: 0x80000000}
  - name: OMOD applies to transcendental and cube results although denormals are kept
    asm: |
      v_log_f32_e64 v1, v0 mul:2
      v_exp_f32_e64 v2, v0 div:2
      v_rcp_f32_e64 v3, v0 mul:4
      v_cos_f32_e64 v4, v0 mul:2
      v_cubema_f32 v5, v0, 0, 0 div:2
    in: {mode: 0xf0, v0: 4.0}
    out: {v1-5: [4.0, 8.0, 1.0, 2.0, 4.0]}
  - name: IEEE mode still turns it off, and f16 needs denormals flushed
    not_on: [gfx1201, gfx1250]
    asm: |
      v_exp_f16_e64 v2, v1 mul:4
      s_setreg_imm32_b32 hwreg(HW_REG_MODE, 9, 1), 1
      v_log_f32_e64 v3, v0 mul:2
    in: {mode: 0xf0, v0: 4.0, v1: 0xcb80}
    out: {mode: 0x2f0, v2: 0x0200, v3: 2.0}
  - name: OMOD overflows a transcendental result to infinity in any rounding
    asm: |
      v_rcp_f32_e64 v2, v0 mul:4
      v_rcp_f16_e64 v3, v1 mul:4
      v_mul_f32_e64 v4, 1.0, v5 mul:4
    in: {mode: 0x0f, v0: 0x00800000, v1: 0x0400, v5: 0x7e800000}
    out: {v2: inf, v3: 0x7c00, v4: 0x7f7fffff}
  - name: FP16_OVFL limits the infinity that a function gives for zero
    asm: |
      v_rcp_f16 v1, v0
      v_rsq_f16 v2, v0
      v_log_f16 v3, v0
    in: {exec: 7, mode: 0x8002f0, v0: [0, 0x8000, 0x7c00]}
    out: {v1: [0x7bff, 0xfbff], v2: [0x7bff, 0xfbff], v3: [0xfbff, 0xfbff, 0x7c00]}
  - name: v_div_fixup_f16 takes a quotient that is not finite for an overflow
    asm: |
      v_div_fixup_f16 v3, v0, v1, v2
      s_setreg_imm32_b32 hwreg(HW_REG_MODE, 23, 1), 1
      v_div_fixup_f16 v4, v0, v1, v2
    in: {v0: 0x7e2a, v1: -1.0h, v2: 1.0h}
    out: {mode: 0x8003f0, v3: 0xfc00, v4: 0xfbff}
  - name: v_fma_dx9_zero_f32 always flushes, and adds a product of +0
    not_on: [gfx942]
    asm: v_fma_dx9_zero_f32 v3, v0, v1, v2
    in:
      exec: 0x3f
      v0: [1, 0x00800000, 0, 0x80000000, 0x80800000, 0]
      v1: [0x4b000000, 0.5, inf, 1.0, 0x33800000, inf]
      v2: [0, 0, 0x80000001, 0x80000000, 0x00800000, 0x7f800012]
      v3: -1
    out: {v3: [0, 0, 0, 0, 0, 0x7fc00012]}
  - name: a mixed sum is rounded to f16 once
    asm: |
      v_fma_mixlo_f16 v3, v0, v1, v2
      s_setreg_imm32_b32 hwreg(HW_REG_MODE, 2, 2), 3
      v_fma_mixlo_f16 v4, v0, v1, v2
    in:
      exec: 7
      v0: [0x3b333333, 0x3f801000, 0x33000000]
      v1: [0x42b90000, 1.0, 1.0]
      v2: [0, 0x2f800000, 0x1f800000]
    out: {mode: 0x3fc, v3: [0x340c, 0x3c01, 1], v4: [0x340b, 0x3c00, 0]}
  - name: v_fract of a whole number is +0 when rounding down
    asm: v_fract_f32 v1, v0
    in: {exec: 7, mode: 0x3f2, v0: [2.0, -0.0, -0.25], v1: -1}
    out: {v1: [0, 0, 0.75]}
  - name: a minimum or maximum is not flushed as a result
    asm: |
      v_max_f32 v1, 0, v0
      v_max3_f32 v2, v0, 0, 0
      v_med3_f32 v3, v0, 0, 1.0
    in: {mode: 0x310, v0: 1}
    out: {v1-3: [1, 1, 1]}
  - name: the median orders zeros on RDNA
    not_on: [gfx942]
    asm: v_med3_f32 v3, v0, v1, v2
    in: {exec: 7, v0: [-0.0, -0.0, 0], v1: [0, -2.0, -0.0], v2: [-0.0, 0, 0], v3: -1}
    out: {v3: [-0.0, -0.0, 0]}
  - name: cube instructions take a denormal for zero but copy it, and double -0 to +0
    source: rocjitsu's cube.h
    asm: |
      v_cubeid_f32 v3, v0, v1, v2
      v_cubesc_f32 v4, v0, v1, v2
      v_cubema_f32 v5, v0, v1, v2
    in: {exec: 3, v0: [5, 0], v2: [0x80000001, -0.0], v5: -1}
    out: {v3: [4.0, 4.0], v4: [5, 0], v5: [0, 0]}
  - name: LDS stores a maximum flushed, but a compared swap as it is
    targets: [gfx1100, gfx1151]
    asm: |
      ds_max_f32 v0, v1
      ds_cmpstore_f32 v0, v1, v0 offset:4
    in: {exec: 1, mode: 0x300, v1: 1, lds@0: [-1.0, 2]}
    out: {lds@0: [0, 1]}
