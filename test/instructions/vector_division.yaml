version: 1
source: the ISA's rule, worked in exact arithmetic or by NumPy
targets: [gfx1100, gfx1151, gfx1201, gfx1250]
cases:
  - name: clang's f32 division is correctly rounded
    asm: |
      v_div_scale_f32 v10, null, v6, v6, v4
      v_div_scale_f32 v12, vcc_lo, v4, v6, v4
      v_rcp_f32 v14, v10
      v_fma_f32 v16, -v10, v14, 1.0
      v_fmac_f32 v14, v16, v14
      v_mul_f32 v16, v12, v14
      v_fma_f32 v0, -v10, v16, v12
      v_fmac_f32 v16, v0, v14
      v_fma_f32 v0, -v10, v16, v12
      v_div_fmas_f32 v0, v0, v14, v16
      v_div_fixup_f32 v0, v0, v6, v4
      .irp r, v10, v12, v14, v16
      v_mov_b32 \r, 0
      .endr
      s_mov_b32 vcc_lo, 0
    in:
      exec: 0xfff
      v4: [0x800000, 0xbf800000, 0, 0x40a00000, 0x8f7002dc, 0xbfda709b, 0xbeb8f567, 0x4b983dfa,
           0x3188d7c9, 0xfb577ce0, 0x88ca3372, 0xf6c2b81]
      v6: [0x40800000, 0, 0xc0400000, 0xff800000, 0xcf2695cf, 0x3fe84073, 0xc649aeef, 0xff4e6f5a,
           0x7b18b, 0x4367e373, 0xcad482ec, 0x4f5da170]
    out:
      v0: [0x200000, 0xff800000, 0x80000000, 0x80000000, 0x2e1acd, 0xbf70c69c, 0x37eac562,
           0x8bbccba1, 0x728e4b48, 0xf76de4dd, 0x1e729, 0x221969]

  - name: clang's f64 division is correctly rounded
    asm: |
      v_div_scale_f64 v[10:11], null, v[6:7], v[6:7], v[4:5]
      v_div_scale_f64 v[12:13], vcc_lo, v[4:5], v[6:7], v[4:5]
      v_rcp_f64 v[14:15], v[10:11]
      .rept 2
      v_fma_f64 v[16:17], -v[10:11], v[14:15], 1.0
      v_fma_f64 v[14:15], v[14:15], v[16:17], v[14:15]
      .endr
      v_mul_f64 v[16:17], v[12:13], v[14:15]
      v_fma_f64 v[0:1], -v[10:11], v[16:17], v[12:13]
      v_div_fmas_f64 v[0:1], v[0:1], v[14:15], v[16:17]
      v_div_fixup_f64 v[0:1], v[0:1], v[6:7], v[4:5]
      .irp r, v10, v11, v12, v13, v14, v15, v16, v17
      v_mov_b32 \r, 0
      .endr
      s_mov_b32 vcc_lo, 0
    in:
      exec: 0xfff
      v4-5: [0x10000000000000, 0xbff0000000000000, 0, 0x4014000000000000, 0x1eeac1c152290c4,
             0xbffcd9d2b71602c8, 0xfedff7b119dd9c65, 0x4ca8c25166aa5e46, 0xa56935ddd67bf578,
             0xffe9cdeb3ff66ceb, 0x2f2648ee3d8c566, 0x81e7c879b72c950e]
      v6-7: [0x4010000000000000, 0, 0xc008000000000000, 0xfff0000000000000, 0x41ecda8057ef6170,
             0xbff1759edc293032, 0x98b4d2b9df1a3fb3, 0xffd71eacd02eea66, 0x1307bf33a49,
             0x40511af9222dfd75, 0xc2b148b275cbdd58, 0xc1e3e37952084c8c]
    out:
      v0-1: [0x4000000000000, 0xfff0000000000000, 0x8000000000000000, 0x8000000000000000,
             0x4408c4174aa6f, 0x3ffa706f1732341a, 0x7ff0000000000000, 0x8cc122699baada30,
             0xe605323155509c03, 0xff882309dd417246, 0x803106c61dc05912, 0x4c8847a60c40f]

  - name: v_trig_preop_f64
    asm: v_trig_preop_f64 v[0:1], v[4:5], v6
    in:
      exec: 0xf
      v4-5: [0x7d20000000000000, 0x3ff0000000000000, 0x6e70000000000000, 0x7c40000000000000]
      v6: [2, 2, 0, 2]
    out: {v0-1: [0x770739f78a5292e, 0x394a6ee06db14acc, 0x14c41d8ffc4bffef, 0x85ecf41ce7de294]}
    also_on: [gfx90a, gfx942, gfx950]
