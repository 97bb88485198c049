# Stochastic rounding. A value rounds away from zero if its distance from the number below, as a part
# of the step, and the random bits, as a fraction, add up to 1.
version: 1
source: worked in fractions from the manual's rule, on the values of ml_dtypes
targets: [gfx1250]
cases:
  - name: each value for fp8 takes half a word, which steps after each pair
    asm: |
      v_cvt_scalef32_sr_pk8_fp8_f16 v[0:1], v[16:19], v12, 2.0
      v_cvt_scalef32_sr_pk8_fp8_bf16 v[4:5], v[32:35], v12, 2.0
      v_cvt_scalef32_sr_pk8_fp8_f32 v[8:9], v[48:55], v12, 2.0
    in: {v12: 0x9e3779b9, v16-19: [0x3400b8c0, 0x48f04590, 0xc7d0c918, 0x48e84710], v32-35:
         [0x3e80bf18, 0x411e40b2, 0xc0fac123, 0x411d40e2], v48-55: [0xbf180000, 0x3e800000,
         0x40b20000, 0x411e0000, 0xc1230000, 0xc0fa0000, 0x40e20000, 0x411d0000]}
    out: {v0-1: 0x4a46c8cb4a4420a9, v4-5: 0x4a46c8cb4a4420a9, v8-9: 0x4a46c8cb4a4420a9}
  - name: each value for bf8 takes half a word, which steps after each pair
    asm: |
      v_cvt_scalef32_sr_pk8_bf8_f16 v[0:1], v[16:19], v12, 2.0
      v_cvt_scalef32_sr_pk8_bf8_bf16 v[4:5], v[32:35], v12, 2.0
      v_cvt_scalef32_sr_pk8_bf8_f32 v[8:9], v[48:55], v12, 2.0
    in: {v12: 0x9e3779b9, v16-19: [0xc420c580, 0xbec04808, 0x4728c4f8, 0xc000c558], v32-35:
         [0xc084c0b0, 0xbfd84101, 0x40e5c09f, 0xc000c0ab], v48-55: [0xc0b00000, 0xc0840000,
         0x41010000, 0xbfd80000, 0xc09f0000, 0x40e50000, 0xc0ab0000, 0xc0000000]}
    out: {v0-1: 0xbcc243c1ba44c0c1, v4-5: 0xbcc243c1ba44c0c1, v8-9: 0xbcc243c1ba44c0c1}
  - name: each value for fp4 takes half a word, which steps after each pair
    asm: |
      v_cvt_scalef32_sr_pk8_fp4_f16 v0, v[16:19], v12, 2.0
      v_cvt_scalef32_sr_pk8_fp4_bf16 v4, v[32:35], v12, 2.0
      v_cvt_scalef32_sr_pk8_fp4_f32 v8, v[48:55], v12, 2.0
    in: {v12: 0x9e3779b9, v16-19: [0x3c404240, 0xc930c888, 0x458847f8, 0x3a804760], v32-35:
         [0x3f884048, 0xc126c111, 0x40b140ff, 0x3f5040ec], v48-55: [0x40480000, 0x3f880000,
         0xc1110000, 0xc1260000, 0x40ff0000, 0x40b10000, 0x40ec0000, 0x3f500000]}
    out: {v0: 0x1656ef13, v4: 0x1656ef13, v8: 0x1656ef13}
  - name: each value for fp6 takes half a word, which steps after each pair
    asm: |
      v_cvt_scalef32_sr_pk16_fp6_f16 v[0:2], v[16:23], v12, 2.0
      v_cvt_scalef32_sr_pk16_fp6_bf16 v[4:6], v[32:39], v12, 2.0
      v_cvt_scalef32_sr_pk16_fp6_f32 v[8:10], v[48:63], v12, 2.0
    in: {v12: 0x9e3779b9, v16-23: [0xc38046f0, 0x4648bc40, 0xc450c820, 0xbc20c820, 0xc8004930,
         0xc040c120, 0xc6804868, 0xc5382800], v32-39: [0xc07040de, 0x40c9bf88, 0xc08ac104,
         0xbf84c104, 0xc1004126, 0xc008c024, 0xc0d0410d, 0xc0a73d00], v48-63: [0x40de0000,
         0xc0700000, 0xbf880000, 0x40c90000, 0xc1040000, 0xc08a0000, 0xc1040000, 0xbf840000,
         0x41260000, 0xc1000000, 0xc0240000, 0xc0080000, 0x410d0000, 0xc0d00000, 0x3d000000,
         0xc0a70000]}
    out: {v0-2: [0x79525bd6, 0xae1a979c, 0xc81d59a6], v4-6: [0x79525bd6, 0xae1a979c, 0xc81d59a6],
          v8-10: [0x79525bd6, 0xae1a979c, 0xc81d59a6]}
  - name: each value for bf6 takes half a word, which steps after each pair
    asm: |
      v_cvt_scalef32_sr_pk16_bf6_f16 v[0:2], v[16:23], v12, 2.0
      v_cvt_scalef32_sr_pk16_bf6_bf16 v[4:6], v[32:39], v12, 2.0
      v_cvt_scalef32_sr_pk16_bf6_f32 v[8:10], v[48:63], v12, 2.0
    in: {v12: 0x9e3779b9, v16-23: [0x4578c940, 0xc4d0c8d0, 0xb580ac00, 0x4940c830, 0x49104570,
         0x44e8c878, 0x3b00c488, 0xc4e848a0], v32-39: [0x40afc128, 0xc09ac11a, 0xbeb0bd80,
         0x4128c106, 0x412240ae, 0x409dc10f, 0x3f60c091, 0xc09d4114], v48-63: [0xc1280000,
         0x40af0000, 0xc11a0000, 0xc09a0000, 0xbd800000, 0xbeb00000, 0xc1060000, 0x41280000,
         0x40ae0000, 0x41220000, 0xc10f0000, 0x409d0000, 0xc0910000, 0x3f600000, 0x41140000,
         0xc09d0000]}
    out: {v0-2: [0xe1c754b5, 0x45525b48, 0xc551f047], v4-6: [0xe1c754b5, 0x45525b48, 0xc551f047],
          v8-10: [0xe1c754b5, 0x45525b48, 0xc551f047]}
  - name: an f16 takes the top seven or eight bits, and fills one byte
    # 1 + 1/32 is a quarter of the way to the next fp8, and an eighth of the way to the next bf8.
    asm: |
      v_cvt_sr_fp8_f16 v0, v8.h, v9 byte_sel:2
      v_cvt_sr_bf8_f16 v1, v8.h, v9 byte_sel:1
    in: {exec: 15, v0-1: -1, v8: 0x3c200000, v9: [0xbfffffff, 0xc0000000, 0xdfffffff, 0xe0000000]}
    out: {v0: [0xff38ffff, 0xff39ffff, 0xff39ffff, 0xff39ffff],
          v1: [0xffff3cff, 0xffff3cff, 0xffff3cff, 0xffff3dff]}
  - name: each of a pair takes half of the word
    # The first value is a quarter of the way to the next, and the second three quarters.
    asm: |
      v_cvt_sr_pk_bf16_f32 v0, v8, v9, v12
      v_cvt_sr_pk_f16_f32 v1, v10, v11, v12
    in: {exec: 7, v8-11: [0x3f804000, 0xc000c000, 0x3f800800, 0xc0001800],
         v12: [0x3fffbfff, 0x3fffc000, 0x4000bfff]}
    out: {v0: [0xc0003f80, 0xc0003f81, 0xc0013f80], v1: [0xc0003c00, 0xc0003c01, 0xc0013c00]}
  - name: an exact value, an infinity and a NaN stay what they are
    asm: |
      v_cvt_sr_pk_bf16_f32 v0, v8, 1.0, -1
      v_cvt_sr_pk_f16_f32 v1, v8, 1.0, -1
    in: {exec: 7, v8: [-2.0, inf, 0x7fc00000]}
    out: {v0: [0x3f80c000, 0x3f807f80, 0x3f807fc0], v1: [0x3c00c000, 0x3c007c00, 0x3c007e00]}
  - name: FP16_OVFL limits a pair that rounds up too far
    asm: |
      v_cvt_sr_pk_bf16_f32 v0, v8, v9, -1
      v_cvt_sr_pk_f16_f32 v1, v10, v9, -1
    in: {mode: 0x8003f0, v8-10: [0x7f7fffff, inf, -65510.0]}
    out: {v0-1: 0x7c00fbff7f807f7f}
  - name: CLAMP makes it E5M3
    source: rocjitsu's test corpus, fp8_e5m3_pack_test
    asm: v_cvt_sr_fp8_f32 v0, v8, v9 byte_sel:3 clamp
    # 2^-8 + 2^-13, the denormal 2.25 / 2^17, and a value between the largest and overflow.
    in: {exec: 63, v8: [0x3b840000, 0x3b840000, 0x37900000, 0x37900000, 120000.0, 120000.0],
         v9: [0, -1, 0, -1, 0, -1]}
    out: {v0: [0x38000000, 0x39000000, 0x02000000, 0x03000000, 0xfe000000, 0xff000000]}
