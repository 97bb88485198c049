version: 1
source: the ISA's rule, worked in exact arithmetic or by NumPy
targets: [gfx1100, gfx1151, gfx1201, gfx1250]
cases:
  - name: v_cvt_i32_f32
    asm: v_cvt_i32_f32 v0, v4
    in: {exec: 0x3f, v4: [0x83dbaebc, 0x80800000, 0x345d0697, 0xbecb7e23, 0xffc00000, 0xbc8e0777]}
    out: {v0: [0, 0, 0, 0, 0, 0]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_cvt_u32_f32
    asm: v_cvt_u32_f32 v0, v4
    in: {exec: 0x3f, v4: [0xf9bcee2f, 0x42728702, 0x4135bf0e, 0xbe696981, 0xc2466e1e, 0xff7fffff]}
    out: {v0: [0, 0x3c, 0xb, 0, 0, 0]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_cvt_i32_f64
    asm: v_cvt_i32_f64 v0, v[4:5]
    in:
      exec: 0xf
      v4-5: [0xfff8000000000000, 0xbfe049ed77990e99, 0x401242d9a16b4263, 0xbfde9bd32d9d0f80]
    out: {v0: [0, 0, 4, 0]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_cvt_u32_f64
    asm: v_cvt_u32_f64 v0, v[4:5]
    in:
      exec: 0xf
      v4-5: [0x400f7154307e2798, 0x400a6f2f48df1491, 0xc05e8aaace1b8d12, 0xbfcac9d08dc978ed]
    out: {v0: [3, 3, 0, 0]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_cvt_i16_f16
    asm: v_cvt_i16_f16 v0.l, v4.l
    in: {exec: 0x3f, v4: [0xbecc, 0x4100, 0x83ff, 0x8e35, 0x7e00, 0xbfbf]}
    out: {v0: [0xffff, 2, 0, 0, 0, 0xffff]}

  - name: v_cvt_u16_f16
    asm: v_cvt_u16_f16 v0.l, v4.l
    in: {exec: 0x3f, v4: [0x33af, 0xd792, 0x44d9, 0x43e9, 0x7bff, 0xd892]}
    out: {v0: [0, 0, 4, 3, 0xffe0, 0]}

  - name: v_cvt_f32_i32
    asm: v_cvt_f32_i32 v0, v4
    in: {exec: 0x3f, v4: [0x13956e43, 0x63e915aa, 0xc05209, 0x3780ed65, 0xf1ebb7b6, 0x80000000]}
    out: {v0: [0x4d9cab72, 0x4ec7d22b, 0x4b405209, 0x4e5e03b6, 0xcd614485, 0xcf000000]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_cvt_f32_u32
    asm: v_cvt_f32_u32 v0, v4
    in: {exec: 0x3f, v4: [0x6e2368e7, 0x8d48760d, 1, 0xfffffff8, 0x7fffffff, 0x80000000]}
    out: {v0: [0x4edc46d2, 0x4f0d4876, 0x3f800000, 0x4f800000, 0x4f000000, 0x4f000000]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_cvt_f64_i32
    asm: v_cvt_f64_i32 v[0:1], v4
    in: {exec: 0xf, v4: [0xffffffff, 0x86af4e42, 0x7a3be4c4, 0xfffffff0]}
    out: {v0-1: [0xbff0000000000000, 0xc1de542c6f800000, 0x41de8ef931000000, 0xc030000000000000]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_cvt_f64_u32
    asm: v_cvt_f64_u32 v[0:1], v4
    in: {exec: 0xf, v4: [0x7fffffff, 0x27, 0x80000000, 0xd5fd2fcf]}
    out: {v0-1: [0x41dfffffffc00000, 0x4043800000000000, 0x41e0000000000000, 0x41eabfa5f9e00000]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_cvt_f16_i16
    asm: v_cvt_f16_i16 v0.l, v4.l
    in: {exec: 0x3f, v4: [0xf964, 0x4988, 0x27, 0x7fff, 0x877b, 0x64ad]}
    out: {v0: [0xe69c, 0x7498, 0x50e0, 0x7800, 0xf788, 0x764b]}

  - name: v_cvt_f16_u16
    asm: v_cvt_f16_u16 v0.l, v4.l
    in: {exec: 0x3f, v4: [0xb3e4, 0x35, 0xe048, 0x76ba, 0xcbf7, 0x490f]}
    out: {v0: [0x799f, 0x52a0, 0x7b02, 0x776c, 0x7a60, 0x7491]}

  - name: v_cvt_f32_f16
    asm: v_cvt_f32_f16 v0, v4.l
    in: {exec: 0x3f, v4: [0x4fae, 0x4dd6, 0xbe2d, 0x374c, 0xc75d, 0x41b0]}
    out: {v0: [0x41f5c000, 0x41bac000, 0xbfc5a000, 0x3ee98000, 0xc0eba000, 0x40360000]}

  - name: v_cvt_f16_f32
    asm: v_cvt_f16_f32 v0.l, v4
    in: {exec: 0x3f, v4: [0xff7fffff, 0x7fffff, 0x80800000, 0xc010f415, 0x424e1f0c, 0xc2ec4d7c]}
    out: {v0: [0xfc00, 0, 0x8000, 0xc088, 0x5271, 0xd762]}

  - name: v_cvt_f32_f64
    asm: v_cvt_f32_f64 v0, v[4:5]
    in:
      exec: 0xf
      v4-5: [0x8010000000000000, 0x3fe5db8f54bc1b39, 0x40794142f724ed7a, 0x4044506133df63de]
    out: {v0: [0x80000000, 0x3f2edc7b, 0x43ca0a18, 0x4222830a]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_cvt_f64_f32
    asm: v_cvt_f64_f32 v[0:1], v4
    in: {exec: 0xf, v4: [0x42c30e1d, 0xc16bd550, 0x80000001, 0x99edbb6b]}
    out: {v0-1: [0x405861c3a0000000, 0xc02d7aaa00000000, 0xb6a0000000000000, 0xbb3db76d60000000]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_cvt_i32_i16
    asm: v_cvt_i32_i16 v0, v4.l
    in: {exec: 0x3f, v4: [0xffe0, 0x7fff, 0x7254, 0x26aa, 0x7611, 0xd54f]}
    out: {v0: [0xffffffe0, 0x7fff, 0x7254, 0x26aa, 0x7611, 0xffffd54f]}

  - name: v_cvt_u32_u16
    asm: v_cvt_u32_u16 v0, v4.l
    in: {exec: 0x3f, v4: [0x10fd, 0xf1b3, 0x41, 0, 0xffff, 0xcafe]}
    out: {v0: [0x10fd, 0xf1b3, 0x41, 0, 0xffff, 0xcafe]}

  - name: v_cvt_f32_ubyte0
    asm: v_cvt_f32_ubyte0 v0, v4
    in: {exec: 0x3f, v4: [0x22, 0x1b, 0xfffffff2, 0x7325e27, 0x80000000, 0xffffffeb]}
    out: {v0: [0x42080000, 0x41d80000, 0x43720000, 0x421c0000, 0, 0x436b0000]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_cvt_f32_ubyte1
    asm: v_cvt_f32_ubyte1 v0, v4
    in: {exec: 0x3f, v4: [0x97d052de, 0xb4bb51d3, 0x7fffffff, 0x6ca9894f, 0x33, 0x80000000]}
    out: {v0: [0x42a40000, 0x42a20000, 0x437f0000, 0x43090000, 0, 0]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_cvt_f32_ubyte2
    asm: v_cvt_f32_ubyte2 v0, v4
    in: {exec: 0x3f, v4: [0xa7061f15, 0x494d3774, 0x519c7e20, 0x11, 0x5706a4fa, 0xffffffde]}
    out: {v0: [0x40c00000, 0x429a0000, 0x431c0000, 0, 0x40c00000, 0x437f0000]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_cvt_f32_ubyte3
    asm: v_cvt_f32_ubyte3 v0, v4
    in: {exec: 0x3f, v4: [0xc9a051b3, 0xdcb1c13, 1, 0x28, 2, 0x7fffffff]}
    out: {v0: [0x43490000, 0x41500000, 0, 0, 0, 0x42fe0000]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_cvt_off_f32_i4
    asm: v_cvt_off_f32_i4 v0, v4
    in: {exec: 0x3f, v4: [0x1d6a9be9, 0x44, 0, 0xaad746a0, 0xb8066fce, 0x80000000]}
    out: {v0: [0xbee00000, 0x3e800000, 0, 0, 0xbe000000, 0]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_cvt_floor_i32_f32
    asm: v_cvt_floor_i32_f32 v0, v4
    in: {exec: 0x3f, v4: [0x418c9085, 0x426b8c07, 0x40cc30a4, 0xc0200000, 0x428f31fa, 0xc2634378]}
    out: {v0: [0x11, 0x3a, 6, 0xfffffffd, 0x47, 0xffffffc7]}

  - name: v_cvt_nearest_i32_f32
    asm: v_cvt_nearest_i32_f32 v0, v4
    in: {exec: 0x3f, v4: [0xbebbafe5, 0xbe51cb13, 0x41df6dbc, 0xc1fb9759, 0xc06ca3e6, 0x41ac7c2c]}
    out: {v0: [0, 0, 0x1c, 0xffffffe1, 0xfffffffc, 0x16]}

  - name: v_cvt_norm_i16_f16
    asm: v_cvt_norm_i16_f16 v0.l, v4.l
    in: {exec: 0x3f, v4: [0xb187, 0x2ebb, 0xbcb1, 0x3ab6, 0x3c75, 0xb4bd]}
    out: {v0: [0xe9e4, 0xd76, 0x8001, 0x6b5f, 0x7fff, 0xda18]}

  - name: v_cvt_pk_norm_i16_f16
    asm: v_cvt_pk_norm_i16_f16 v0, v4.l, v6.l
    in:
      exec: 0x3f
      v4: [0xb881, 0xb0e6, 0xbc48, 0xb868, 0xba7b, 0xb0f8]
      v6: [0x3b81, 0xbaf1, 0x375d, 0x31fd, 0x3d06, 0xb5ee]
    out: {v0: [0x780fb7f1, 0x90f1ec68, 0x3ae88001, 0x17f4b981, 0x7fff9851, 0xd090ec20]}

  - name: v_cvt_pk_norm_i16_f32
    asm: v_cvt_pk_norm_i16_f32 v0, v4, v6
    in:
      exec: 0x3f
      v4: [0x3f81a28f, 0x3d105343, 0x3cee73cd, 0x3eff8ff7, 0x3eeda92f, 0x3f1543c1]
      v6: [0xbf1d96f2, 0x3e8f5190, 0x3f85b5bd, 0x3f8fdb4b, 0xbf5a499f, 0x3f212a10]
    out: {v0: [0xb1357fff, 0x23d40483, 0x7fff03ba, 0x7fff3fe3, 0x92dc3b6a, 0x50944aa1]}

  - name: v_cvt_pk_i16_f32
    asm: v_cvt_pk_i16_f32 v0, v4, v6
    in:
      exec: 0x3f
      v4: [0x609a039f, 0x42894f42, 0x403488b4, 0x7fc00000, 0x5c119d39, 0x40b6756d]
      v6: [0x3edf9b9a, 0xbf000000, 0x7fc00000, 0x436b49f2, 0x688e6ba7, 0xc180a3cd]
    out: {v0: [0x7fff, 0x44, 2, 0xeb0000, 0x7fff7fff, 0xfff00005]}

  - name: v_cvt_pk_i16_i32
    asm: v_cvt_pk_i16_i32 v0, v4, v6
    in:
      exec: 0x3f
      v4: [3, 0x4de3070d, 0x11, 0xeba73d02, 0x13c23b7e, 0x3e]
      v6: [0x35323863, 0x44, 0x827059ab, 0x29369ed6, 0x80000000, 0x70533e69]
    out: {v0: [0x7fff0003, 0x447fff, 0x80000011, 0x7fff8000, 0x80007fff, 0x7fff003e]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_cvt_norm_u16_f16
    asm: v_cvt_norm_u16_f16 v0.l, v4.l
    in: {exec: 0x3f, v4: [0x3a28, 0xb54e, 0xb5d9, 0xb939, 0x3004, 0xb2f4]}
    out: {v0: [0xc4ff, 0, 0, 0, 0x2020, 0]}

  - name: v_cvt_pk_norm_u16_f16
    asm: v_cvt_pk_norm_u16_f16 v0, v4.l, v6.l
    in:
      exec: 0x3f
      v4: [0xaea0, 0x399f, 0x3c84, 0x3b66, 0xb40b, 0x3056]
      v6: [0xbba8, 0x3a69, 0x3c3f, 0x3b24, 0x3931, 0x3cd7]
    out: {v0: [0, 0xcd1fb3df, 0xffffffff, 0xe47fecbf, 0xa61f0000, 0xffff22b0]}

  - name: v_cvt_pk_norm_u16_f32
    asm: v_cvt_pk_norm_u16_f32 v0, v4, v6
    in:
      exec: 0x3f
      v4: [0xbf0be9fb, 0xbf9450c1, 0x3f865102, 0x3f766b28, 0xbee7ac00, 0x3f58db6a]
      v6: [0xbf883566, 0x3f605e34, 0x3ebff534, 0x3f058745, 0x3f2b064f, 0xbf17dbe7]
    out: {v0: [0, 0xe05d0000, 0x5ffaffff, 0x8587f66a, 0xab060000, 0xd8db]}

  - name: v_cvt_pk_u16_f32
    asm: v_cvt_pk_u16_f32 v0, v4, v6
    in:
      exec: 0x3f
      v4: [0xc0200000, 0, 0x431df9cc, 0xc1a71a66, 0x3a4d6a54, 0x3fc00000]
      v6: [0xc377a2fa, 0x3e0921c7, 0x40dae30e, 0xa5ed0527, 0xbe80cf73, 0xbefbe47a]
    out: {v0: [0, 0, 0x6009d, 0, 0, 1]}

  - name: v_cvt_pk_u16_u32
    asm: v_cvt_pk_u16_u32 v0, v4, v6
    in:
      exec: 0x3f
      v4: [0xf5543b04, 0, 0x2321ade1, 0x552a2014, 0x74de4d79, 0x80000000]
      v6: [0xcb8e23ee, 8, 0xfcc735df, 0x1b, 0x5b39b087, 0x25a22468]
    out: {v0: [0xffffffff, 0x80000, 0xffffffff, 0x1bffff, 0xffffffff, 0xffffffff]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_cvt_pk_rtz_f16_f32
    asm: v_cvt_pk_rtz_f16_f32 v0, v4, v6
    in:
      exec: 0x3f
      v4: [0xbeb9049a, 0xbf774600, 0x7f800000, 0xc0200000, 0x42ed2b8a, 0xbeacbbd6]
      v6: [0xc0a922a4, 0xc6d1621c, 0x7399b1de, 0x425843d8, 0x7fffff, 0xc2147bc4]
    out: {v0: [0xc549b5c8, 0xf68bbbba, 0x7bff7c00, 0x52c2c100, 0x5769, 0xd0a3b565]}

  - name: v_pack_b32_f16
    asm: v_pack_b32_f16 v0, v4.l, v6.l
    in:
      exec: 0x3f
      v4: [0, 0xc95c, 0x5b95, 0x97b0, 0xc0de, 0x10ad]
      v6: [0x5937, 0xbc2b, 0x7bff, 0x5f33, 0x4100, 0xd0e9]
    out: {v0: [0x59370000, 0xbc2bc95c, 0x7bff5b95, 0x5f3397b0, 0x4100c0de, 0xd0e910ad]}

  - name: v_sat_pk_u8_i16
    asm: v_sat_pk_u8_i16 v0.l, v4
    in: {exec: 0x3f, v4: [0x163f37c1, 3, 0x6518045d, 0x2c, 0x34, 0x5a358a3]}
    out: {v0: [0xffff, 3, 0xffff, 0x2c, 0x34, 0xffff]}

  - name: v_cvt_pk_u8_f32
    asm: v_cvt_pk_u8_f32 v0, v4, v6, v8
    in:
      exec: 0x3f
      v4: [0x420d1ee1, 0xc0200000, 0xc378077c, 0xbfc00000, 0x41441bf1, 0x7a5cbfa1]
      v6: [0xffffffe6, 0x2ccbd622, 0, 0x1b22dfa, 0x74910c10, 0x477d2530]
      v8: [0x99bc951b, 0x14e65e9d, 1, 0x5a4d87a5, 0, 0x46155805]
    out: {v0: [0x9923951b, 0x14005e9d, 0, 0x5a0087a5, 0xc, 0x461558ff]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_cvt_f32_f64 under a constant EXEC
    source: worked out from the ISA's rule
    asm: |
      v_not_b32 v4, v1
      s_mov_b32 exec_lo, 63
      v_cvt_f32_f64 v4, v[2:3]
    in: {v1: 0xffffffff, v2-3: 1.5}
    out: {exec_lo: 63, v4: [1.5, 1.5, 1.5, 1.5, 1.5, 1.5]}
