version: 1
source: the ISA's rule, worked in exact arithmetic or by NumPy
targets: [gfx1100, gfx1151, gfx1201, gfx1250]
cases:
  - name: v_rcp_f16
    asm: v_rcp_f16 v0.l, v4.l
    ulps: 1
    in: {exec: 0x3f, v4: [0xb46e, 0x4df3, 0xd409, 0xb087, 0, 0xb35e]}
    out: {v0: [0xc339, 0x2961, 0xa3ee, 0xc711, 0x7c00, 0xc458]}

  - name: v_rcp_f32
    asm: v_rcp_f32 v0, v4
    ulps: 1
    in: {exec: 0x3f, v4: [0x40e0b67a, 0x42156654, 0xa58a7d54, 0x421e4659, 0xc0512969, 0x73ca16df]}
    out: {v0: [0x3e11d25a, 0x3cdb54c1, 0xd96c9c22, 0x3ccf0847, 0xbe9ca9d7, 0xb222567]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_rcp_iflag_f32
    asm: v_rcp_iflag_f32 v0, v4
    ulps: 1
    in: {exec: 0x3f, v4: [1, 0xbf70913f, 0xbe022f4b, 0x41657994, 0x3e48e126, 0x53e079f7]}
    out: {v0: [0x7f800000, 0xbf883619, 0xc0fbb430, 0x3d8ecbaa, 0x40a31f68, 0x2b11f9a9]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_rcp_f64
    asm: v_rcp_f64 v[0:1], v[4:5]
    in:
      exec: 0xf
      v4-5: [0xc01c4fbc8d9dc090, 0x4004000000000000, 0xbff94ee8c0fa29ab, 0xc00b928a40459234]
    out: {v0-1: [0xbfc215a49524fbbd, 0x3fd999999999999a, 0xbfe43b065f679c3b, 0xbfd291bc462f69ec]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_sqrt_f16
    asm: v_sqrt_f16 v0.l, v4.l
    ulps: 1
    in: {exec: 0x3f, v4: [0x3b75, 0x4051, 0x4960, 0x555c, 0x7bff, 0x541d]}
    out: {v0: [0x3bb9, 0x3de0, 0x428f, 0x48a1, 0x5bff, 0x480e]}

  - name: v_sqrt_f32
    asm: v_sqrt_f32 v0, v4
    ulps: 1
    in: {exec: 0x3f, v4: [0x42de4e49, 0x4069fda5, 0x61b63db1, 0x43867bb5, 0x800000, 0x59dac2d9]}
    out: {v0: [0x4128afc0, 0x3ff4bf85, 0x5098bb36, 0x4183339a, 0x20000000, 0x4ca75615]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_sqrt_f64
    asm: v_sqrt_f64 v[0:1], v[4:5]
    in:
      exec: 0xf
      v4-5: [0x7ff0000000000000, 0x10000000000000, 0x1dda7ebe1821b166, 0x40664b2bee0676c2]
    out: {v0-1: [0x7ff0000000000000, 0x2000000000000000, 0x2ee496dfc357141a, 0x402ab5a0a37a4aa5]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_rsq_f16
    asm: v_rsq_f16 v0.l, v4.l
    ulps: 1
    in: {exec: 0x3f, v4: [0x67fa, 0x7bff, 0x406b, 0x37c1, 0x46e5, 0x3e00]}
    out: {v0: [0x25aa, 0x1c00, 0x3962, 0x3dbf, 0x3618, 0x3a88]}

  - name: v_rsq_f32
    asm: v_rsq_f32 v0, v4
    ulps: 1
    in: {exec: 0x3f, v4: [0x430e7e20, 0x3f823206, 0x401f390d, 0x4303a44d, 0x3fb35838, 0x43e9b49f]}
    out: {v0: [0x3dab9125, 0x3f7dd51b, 0x3f224da3, 0x3db27f75, 0x3f5845b2, 0x3d3d74f8]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_rsq_f64
    asm: v_rsq_f64 v[0:1], v[4:5]
    in: {exec: 0xf, v4-5: [0x3fcd789cc05da1fc, 0x3feb0ffbddd494ff, 1, 0x401ca89c1e27947a]}
    out: {v0-1: [0x4000ac1e4dc03f87, 0x3ff16603580e05cd, 0x6180000000000000, 0x3fd7e8ff5f8a1308]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_exp_f16
    asm: v_exp_f16 v0.l, v4.l
    ulps: 1
    in: {exec: 0x3f, v4: [0x5920, 0xd6e1, 0xbb0f, 0x5680, 0x5d76, 0xb0fc]}
    out: {v0: [0x7c00, 0, 0x3857, 0x7c00, 0x7c00, 0x3b2e]}

  - name: v_exp_f32
    asm: v_exp_f32 v0, v4
    ulps: 1
    in: {exec: 0x3f, v4: [0xbfc744da, 0xc0200000, 0x42750717, 0x43f4caaa, 0xc165a62a, 0xbf800000]}
    out: {v0: [0x3eae0845, 0x3e3504f3, 0x5e18f366, 0x7f800000, 0x38486d4c, 0x3f000000]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_log_f16
    asm: v_log_f16 v0.l, v4.l
    ulps: 1
    in: {exec: 0x3f, v4: [0x3a00, 0x45f0, 0x3966, 0x396e, 0x3e00, 0x5251]}
    out: {v0: [0xb6a4, 0x4124, 0xb88a, 0xb879, 0x38ae, 0x45a9]}

  - name: v_log_f32
    asm: v_log_f32 v0, v4
    ulps: 1
    in: {exec: 0x3f, v4: [0x3f9406db, 0x7f7fffff, 0x3e20009e, 0x807fffff, 0, 0x32ad8520]}
    out: {v0: [0x3e56bf5e, 0x43000000, 0xc02b652d, 0xff800000, 0xff800000, 0xc1cc7d03]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_sin_f16
    asm: v_sin_f16 v0.l, v4.l
    ulps: 1
    in: {exec: 0x3f, v4: [0xdf34, 0x5442, 0x5f29, 0x3ff, 0xdc90, 0xacef]}
    out: {v0: [0, 0x39a8, 0x3c00, 0xe47, 0, 0xb773]}

  - name: v_sin_f32
    asm: v_sin_f32 v0, v4
    ulps: 1
    in: {exec: 0x3f, v4: [0x408badf7, 0x3fc00000, 0x418099ce, 0xc26f7dcc, 0xbf44f717, 0xd35498d7]}
    out: {v0: [0x3f400b1b, 0, 0x3ee8bac5, 0x3f377325, 0x3f7e19f8, 0]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_cos_f16
    asm: v_cos_f16 v0.l, v4.l
    ulps: 1
    in: {exec: 0x3f, v4: [1, 0x4a17, 0xcbc0, 0xc255, 0x9de4, 0xdded]}
    out: {v0: [0x3c00, 0x36d7, 0xbc00, 0x3807, 0x3bff, 0]}

  - name: v_cos_f32
    asm: v_cos_f32 v0, v4
    ulps: 1
    in: {exec: 0x3f, v4: [0x69970a01, 0xbf800000, 0xe29ebd92, 0x3efdfd8e, 0xc2c271f5, 0x3ed9c65b]}
    out: {v0: [0x3f800000, 0x3f800000, 0x3f800000, 0xbf7fec13, 0x3e2f98d2, 0xbf6458b4]}
    also_on: [gfx90a, gfx942, gfx950]
