version: 1
source: NumPy and ml_dtypes
targets: [gfx1250]
cases:
  - name: narrowing to fp8 divides by the scale
    asm: |
      v_cvt_scalef32_pk8_fp8_f16 v[0:1], v[16:19], 2.0
      v_cvt_scalef32_pk8_fp8_bf16 v[4:5], v[32:35], 2.0
      v_cvt_scalef32_pk8_fp8_f32 v[8:9], v[48:55], 2.0
    in: {v16-19: [0x4638bc10, 0xbe90bd40, 0x44684428, 0xc0f045a8], v32-35: [0x40c7bf82, 0xbfd2bfa8,
         0x408d4085, 0xc01e40b5], v48-55: [0xbf820000, 0x40c70000, 0xbfa80000, 0xbfd20000,
         0x40850000, 0x408d0000, 0x40b50000, 0xc01e0000]}
    out: {v0: 0xb5b244b0, v1: 0xba434140, v4: 0xb5b244b0, v5: 0xba434140, v8: 0xb5b244b0, v9:
          0xba434140}
  - name: widening from fp8 multiplies by the scale
    asm: |
      v_cvt_scale_pk8_f16_fp8 v[16:19], v[0:1], v4
      v_cvt_scale_pk8_bf16_fp8 v[32:35], v[0:1], v4
      v_cvt_scale_pk8_f32_fp8 v[48:55], v[0:1], v4
    in: {v0: 0xb5b244b0, v1: 0xba434140, v4: 0x8282}
    out: {v16-19: [0x4e00c400, 0xc680c500, 0x4c804c00, 0xc9004d80], v32-35: [0x41c0c080, 0xc0d0c0a0,
          0x41904180, 0xc12041b0], v48-55: [0xc0800000, 0x41c00000, 0xc0a00000, 0xc0d00000,
          0x41800000, 0x41900000, 0x41b00000, 0xc1200000]}
  - name: narrowing to bf8 divides by the scale
    asm: |
      v_cvt_scalef32_pk8_bf8_f16 v[0:1], v[16:19], 2.0
      v_cvt_scalef32_pk8_bf8_bf16 v[4:5], v[32:35], 2.0
      v_cvt_scalef32_pk8_bf8_f32 v[8:9], v[48:55], 2.0
    in: {v16-19: [0xc2d0b3d0, 0xb818c7e0, 0xb8904210, 0xc5103c00], v32-35: [0xc05abe7a, 0xbf03c0fc,
         0xbf124042, 0xc0a23f80], v48-55: [0xbe7a0000, 0xc05a0000, 0xc0fc0000, 0xbf030000,
         0x40420000, 0xbf120000, 0x3f800000, 0xc0a20000]}
    out: {v0: 0xb4c4bfb0, v1: 0xc138b53e, v4: 0xb4c4bfb0, v5: 0xc138b53e, v8: 0xb4c4bfb0, v9:
          0xc138b53e}
  - name: widening from bf8 multiplies by the scale
    asm: |
      v_cvt_scale_pk8_f16_bf8 v[16:19], v[0:1], v4
      v_cvt_scale_pk8_bf16_bf8 v[32:35], v[0:1], v4
      v_cvt_scale_pk8_f32_bf8 v[48:55], v[0:1], v4
    in: {v0: 0xb4c4bfb0, v1: 0xc138b53e, v4: 0x8282}
    out: {v16-19: [0xcb00bc00, 0xc000d000, 0xc1004a00, 0xcd004400], v32-35: [0xc160bf80, 0xc000c200,
          0xc0204140, 0xc1a04080], v48-55: [0xbf800000, 0xc1600000, 0xc2000000, 0xc0000000,
          0x41400000, 0xc0200000, 0x40800000, 0xc1a00000]}
  - name: narrowing to fp4 divides by the scale
    asm: |
      v_cvt_scalef32_pk8_fp4_f16 v0, v[16:19], 2.0
      v_cvt_scalef32_pk8_fp4_bf16 v4, v[32:35], 2.0
      v_cvt_scalef32_pk8_fp4_f32 v8, v[48:55], 2.0
    in: {v16-19: [0x4390c5a0, 0x43c8aa38, 0xc1b8c108, 0xc1f84348], v32-35: [0x4072c0b4, 0x4079bd47,
         0xc037c021, 0xc03f4069], v48-55: [0xc0b40000, 0x40720000, 0xbd470000, 0x40790000,
         0xc0210000, 0xc0370000, 0x40690000, 0xc03f0000]}
    out: {v0: 0xb4bb484d, v4: 0xb4bb484d, v8: 0xb4bb484d}
  - name: widening from fp4 multiplies by the scale
    asm: |
      v_cvt_scale_pk8_f16_fp4 v[16:19], v0, v4
      v_cvt_scale_pk8_bf16_fp4 v[32:35], v0, v4
      v_cvt_scale_pk8_f32_fp4 v[48:55], v0, v4
    in: {v0: 0xb4bb484d, v4: 0x8282}
    out: {v16-19: [0x4c00ce00, 0x4c008000, 0xca00ca00, 0xca004c00], v32-35: [0x4180c1c0, 0x41808000,
          0xc140c140, 0xc1404180], v48-55: [0xc1c00000, 0x41800000, 0x80000000, 0x41800000,
          0xc1400000, 0xc1400000, 0x41800000, 0xc1400000]}
  - name: narrowing to fp6 divides by the scale
    asm: |
      v_cvt_scalef32_pk16_fp6_f16 v[0:2], v[16:23], 2.0
      v_cvt_scalef32_pk16_fp6_bf16 v[4:6], v[32:39], 2.0
      v_cvt_scalef32_pk16_fp6_f32 v[8:10], v[48:63], 2.0
    in: {v16-23: [0x37c83a98, 0xbde8c678, 0x4098c2c8, 0x3b18bb18, 0xc7b848d8, 0x453844f0,
         0xb970c4d8, 0x4500c628], v32-39: [0x3ef93f53, 0xbfbdc0cf, 0x4013c059, 0x3f63bf63,
         0xc0f7411b, 0x40a7409e, 0xbf2ec09b, 0x40a0c0c5], v48-63: [0x3f530000, 0x3ef90000,
         0xc0cf0000, 0xbfbd0000, 0xc0590000, 0x40130000, 0xbf630000, 0x3f630000, 0x411b0000,
         0xc0f70000, 0x409e0000, 0x40a70000, 0xc09b0000, 0xbf2e0000, 0xc0c50000, 0x40a00000]}
    out: {v0-2: [0x6e9b5083, 0x2dda1242, 0x4b48f249], v4-6: [0x6e9b5083, 0x2dda1242, 0x4b48f249],
          v8-10: [0x6e9b5083, 0x2dda1242, 0x4b48f249]}
  - name: widening from fp6 multiplies by the scale
    asm: |
      v_cvt_scale_pk16_f16_fp6 v[16:23], v[0:2], v4
      v_cvt_scale_pk16_bf16_fp6 v[32:39], v[0:2], v4
      v_cvt_scale_pk16_f32_fp6 v[48:63], v[0:2], v4
    in: {v0-2: [0x6e9b5083, 0x2dda1242, 0x4b48f249], v4: 0x8282}
    out: {v16-23: [0x40004200, 0xc600ce80, 0x4880cb00, 0x4400c400, 0xcf805100, 0x4d004d00,
          0xc200cd00, 0x4d00ce00], v32-39: [0x40004040, 0xc0c0c1d0, 0x4110c160, 0x4080c080,
          0xc1f04220, 0x41a041a0, 0xc040c1a0, 0x41a0c1c0], v48-63: [0x40400000, 0x40000000,
          0xc1d00000, 0xc0c00000, 0xc1600000, 0x41100000, 0xc0800000, 0x40800000, 0x42200000,
          0xc1f00000, 0x41a00000, 0x41a00000, 0xc1a00000, 0xc0400000, 0xc1c00000, 0x41a00000]}
  - name: narrowing to bf6 divides by the scale
    asm: |
      v_cvt_scalef32_pk16_bf6_f16 v[0:2], v[16:23], 2.0
      v_cvt_scalef32_pk16_bf6_bf16 v[4:6], v[32:39], 2.0
      v_cvt_scalef32_pk16_bf6_f32 v[8:10], v[48:63], 2.0
    in: {v16-23: [0x42303f40, 0xbec84350, 0xbff83ce0, 0xbeb8c760, 0x44e8be48, 0x3eb8c280,
         0xb8c04068, 0x41084770], v32-39: [0x40463fe8, 0xbfd9406a, 0xbfff3f9c, 0xbfd7c0ec,
         0x409dbfc9, 0x3fd7c050, 0xbf18400d, 0x402140ee], v48-63: [0x3fe80000, 0x40460000,
         0x406a0000, 0xbfd90000, 0x3f9c0000, 0xbfff0000, 0xc0ec0000, 0xbfd70000, 0xbfc90000,
         0x409d0000, 0xc0500000, 0x3fd70000, 0x400d0000, 0xbf180000, 0x40ee0000, 0x40210000]}
    out: {v0-2: [0x9acf38b, 0xe46aaf3b, 0x35394c2e], v4-6: [0x9acf38b, 0xe46aaf3b, 0x35394c2e],
          v8-10: [0x9acf38b, 0xe46aaf3b, 0x35394c2e]}
  - name: widening from bf6 multiplies by the scale
    asm: |
      v_cvt_scale_pk16_f16_bf6 v[16:23], v[0:2], v4
      v_cvt_scale_pk16_bf16_bf6 v[32:39], v[0:2], v4
      v_cvt_scale_pk16_f32_bf6 v[48:63], v[0:2], v4
    in: {v0-2: [0x9acf38b, 0xe46aaf3b, 0x35394c2e], v4: 0x8282}
    out: {v16-23: [0x4a004700, 0xc7004b00, 0xc8004500, 0xc700cf00, 0x4d00c600, 0x4700ca00,
          0xc1004800, 0x49004f00], v32-39: [0x414040e0, 0xc0e04160, 0xc10040a0, 0xc0e0c1e0,
          0x41a0c0c0, 0x40e0c140, 0xc0204100, 0x412041e0], v48-63: [0x40e00000, 0x41400000,
          0x41600000, 0xc0e00000, 0x40a00000, 0xc1000000, 0xc1e00000, 0xc0e00000, 0xc0c00000,
          0x41a00000, 0xc1400000, 0x40e00000, 0x41000000, 0xc0200000, 0x41e00000, 0x41200000]}
  - name: fp8 and f16
    asm: |
      v_cvt_pk_fp8_f16 v0.h, v8
      v_cvt_pk_f16_fp8 v1, v0.h
      v_cvt_f16_fp8 v2.l, v0 byte_sel:3
    in: {v8: 0xdcb03cc0}
    out: {v0-2: [0xf93a0000, 0xdc803d00, 0xdc80]}
  - name: bf8 and f16
    asm: |
      v_cvt_pk_bf8_f16 v0.h, v8
      v_cvt_pk_f16_bf8 v1, v0.h
      v_cvt_f16_bf8 v2.l, v0 byte_sel:3
    in: {v8: 0xdcb03cc0}
    out: {v0-2: [0xdd3d0000, 0xdd003d00, 0xdd00]}
  - name: functions of bf16
    asm: |
      v_rcp_bf16 v0.l, v8.l
      v_sqrt_bf16 v1.l, v8.l
      v_rsq_bf16 v2.l, v8.l
      v_exp_bf16 v3.l, v8.l
      v_log_bf16 v4.l, v8.l
      v_tanh_bf16 v5.l, v8.l
    in: {exec: 15, v8: [0x3ec0, 0x4040, 0x8, 0x42c8]}
    out: {v0: [0x402b, 0x3eab, 0x7f80, 0x3c24], v1: [0x3f1d, 0x3fde, 0x1f00, 0x4120], v2: [0x3fd1,
          0x3f14, 0x6000, 0x3dcd], v3: [0x3fa6, 0x4100, 0x3f80, 0x7180], v4: [0xbfb5, 0x3fcb,
          0xc302, 0x40d5], v5: [0x3eb7, 0x3f7f, 0x8, 0x3f80]}
  - name: bf16 angles are in turns
    asm: |
      v_sin_bf16 v0.l, v8.l
      v_cos_bf16 v1.l, v8.l
    in: {exec: 7, v8: [0x3ec0, 0xc044, 0x3dcd]}
    out: {v0: [0x3f35, 0xbec4, 0x3f17], v1: [0xbf35, 0x3f6d, 0x3f4f]}
  - name: tanh is the identity near 0, and 1 from 8 on
    source: NumPy, and the manual's limits
    asm: |
      v_tanh_f32 v0, v8
      v_tanh_f16 v1.l, v9.l
    in: {exec: 63, v8: [0x3a7fffff, 0xbe99999a, 0x40200000, 0x41100000, 0xff800000, 0x80000000], v9:
         [0xa8, 0xb4cd, 0x4100, 0x4880, 0xfc00, 0x8000]}
    out: {v0: [0x3a7fffff, 0xbe9526ee, 0x3f7c92c1, 0x3f800000, 0xbf800000, 0x80000000], v1: [0xa8,
          0xb4a9, 0x3be5, 0x3c00, 0xbc00, 0x8000]}
  - name: SCALE_SEL gives each half of the wave its own byte for 4 and 6 bits
    source: the manual's tables 36 and 37, with MLIR's and Triton's account of them
    # Byte n of the scales is 2^n in the first half of the wave, and 2^(4 + n) in the second.
    asm: |
      v_cvt_scale_pk8_bf16_fp4 v[4:7], v0, v2 scale_sel:1
      v_cvt_scale_pk8_bf16_fp4 v[8:11], v0, v2 scale_sel:2
      v_cvt_scale_pk8_bf16_fp4 v[12:15], v0, v2 scale_sel:3
      v_cvt_scale_pk8_bf16_fp4 v[16:19], v0, v2 scale_sel:4
      v_cvt_scale_pk8_bf16_fp4 v[20:23], v0, v2 scale_sel:5
      v_cvt_scale_pk8_bf16_fp4 v[24:27], v0, v2 scale_sel:6
      v_cvt_scale_pk8_bf16_fp4 v[28:31], v0, v2 scale_sel:7
    in: {v0: 2, v2: lane / 16 * 0x04040404 + 0x8281807f}
    out: {v4: lane / 16 * 1 + 131 * 128, v8: lane / 16 * 1 + 129 * 128,
          v12: lane / 16 * 1 + 133 * 128, v16: lane / 16 * 2 + 127 * 128,
          v20: lane / 16 * 2 + 131 * 128, v24: lane / 16 * 2 + 128 * 128,
          v28: lane / 16 * 2 + 132 * 128}
  - name: SCALE_SEL for 8 bits does so only in blocks of 16
    source: the manual's tables 36 and 37, with MLIR's and Triton's account of them
    # Byte n of the scales is 2^n in the first half of the wave, and 2^(4 + n) in the second.
    asm: |
      v_cvt_scale_pk8_bf16_fp8 v[4:7], v[0:1], v2 scale_sel:1
      v_cvt_scale_pk8_bf16_fp8 v[8:11], v[0:1], v2 scale_sel:2
      v_cvt_scale_pk8_bf16_fp8 v[12:15], v[0:1], v2 scale_sel:4
      v_cvt_scale_pk8_bf16_fp8 v[16:19], v[0:1], v2 scale_sel:7
      v_cvt_scale_pk8_bf16_fp8 v[20:23], v[0:1], v2 scale_sel:8
      v_cvt_scale_pk8_bf16_fp8 v[24:27], v[0:1], v2 scale_sel:9
      v_cvt_scale_pk8_bf16_fp8 v[28:31], v[0:1], v2 scale_sel:10
    in: {v0: 0x38, v2: lane / 16 * 0x04040404 + 0x8281807f}
    out: {v4: 0x4180, v8: 0x4080, v12: 0x4000, v16: 0x4300, v20: lane / 16 * 1 + 127 * 128,
          v24: lane / 16 * 1 + 127 * 128, v28: lane / 16 * 1 + 133 * 128}
  - name: a reserved SCALE_SEL is unsupported
    asm: v_cvt_scale_pk8_bf16_fp8 v[4:7], v[0:1], v2 scale_sel:12
    fault: unsupported
  - name: CLAMP widens from E5M3, and clamps nothing
    source: the manual's table in 7.12.6
    asm: v_cvt_f32_fp8 v0, v8 byte_sel:1 clamp
    in: {exec: 63, v0: 9, v8: [0, 0x100, 0x700, 0x800, 0xfe00, 0xff00]}
    out: {v0: [0, 0x37000000, 0x38600000, 0x38800000, 114688.0, 0xffc00000]}
  - name: CLAMP narrows to E5M3, which has no sign
    source: rocjitsu's test corpus, fp8_e5m3_pack_test
    asm: v_cvt_pk_fp8_f32 v0.h, v8, v9 clamp
    # Ties go to even: 1.0625, 1.1875, 1.5 / 2^17, and half a step above the largest.
    in: {exec: 15, v8: [1.0625, 0x37400000, 118784.0, inf], v9: [-1.1875, -0.0, 122880.0, nan]}
    out: {v0: [0x7a780000, 0x00020000, 0xfffe0000, 0xffff0000]}
  - name: FP16_OVFL saturates infinities from f32, but not from f16 or with a scale
    source: the manual, 7.6.2
    asm: |
      v_cvt_pk_fp8_f32 v0.l, v8, v9
      v_cvt_pk_bf8_f32 v0.h, v8, v9
      v_cvt_pk_fp8_f32 v1.l, v8, v9 clamp
      v_cvt_pk_bf8_f16 v1.h, v16
      v_cvt_sr_bf8_f32 v2, v8, 0
      v_cvt_scalef32_pk8_bf8_f32 v[4:5], v[8:15], 1.0
    in: {mode: 0x8003f0, v8: inf, v9: -1e9, v16: 0x7bff7c00}
    out: {v0: 0xfb7bfe7e, v1: 0x7c7cfefe, v2: 0x7b, v4: 0xfbfe}
  - name: FP16_OVFL limits bf16
    source: the manual, 7.6 and 7.7
    asm: |
      v_cvt_pk_bf16_f32 v0, v8, v9
      v_pk_add_bf16 v1, v10, v10
      v_pk_mul_bf16 v2, v10, v10
      v_pk_fma_bf16 v3, v10, v10, 0
      v_cvt_scale_pk8_bf16_fp8 v[4:7], v[12:13], v11
    in: {mode: 0x8003f0, v8-12: [0xff7fffff, inf, 0x7f807f7f, 0xfe, 0x7e]}
    out: {v0-4: [0x7f80ff7f, 0x7f807f7f, 0x7f807f7f, 0x7f807f7f, 0x7f7f]}
