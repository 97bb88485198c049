version: 1
source: ml_dtypes, with the layout of AMD's pcode
targets: [gfx950]
cases:
  - name: v_cvt_scalef32_f32_fp8
    asm: v_cvt_scalef32_f32_fp8 v0, v32, s0 op_sel:[0,1,0]
    in: {s0: 0.3, v32: 0xf80101}
    out: {v0: 0xc2800000}

  - name: v_cvt_scalef32_pk_f32_fp8
    asm: v_cvt_scalef32_pk_f32_fp8 v[0:1], v32, s0 op_sel:[1,0,0]
    in: {s0: 0.3, v32: 0x81820101}
    out: {v0: 0xba800000, v1: 0xba000000}

  - name: v_cvt_scalef32_pk_fp8_f32
    asm: v_cvt_scalef32_pk_fp8_f32 v0, v32, v48, s0 op_sel:[0,0,0,1]
    in: {s0: 0.75, v0: 0x11223344, v32: 0x3e480000, v48: 0xc1880000}
    out: {v0: 0xe02c3344}

  - name: v_cvt_scalef32_sr_fp8_f32
    asm: v_cvt_scalef32_sr_fp8_f32 v0, v32, v8, s0 op_sel:[0,0,1,0]
    in: {s0: 0.75, v0: 0x11223344, v32: 0xbff40000, v8: 0x9e3779b9}
    out: {v0: 0x1122c744}

  - name: v_cvt_scalef32_f16_fp8
    asm: v_cvt_scalef32_f16_fp8 v0, v32, s0 op_sel:[1,0,1]
    in: {s0: 0.3, v0: 0x1234, v32: 0x3101}
    out: {v0: 0x30801234}

  - name: v_cvt_scalef32_pk_f16_fp8
    asm: v_cvt_scalef32_pk_f16_fp8 v0, v32, s0 op_sel:[1,0,0]
    in: {s0: 0.3, v32: 0x44d10101}
    out: {v0: 0x3a00c080}

  - name: v_cvt_scalef32_pk_fp8_f16
    asm: v_cvt_scalef32_pk_fp8_f16 v0, v32, s0 op_sel:[0,0,1]
    in: {s0: 0.75, v0: 0x11223344, v32: 0xc2c020c0}
    out: {v0: 0xce0a3344}

  - name: v_cvt_scalef32_sr_fp8_f16
    asm: v_cvt_scalef32_sr_fp8_f16 v0, v32, v8, s0 op_sel:[0,0,1,0]
    in: {s0: 0.75, v0: 0x11223344, v32: 0x9d80, v8: 0x9e3779b9}
    out: {v0: 0x11228644}

  - name: v_cvt_scalef32_pk_bf16_fp8
    asm: v_cvt_scalef32_pk_bf16_fp8 v0, v32, s0 op_sel:[1,0,0]
    in: {s0: 0.3, v32: 0xd3780101}
    out: {v0: 0xc0304280}

  - name: v_cvt_scalef32_pk_fp8_bf16
    asm: v_cvt_scalef32_pk_fp8_bf16 v0, v32, s0 op_sel:[0,0,1]
    in: {s0: 0.75, v0: 0x11223344, v32: 0xbfe4434c}
    out: {v0: 0xc67d3344}

  - name: v_cvt_scalef32_sr_fp8_bf16
    asm: v_cvt_scalef32_sr_fp8_bf16 v0, v32, v8, s0 op_sel:[0,0,1,0]
    in: {s0: 0.75, v0: 0x11223344, v32: 0xc154, v8: 0x9e3779b9}
    out: {v0: 0x1122dd44}

  - name: v_cvt_scalef32_f32_bf8
    asm: v_cvt_scalef32_f32_bf8 v0, v32, s0 op_sel:[0,1,0]
    in: {s0: 0.3, v32: 0xf30101}
    out: {v0: 0xc5600000}

  - name: v_cvt_scalef32_pk_f32_bf8
    asm: v_cvt_scalef32_pk_f32_bf8 v[0:1], v32, s0 op_sel:[1,0,0]
    in: {s0: 0.3, v32: 0x89d0101}
    out: {v0: 0xbaa00000, v1: 0x38000000}

  - name: v_cvt_scalef32_pk_bf8_f32
    asm: v_cvt_scalef32_pk_bf8_f32 v0, v32, v48, s0 op_sel:[0,0,0,1]
    in: {s0: 0.75, v0: 0x11223344, v32: 0x3ec80000, v48: 0xc1980000}
    out: {v0: 0xd13a3344}

  - name: v_cvt_scalef32_sr_bf8_f32
    asm: v_cvt_scalef32_sr_bf8_f32 v0, v32, v8, s0 op_sel:[0,0,1,0]
    in: {s0: 0.75, v0: 0x11223344, v32: 0x44480000, v8: 0x9e3779b9}
    out: {v0: 0x11226644}

  - name: v_cvt_scalef32_f16_bf8
    asm: v_cvt_scalef32_f16_bf8 v0, v32, s0 op_sel:[1,0,1]
    in: {s0: 0.3, v0: 0x1234, v32: 0x901}
    out: {v0: 0x2801234}

  - name: v_cvt_scalef32_pk_f16_bf8
    asm: v_cvt_scalef32_pk_f16_bf8 v0, v32, s0 op_sel:[1,0,0]
    in: {s0: 0.3, v32: 0x4fea0101}
    out: {v0: 0x4700e200}

  - name: v_cvt_scalef32_pk_bf8_f16
    asm: v_cvt_scalef32_pk_bf8_f16 v0, v32, s0 op_sel:[0,0,1]
    in: {s0: 0.75, v0: 0x11223344, v32: 0xb3806cc0}
    out: {v0: 0xb8713344}

  - name: v_cvt_scalef32_sr_bf8_f16
    asm: v_cvt_scalef32_sr_bf8_f16 v0, v32, v8, s0 op_sel:[0,0,1,0]
    in: {s0: 0.75, v0: 0x11223344, v32: 0xac80, v8: 0x9e3779b9}
    out: {v0: 0x1122b144}

  - name: v_cvt_scalef32_pk_bf16_bf8
    asm: v_cvt_scalef32_pk_bf16_bf8 v0, v32, s0 op_sel:[1,0,0]
    in: {s0: 0.3, v32: 0x75d60101}
    out: {v0: 0x45a0c1c0}

  - name: v_cvt_scalef32_pk_bf8_bf16
    asm: v_cvt_scalef32_pk_bf8_bf16 v0, v32, s0 op_sel:[0,0,1]
    in: {s0: 0.75, v0: 0x11223344, v32: 0xb9b0c3f0}
    out: {v0: 0x92e43344}

  - name: v_cvt_scalef32_sr_bf8_bf16
    asm: v_cvt_scalef32_sr_bf8_bf16 v0, v32, v8, s0 op_sel:[0,0,1,0]
    in: {s0: 0.75, v0: 0x11223344, v32: 0xc3e8, v8: 0x9e3779b9}
    out: {v0: 0x1122e344}

  - name: v_cvt_scalef32_pk32_f32_fp6
    asm: v_cvt_scalef32_pk32_f32_fp6 v[0:31], v[32:37], s0
    in: {s0: 0.3, v32-37: [0x269f6657, 0x4e4f4ffb, 0x6b761a9f, 0xbdedec6d, 0x6c6a2304, 0x35fef602]}
    out:
      v0-31: [0x3f700000, 0x3f900000, 0xbf600000, 0xbe600000, 0xbe400000, 0xbec00000, 0xbff00000,
        0x3f300000, 0x3ef00000, 0xbf900000, 0xbf400000, 0xbe600000, 0x3fa00000, 0x3f800000,
        0xbf700000, 0x3fa00000, 0xbed00000, 0xbf100000, 0x3fe00000, 0xbfb00000, 0xbfd00000,
        0x3f200000, 0xbf000000, 0x3e800000, 0xbea00000, 0xbf100000, 0xbe400000, 0, 0xbf600000,
        0xbfb00000, 0x3ff00000, 0x3ed00000]

  - name: v_cvt_scalef32_2xpk16_fp6_f32
    asm: v_cvt_scalef32_2xpk16_fp6_f32 v[0:5], v[32:47], v[48:63], s0
    in:
      s0: 0.75
      v32-47: [0xbf140000, 0x404c0000, 0x3eb00000, 0xc0480000, 0x3f040000, 0x3e600000, 0x3fdc0000,
        0x3e200000, 0x3f680000, 0x3ea80000, 0xc0480000, 0xbf3c0000, 0x40380000, 0x3e880000,
        0x3fec0000, 0xbfe40000]
      v48-63: [0x3de00000, 0x3f480000, 0xc0180000, 0x3f080000, 0xbf040000, 0xbd000000, 0xbf2c0000,
        0x3f040000, 0x3e980000, 0x3ee80000, 0xc0340000, 0xbf980000, 0xc0280000, 0xbee80000,
        0xbde00000, 0xc00c0000]
    out: {v0-5: [0x8631d0a9, 0x4a0823ce, 0x202ad680, 0xfc1c514e, 0x4e9ccace, 0xe768979c]}

  - name: v_cvt_scalef32_sr_pk32_fp6_f32
    asm: v_cvt_scalef32_sr_pk32_fp6_f32 v[0:5], v[32:63], v8, s0
    in:
      s0: 0.75
      v32-63: [0xbf240000, 0xbf480000, 0xbf880000, 0xbeb00000, 0x3dc00000, 0x40180000, 0xbe200000,
        0x3fb40000, 0xbe900000, 0x3fbc0000, 0x3f480000, 0x3f0c0000, 0x3f580000, 0xc0640000,
        0x3f4c0000, 0xbf580000, 0x3f440000, 0x3d000000, 0xc0440000, 0x400c0000, 0x3f7c0000,
        0xbf0c0000, 0xbed80000, 0x3e700000, 0x40380000, 0x3fd40000, 0xc0340000, 0xbf140000,
        0xbfc40000, 0x3f740000, 0x3f7c0000, 0x3eb80000]
      v8: 0x9e3779b9
    out: {v0-5: [0x829b0b2a, 0xd5244e36, 0xb8dfcd24, 0x1067d04c, 0xb55c127a, 0x1903f4a7]}

  - name: v_cvt_scalef32_pk32_f16_fp6
    asm: v_cvt_scalef32_pk32_f16_fp6 v[0:15], v[32:37], s0
    in: {s0: 0.3, v32-37: [0x4f0b0c4e, 0xb37b7f55, 0x43d9d056, 0x6a6ee9dc, 0xf4a5a2f4, 0x33f6eaef]}
    out:
      v0-15: [0xb8803700, 0x2c00b800, 0x3a803780, 0x3f80ba80, 0x3680bd80, 0x3a80b580, 0xb3003800,
        0x3800be80, 0xb3003e00, 0x3d80b700, 0x3880b500, 0xb400b780, 0x3900b100, 0xbd80bf80,
        0x3d80b500, 0x3600bf80]

  - name: v_cvt_scalef32_pk32_fp6_f16
    asm: v_cvt_scalef32_pk32_fp6_f16 v[0:5], v[32:47], s0
    in:
      s0: 0.75
      v32-47: [0xb9603e20, 0x38c04360, 0x3ca0b080, 0x37c0bae0, 0x3fe03b20, 0xb580bcc0, 0xb9a0b280,
        0xb8602e00, 0xbaa03300, 0xaf003740, 0x3be0c340, 0x3fa0bac0, 0x38403920, 0x3ca0bd20,
        0x42a03280, 0x38e0c360]
    out: {v0-5: [0x6229fad4, 0x260e22e4, 0xa42ae39b, 0x3e887b44, 0x220a5ee4, 0x2bf74347]}

  - name: v_cvt_scalef32_sr_pk32_fp6_f16
    asm: v_cvt_scalef32_sr_pk32_fp6_f16 v[0:5], v[32:47], v8, s0
    in:
      s0: 0.75
      v32-47: [0x3be03e60, 0xbfa03280, 0x37c04320, 0xbba03ca0, 0x402039e0, 0xbf2037c0, 0x3540c060,
        0x4060b860, 0x3080bfe0, 0x39404220, 0x3da0b960, 0x3a603bc0, 0x3e203b60, 0xbcc0bb40,
        0x40e0b8c0, 0x28003d60]
      v8: 0x9e3779b9
    out: {v0-5: [0x1fe033d5, 0x860bbd12, 0x6691b9d8, 0xeb2dd0f8, 0xe50f34f4, 0x536a9ca]}

  - name: v_cvt_scalef32_pk32_bf16_fp6
    asm: v_cvt_scalef32_pk32_bf16_fp6 v[0:15], v[32:37], s0
    in: {s0: 0.3, v32-37: [0x1e070622, 0x27c04427, 0xacb3c34, 0x226cb73f, 0x9c3cbfdc, 0x366cdd23]}
    out:
      v0-15: [0x3f80bd80, 0x3d00bf00, 0x3fc03fe0, 0x3f103d80, 0x3ff00000, 0x3ed03d80, 0xbec0bfc0,
        0x3d80bec0, 0x3fc0bff0, 0x3fb03eb0, 0xbf00bd80, 0xbef0bfd0, 0xbf00bfc0, 0x3e80bf90,
        0xbf303fd0, 0x3ed0be40]

  - name: v_cvt_scalef32_pk32_fp6_bf16
    asm: v_cvt_scalef32_pk32_fp6_bf16 v[0:5], v[32:47], s0
    in:
      s0: 0.75
      v32-47: [0xbf3cbfc4, 0x3fc8bf54, 0xbf783e98, 0x402c3f78, 0xbf24bf34, 0xc04cbf74, 0xbfccbf84,
        0x3fb4bff8, 0xbfc8bf9c, 0xbf74bf74, 0x406c3ee8, 0xbea8405c, 0x3f08c01c, 0x3e20bf3c,
        0xbde03fa4, 0x400cbf0c]
    out: {v0-5: [0x552db34, 0xfaab6d0c, 0x4f8d70f6, 0xc7befd32, 0xc23a95e7, 0x6698920a]}

  - name: v_cvt_scalef32_sr_pk32_fp6_bf16
    asm: v_cvt_scalef32_sr_pk32_fp6_bf16 v[0:5], v[32:47], v8, s0
    in:
      s0: 0.75
      v32-47: [0x400c4018, 0x4048bf38, 0x3f6cbf64, 0x3ffc3f34, 0x3e98be20, 0x3fdcbfa8, 0xbf283e50,
        0x3f7c3f74, 0x3f8cbf38, 0x3ef0bf54, 0x3fdc406c, 0x3f2c404c, 0xbf7c3fd8, 0xc03cbfbc,
        0xbf283eb8, 0xbfa4bf98]
      v8: 0x9e3779b9
    out: {v0-5: [0xef76b61a, 0x31625cb3, 0x410ac35b, 0x5f22e46b, 0x4c162dd5, 0xcb2a85f3]}

  - name: v_cvt_scalef32_pk32_f32_bf6
    asm: v_cvt_scalef32_pk32_f32_bf6 v[0:31], v[32:37], s0
    in: {s0: 0.3, v32-37: [0xe1cfd050, 0xb9308907, 0x7b493bee, 0xec458904, 0x33bfc46, 0x58e057df]}
    out:
      v0-31: [0x3f000000, 0x3c800000, 0xc0a00000, 0xbf600000, 0xbc800000, 0x40e00000, 0x3f000000,
        0xbd000000, 0xbf000000, 0xbd800000, 0xbe600000, 0xc0600000, 0xc0600000, 0xbd800000,
        0xbf800000, 0x40c00000, 0x3d800000, 0xbd800000, 0x40000000, 0x3f200000, 0xbe800000,
        0x40600000, 0x3d800000, 0xc0e00000, 0xc0600000, 0x3e800000, 0xbf000000, 0xbfe00000,
        0x3fe00000, 0x3c800000, 0x3ec00000, 0x3fc00000]

  - name: v_cvt_scalef32_2xpk16_bf6_f32
    asm: v_cvt_scalef32_2xpk16_bf6_f32 v[0:5], v[32:47], v[48:63], s0
    in:
      s0: 0.75
      v32-47: [0x3d900000, 0x41500000, 0x40380000, 0xbf680000, 0x3f080000, 0x3fd80000, 0x3df00000,
        0xbc000000, 0x40300000, 0xbe280000, 0x3d600000, 0xbf380000, 0xbf380000, 0xc0980000,
        0xbe280000, 0xc1180000]
      v48-63: [0xbe880000, 0x3f280000, 0xbf280000, 0x3e500000, 0x3f480000, 0x3d900000, 0xbed00000,
        0x3f500000, 0xc0500000, 0xbed00000, 0x3fa80000, 0x3c000000, 0xc0b80000, 0x3ef80000,
        0x40a80000, 0xc0100000]
    out: {v0-5: [0x5635ea02, 0x338c1afb, 0x3a0a8409, 0x42aa5d96, 0x9eae02e4, 0xd3d66533]}

  - name: v_cvt_scalef32_sr_pk32_bf6_f32
    asm: v_cvt_scalef32_sr_pk32_bf6_f32 v[0:5], v[32:63], v8, s0
    in:
      s0: 0.75
      v32-63: [0xc0380000, 0xc0b80000, 0xc0280000, 0x3ea80000, 0x41500000, 0xbe100000, 0x3e980000,
        0x3c800000, 0xc1280000, 0x3f780000, 0xc0f00000, 0xbef80000, 0xbf380000, 0x3f080000,
        0xc0c80000, 0x40b00000, 0x3f300000, 0x3f480000, 0xbfa80000, 0x3e580000, 0xbec80000,
        0x3ee80000, 0x3ed00000, 0x40880000, 0x3e880000, 0xc1300000, 0xbfc80000, 0x41480000,
        0x3fb00000, 0xbd900000, 0xbe480000, 0x40880000]
      v8: 0x9e3779b9
    out: {v0-5: [0x5f2b5e76, 0xc43d0099, 0x6bb36eb3, 0xea1f23cd, 0x2f8964a2, 0x6278917b]}

  - name: v_cvt_scalef32_pk32_f16_bf6
    asm: v_cvt_scalef32_pk32_f16_bf6 v[0:15], v[32:37], s0
    in: {s0: 0.3, v32-37: [0x1f182012, 0x306df010, 0x69ef41df, 0xd2ef0bc2, 0x559f5fcf, 0xbbb4a63e]}
    out:
      v0-15: [0x3a00, 0x2e002800, 0x4700, 0xc4002400, 0x2400b500, 0xbf00bb00, 0xc5002400,
        0x42004600, 0xb7002800, 0xc300b800, 0xc7003a00, 0x3f00c400, 0x3e004700, 0x3700ad00,
        0x3a00ae00, 0xb600c300]

  - name: v_cvt_scalef32_pk32_bf6_f16
    asm: v_cvt_scalef32_pk32_bf6_f16 v[0:5], v[32:47], s0
    in:
      s0: 0.75
      v32-47: [0x31803980, 0x3ac04440, 0xbbc043c0, 0x3a803f80, 0x3e80b780, 0x2b00c380, 0x34c038c0,
        0xc9c0bfc0, 0xb3c0c8c0, 0xb7804640, 0xb4402f00, 0x46c0c8c0, 0x47804640, 0xc7404740,
        0x318040c0, 0xbe404880]
    out: {v0-5: [0x183d818e, 0x84ac394c, 0xfb424d0b, 0x4b1aa3d, 0xb71a6fda, 0xc9c195ed]}

  - name: v_cvt_scalef32_sr_pk32_bf6_f16
    asm: v_cvt_scalef32_sr_pk32_bf6_f16 v[0:5], v[32:47], v8, s0
    in:
      s0: 0.75
      v32-47: [0xbbc0c7c0, 0xbac0c180, 0x45803c80, 0x3f8035c0, 0x33c03a80, 0xc180b440, 0xb780b740,
        0x4680bc40, 0xac803480, 0xc8403980, 0xbcc03f80, 0x31c03e40, 0x42c03a40, 0xad003e80,
        0xbbc03dc0, 0x3e80c040]
      v8: 0x9e3779b9
    out: {v0-5: [0x91bf5bfc, 0x920e4ca6, 0x6f1b2bda, 0x14f4e8c8, 0x25cf192c, 0x4f5c118d]}

  - name: v_cvt_scalef32_pk32_bf16_bf6
    asm: v_cvt_scalef32_pk32_bf16_bf6 v[0:15], v[32:37], s0
    in: {s0: 0.3, v32-37: [0x26cdb2db, 0x567ea4bd, 0x18534a1a, 0x159342ff, 0x87d7e510, 0x22b50cd7]}
    out:
      v0-15: [0x3e604060, 0xbf604060, 0xbf80bdc0, 0xbe203e60, 0x4020c0c0, 0x3dc0bda0, 0x3ea03e40,
        0x3dc03da0, 0x3e60c0e0, 0xbd80bf80, 0x3fa0, 0xc0203f20, 0x40e03fe0, 0xbfa0c000, 0x3f803e80,
        0x3e00be60]

  - name: v_cvt_scalef32_pk32_bf6_bf16
    asm: v_cvt_scalef32_pk32_bf6_bf16 v[0:5], v[32:47], s0
    in:
      s0: 0.75
      v32-47: [0x3f78bf78, 0x3d20be88, 0x3df03fd0, 0xbeb0bef0, 0xc0d83d90, 0x3e783ff0, 0x3e70c138,
        0xbec8bda0, 0x40d0c010, 0x40c8be18, 0xbe984110, 0xbdb0bec8, 0xbfb04148, 0x3f30c038,
        0xbfd83fe8, 0xbef8bd20]
    out: {v0-5: [0x12068430, 0x4ec2aac1, 0xaa223e21, 0x5c6a56b4, 0x6c9e8eaa, 0xb21cd33b]}

  - name: v_cvt_scalef32_sr_pk32_bf6_bf16
    asm: v_cvt_scalef32_sr_pk32_bf6_bf16 v[0:5], v[32:47], v8, s0
    in:
      s0: 0.75
      v32-47: [0xbcc0be90, 0xc0e8bc00, 0xc148bd60, 0x3ed03e68, 0xc0b8bf08, 0xbe30be78, 0x40c84098,
        0xc0b8bf58, 0xbe503f30, 0xbfc84138, 0x3fd0c048, 0x3d40c0b0, 0xc0a84038, 0x3f98bf90,
        0x40c8be50, 0x3fb8bed0]
      v8: 0x9e3779b9
    out: {v0-5: [0xe2f20829, 0x8eac287f, 0xeaf6d99a, 0xb6cde9cd, 0xe560b94, 0x4ab6a647]}

  - name: v_cvt_scalef32_pk_f32_fp4
    asm: v_cvt_scalef32_pk_f32_fp4 v[0:1], v32, s0 op_sel:[1,1,0]
    in: {s0: 0.3, v32: 0x5e111111}
    out: {v0: 0xbf800000, v1: 0x3f400000}

  - name: v_cvt_scalef32_pk_fp4_f32
    asm: v_cvt_scalef32_pk_fp4_f32 v0, v32, v48, s0 op_sel:[0,0,1,0]
    in: {s0: 0.75, v0: 0x11223344, v32: 0x40200000, v48: 0x3ec00000}
    out: {v0: 0x11222644}

  - name: v_cvt_scalef32_sr_pk_fp4_f32
    asm: v_cvt_scalef32_sr_pk_fp4_f32 v0, v[32:33], v8, s0 op_sel:[0,0,1,1]
    in: {s0: 0.75, v0: 0x11223344, v32: 0x3ff00000, v33: 0x3f500000, v8: 0x9e3779b9}
    out: {v0: 0x36223344}

  - name: v_cvt_scalef32_pk_f16_fp4
    asm: v_cvt_scalef32_pk_f16_fp4 v0, v32, s0 op_sel:[1,1,0]
    in: {s0: 0.3, v32: 0x61111111}
    out: {v0: 0x3c003000}

  - name: v_cvt_scalef32_pk_fp4_f16
    asm: v_cvt_scalef32_pk_fp4_f16 v0, v32, s0 op_sel:[0,0,1,0]
    in: {s0: 0.75, v0: 0x11223344, v32: 0x3000bd80}
    out: {v0: 0x11220d44}

  - name: v_cvt_scalef32_sr_pk_fp4_f16
    asm: v_cvt_scalef32_sr_pk_fp4_f16 v0, v32, v8, s0 op_sel:[0,0,1,1]
    in: {s0: 0.75, v0: 0x11223344, v32: 0x39003a80, v8: 0x9e3779b9}
    out: {v0: 0x23223344}

  - name: v_cvt_scalef32_pk_bf16_fp4
    asm: v_cvt_scalef32_pk_bf16_fp4 v0, v32, s0 op_sel:[1,1,0]
    in: {s0: 0.3, v32: 0xbd111111}
    out: {v0: 0xbec0bf40}

  - name: v_cvt_scalef32_pk_fp4_bf16
    asm: v_cvt_scalef32_pk_fp4_bf16 v0, v32, s0 op_sel:[0,0,1,0]
    in: {s0: 0.75, v0: 0x11223344, v32: 0xbf70bee0}
    out: {v0: 0x1122ca44}

  - name: v_cvt_scalef32_sr_pk_fp4_bf16
    asm: v_cvt_scalef32_sr_pk_fp4_bf16 v0, v32, v8, s0 op_sel:[0,0,1,1]
    in: {s0: 0.75, v0: 0x11223344, v32: 0xc010bf60, v8: 0x9e3779b9}
    out: {v0: 0xec223344}

  - name: a scale with a zero exponent is 2^-127, and fp4 saturates
    asm: |
      v_cvt_scalef32_pk_fp4_f32 v0, v8, v9, 0
      v_cvt_scalef32_f32_fp8 v1, v10, 0
    in: {v8: 0x800000, v9: -4.0, v10: 0x40}
    out: {v0: 0xf4, v1: 0x800000}
