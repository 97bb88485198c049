version: 1
source: ml_dtypes, with the layout of AMD's pcode
targets: [gfx942, gfx950]
cases:
  - name: fp8 widens from each part
    targets: [gfx942]
    asm: |
      v_cvt_f32_fp8 v0, v8
      v_cvt_f32_fp8_sdwa v1, v8 src0_sel:BYTE_3
      v_cvt_pk_f32_fp8 v[2:3], v8
      v_cvt_pk_f32_fp8_sdwa v[4:5], v8 src0_sel:WORD_1
    in: {v8: 0x7a01c438}
    out: {v0-5: [0x3f000000, 0x43200000, 0x3f000000, 0xbfc00000, 0x3a800000, 0x43200000]}

  - name: fp8 narrows into either half
    targets: [gfx942]
    asm: |
      v_cvt_pk_fp8_f32 v0, v8, 0
      v_cvt_pk_fp8_f32 v1, 0, v8 op_sel:[0,0,1]
    in:
      exec: 0x7f
      v0: [0xdeadbeef, 0xdeadbeef, 0xdeadbeef, 0xdeadbeef, 0xdeadbeef, 0xdeadbeef, 0xdeadbeef]
      v1: [0xbeef, 0xbeef, 0xbeef, 0xbeef, 0xbeef, 0xbeef, 0xbeef]
      v8: [0x3f1c0000, 0x428c0000, 0x41840000, 0x3b200000, 0x42780000, 0xb089705f, 0x49742400]
    out:
      v0: [0xdead003a, 0xdead0071, 0xdead0060, 0xdead0002, 0xdead0070, 0xdead0000, 0xdead0080]
      v1: [0x3a00beef, 0x7100beef, 0x6000beef, 0x200beef, 0x7000beef, 0xbeef, 0x8000beef]

  - name: fp8 saturates with FP16_OVFL
    targets: [gfx942]
    asm: v_cvt_pk_fp8_f32 v0, v8, -v8
    in: {mode: 0x8003f0, v8: 1e6}
    out: {v0: 0xff7f}

  - name: fp8 rounds at random into one byte
    targets: [gfx942]
    asm: v_cvt_sr_fp8_f32 v0, v8, v9 op_sel:[0,0,0,1]
    in:
      exec: 0xf
      v0: [0x11223344, 0x11223344, 0x11223344, 0x11223344]
      v8: [0xbef80000, 0xbd7c0000, 0x3d8c0000, 0x404c0000]
      v9: [0, 0x50000000, 0x90000000, 0xf0000000]
    out: {v0: [0x11b73344, 0x11a03344, 0x11213344, 0x114d3344]}

  - name: bf8 widens from each part
    targets: [gfx942]
    asm: |
      v_cvt_f32_bf8 v0, v8
      v_cvt_f32_bf8_sdwa v1, v8 src0_sel:BYTE_3
      v_cvt_pk_f32_bf8 v[2:3], v8
      v_cvt_pk_f32_bf8_sdwa v[4:5], v8 src0_sel:WORD_1
    in: {v8: 0x7a01c438}
    out: {v0-5: [0x3e800000, 0x46c00000, 0x3e800000, 0xc0000000, 0x37000000, 0x46c00000]}

  - name: bf8 narrows into either half
    targets: [gfx942]
    asm: |
      v_cvt_pk_bf8_f32 v0, v8, 0
      v_cvt_pk_bf8_f32 v1, 0, v8 op_sel:[0,0,1]
    in:
      exec: 0x7f
      v0: [0xdeadbeef, 0xdeadbeef, 0xdeadbeef, 0xdeadbeef, 0xdeadbeef, 0xdeadbeef, 0xdeadbeef]
      v1: [0xbeef, 0xbeef, 0xbeef, 0xbeef, 0xbeef, 0xbeef, 0xbeef]
      v8: [0xc0700000, 0x38f80000, 0xbcb00000, 0x44480000, 0xc5680000, 0xb089705f, 0x49742400]
    out:
      v0: [0xdead00c8, 0xdead000c, 0xdead00aa, 0xdead0066, 0xdead00ef, 0xdead0000, 0xdead0080]
      v1: [0xc800beef, 0xc00beef, 0xaa00beef, 0x6600beef, 0xef00beef, 0xbeef, 0x8000beef]

  - name: bf8 saturates with FP16_OVFL
    targets: [gfx942]
    asm: v_cvt_pk_bf8_f32 v0, v8, -v8
    in: {mode: 0x8003f0, v8: 1e6}
    out: {v0: 0xff7f}

  - name: bf8 rounds at random into one byte
    targets: [gfx942]
    asm: v_cvt_sr_bf8_f32 v0, v8, v9 op_sel:[0,0,0,1]
    in:
      exec: 0xf
      v0: [0x11223344, 0x11223344, 0x11223344, 0x11223344]
      v8: [0x46380000, 0x46d80000, 0x45300000, 0xbba80000]
      v9: [0, 0x50000000, 0x90000000, 0xf0000000]
    out: {v0: [0x11753344, 0x117b3344, 0x116e3344, 0x11a23344]}

  - name: fp8 widens from each part
    targets: [gfx950]
    asm: |
      v_cvt_f32_fp8 v0, v8
      v_cvt_f32_fp8_sdwa v1, v8 src0_sel:BYTE_3
      v_cvt_pk_f32_fp8 v[2:3], v8
      v_cvt_pk_f32_fp8_sdwa v[4:5], v8 src0_sel:WORD_1
    in: {v8: 0x7a01c438}
    out: {v0-5: [0x3f800000, 0x43a00000, 0x3f800000, 0xc0400000, 0x3b000000, 0x43a00000]}

  - name: fp8 narrows into either half
    targets: [gfx950]
    asm: |
      v_cvt_pk_fp8_f32 v0, v8, 0
      v_cvt_pk_fp8_f32 v1, 0, v8 op_sel:[0,0,1]
    in:
      exec: 0x7f
      v0: [0xdeadbeef, 0xdeadbeef, 0xdeadbeef, 0xdeadbeef, 0xdeadbeef, 0xdeadbeef, 0xdeadbeef]
      v1: [0xbeef, 0xbeef, 0xbeef, 0xbeef, 0xbeef, 0xbeef, 0xbeef]
      v8: [0x3d6c0000, 0xc1180000, 0xbc940000, 0x3db40000, 0xbf180000, 0xb089705f, 0x49742400]
    out:
      v0: [0xdead0017, 0xdead00d2, 0xdead0089, 0xdead001b, 0xdead00b2, 0xdead0080, 0xdead007f]
      v1: [0x1700beef, 0xd200beef, 0x8900beef, 0x1b00beef, 0xb200beef, 0x8000beef, 0x7f00beef]

  - name: fp8 saturates with FP16_OVFL
    targets: [gfx950]
    asm: v_cvt_pk_fp8_f32 v0, v8, -v8
    in: {mode: 0x8003f0, v8: 1e6}
    out: {v0: 0xfe7e}

  - name: fp8 rounds at random into one byte
    targets: [gfx950]
    asm: v_cvt_sr_fp8_f32 v0, v8, v9 op_sel:[0,0,0,1]
    in:
      exec: 0xf
      v0: [0x11223344, 0x11223344, 0x11223344, 0x11223344]
      v8: [0xc2780000, 0xc1c80000, 0x3c380000, 0xba800000]
      v9: [0, 0x50000000, 0x90000000, 0xf0000000]
    out: {v0: [0x11e73344, 0x11dc3344, 0x11063344, 0x11813344]}

  - name: bf8 widens from each part
    targets: [gfx950]
    asm: |
      v_cvt_f32_bf8 v0, v8
      v_cvt_f32_bf8_sdwa v1, v8 src0_sel:BYTE_3
      v_cvt_pk_f32_bf8 v[2:3], v8
      v_cvt_pk_f32_bf8_sdwa v[4:5], v8 src0_sel:WORD_1
    in: {v8: 0x7a01c438}
    out: {v0-5: [0x3f000000, 0x47400000, 0x3f000000, 0xc0800000, 0x37800000, 0x47400000]}

  - name: bf8 narrows into either half
    targets: [gfx950]
    asm: |
      v_cvt_pk_bf8_f32 v0, v8, 0
      v_cvt_pk_bf8_f32 v1, 0, v8 op_sel:[0,0,1]
    in:
      exec: 0x7f
      v0: [0xdeadbeef, 0xdeadbeef, 0xdeadbeef, 0xdeadbeef, 0xdeadbeef, 0xdeadbeef, 0xdeadbeef]
      v1: [0xbeef, 0xbeef, 0xbeef, 0xbeef, 0xbeef, 0xbeef, 0xbeef]
      v8: [0xbc380000, 0x46080000, 0x43d00000, 0xbc900000, 0xc1300000, 0xb089705f, 0x49742400]
    out:
      v0: [0xdead00a2, 0xdead0070, 0xdead005e, 0xdead00a4, 0xdead00ca, 0xdead0080, 0xdead007c]
      v1: [0xa200beef, 0x7000beef, 0x5e00beef, 0xa400beef, 0xca00beef, 0x8000beef, 0x7c00beef]

  - name: bf8 saturates with FP16_OVFL
    targets: [gfx950]
    asm: v_cvt_pk_bf8_f32 v0, v8, -v8
    in: {mode: 0x8003f0, v8: 1e6}
    out: {v0: 0xfb7b}

  - name: bf8 rounds at random into one byte
    targets: [gfx950]
    asm: v_cvt_sr_bf8_f32 v0, v8, v9 op_sel:[0,0,0,1]
    in:
      exec: 0xf
      v0: [0x11223344, 0x11223344, 0x11223344, 0x11223344]
      v8: [0x44480000, 0x45880000, 0x39180000, 0x3a980000]
      v9: [0, 0x50000000, 0x90000000, 0xf0000000]
    out: {v0: [0x11623344, 0x116c3344, 0x11093344, 0x11153344]}

  - name: 448 is finite in OCP fp8
    targets: [gfx950]
    asm: v_cvt_pk_fp8_f32 v0, v1, v2
    in: {v1: 1.1875, v2: 448.0}
    out: {v0: 0x7e3a}

  - name: bf8 overflows to infinity
    source: tinygrad's test_cdna_vop3.py, which its authors run on gfx950
    targets: [gfx950]
    asm: v_cvt_pk_bf8_f32 v0, v1, 1.0
    in: {exec: 7, v1: [0x47700000, inf, 0xff800000]}
    out: {v0: [0x3c7c, 0x3c7c, 0x3cfc]}
