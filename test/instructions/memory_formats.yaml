version: 1
source: worked from the rule in the RDNA3 ISA manual
targets: [gfx1100, gfx1151, gfx1201]
respell:
  gfx1201:
    '(buffer_.* s\[\d+:\d+\]), 0\b': '$1, null'
cases:
  - name: buffer loads of each count
    asm: |
      buffer_load_format_x v0, off, s[0:3], 0
      buffer_load_format_xy v[4:5], off, s[0:3], 0
      buffer_load_format_xyz v[8:10], off, s[0:3], 0
      buffer_load_format_xyzw v[12:15], off, s[0:3], 0
    in: {s0-3: [0, 0x2, 4096, 0x3003dfac], global@0: lane + 1}
    out: {v0-15: [1, 0, 0, 0, 1, 2, 0, 0, 1, 2, 3, 0, 1, 2, 3, 4]}
  - name: buffer stores fill the texel with zeros, or on RDNA4 with X
    asm: |
      buffer_store_format_x v0, off, s[0:3], 0 offset:0
      buffer_store_format_xy v[0:1], off, s[0:3], 0 offset:4
      buffer_store_format_xyz v[0:2], off, s[0:3], 0 offset:8
      buffer_store_format_xyzw v[0:3], off, s[0:3], 0 offset:12
    in: {s0-3: [0, 0x2, 4096, 0x3002efac], v0-3: [1, 2, 3, 4], global@0: [-1, -1, -1, -1]}
    out:
      global@0: [0x01, 0x0201, 0x030201, 0x04030201]
      gfx1201: {global@0: [0x01010101, 0x01010201, 0x01030201, 0x04030201]}
  - name: buffer d16 loads keep unused halves
    asm: |
      buffer_load_d16_format_x v0, off, s[0:3], 0
      buffer_load_d16_format_xy v2, off, s[0:3], 0
      buffer_load_d16_format_xyz v[4:5], off, s[0:3], 0
      buffer_load_d16_format_xyzw v[6:7], off, s[0:3], 0
    in: {s0-3: [0, 0x2, 4096, 0x3002cfac], v0: -1, v5: -1, global@0: 0x04030201}
    out: {v0-7: [0xffff3c00, 0, 0x40003c00, 0, 0x40003c00, 0xffff4200, 0x40003c00, 0x44004200]}
  - name: buffer d16 stores
    asm: |
      buffer_store_d16_format_x v0, off, s[0:3], 0 offset:0
      buffer_store_d16_format_xy v0, off, s[0:3], 0 offset:4
      buffer_store_d16_format_xyz v[0:1], off, s[0:3], 0 offset:8
      buffer_store_d16_format_xyzw v[0:1], off, s[0:3], 0 offset:12
    in: {s0-3: [0, 0x2, 4096, 0x3002ffac], v0: 0xfffe0001, v1: 0x40003}
    out:
      global@0: [0x01, 0xfe01, 0x03fe01, 0x0403fe01]
      gfx1201: {global@0: [0x01010101, 0x0101fe01, 0x0103fe01, 0x0403fe01]}
  - name: tbuffer loads of each count
    asm: |
      tbuffer_load_format_x v0, off, s[0:3], 0 format:61
      tbuffer_load_format_xy v[4:5], off, s[0:3], 0 format:61
      tbuffer_load_format_xyz v[8:10], off, s[0:3], 0 format:61
      tbuffer_load_format_xyzw v[12:15], off, s[0:3], 0 format:61
    in: {s0-3: [0, 0x2, 4096, 0x30016fac], global@0: lane + 1}
    out: {v0-15: [1, 0, 0, 0, 1, 2, 0, 0, 1, 2, 3, 0, 1, 2, 3, 4]}
  - name: tbuffer stores fill the texel with zeros, or on RDNA4 with X
    asm: |
      tbuffer_store_format_x v0, off, s[0:3], 0 format:46 offset:0
      tbuffer_store_format_xy v[0:1], off, s[0:3], 0 format:46 offset:4
      tbuffer_store_format_xyz v[0:2], off, s[0:3], 0 format:46 offset:8
      tbuffer_store_format_xyzw v[0:3], off, s[0:3], 0 format:46 offset:12
    in: {s0-3: [0, 0x2, 4096, 0x30016fac], v0-3: [1, 2, 3, 4], global@0: [-1, -1, -1, -1]}
    out:
      global@0: [0x01, 0x0201, 0x030201, 0x04030201]
      gfx1201: {global@0: [0x01010101, 0x01010201, 0x01030201, 0x04030201]}
  - name: tbuffer d16 loads keep unused halves
    asm: |
      tbuffer_load_d16_format_x v0, off, s[0:3], 0 format:44
      tbuffer_load_d16_format_xy v2, off, s[0:3], 0 format:44
      tbuffer_load_d16_format_xyz v[4:5], off, s[0:3], 0 format:44
      tbuffer_load_d16_format_xyzw v[6:7], off, s[0:3], 0 format:44
    in: {s0-3: [0, 0x2, 4096, 0x30016fac], v0: -1, v5: -1, global@0: 0x04030201}
    out: {v0-7: [0xffff3c00, 0, 0x40003c00, 0, 0x40003c00, 0xffff4200, 0x40003c00, 0x44004200]}
  - name: tbuffer d16 stores
    asm: |
      tbuffer_store_d16_format_x v0, off, s[0:3], 0 format:47 offset:0
      tbuffer_store_d16_format_xy v0, off, s[0:3], 0 format:47 offset:4
      tbuffer_store_d16_format_xyz v[0:1], off, s[0:3], 0 format:47 offset:8
      tbuffer_store_d16_format_xyzw v[0:1], off, s[0:3], 0 format:47 offset:12
    in: {s0-3: [0, 0x2, 4096, 0x30016fac], v0: 0xfffe0001, v1: 0x40003}
    out:
      global@0: [0x01, 0xfe01, 0x03fe01, 0x0403fe01]
      gfx1201: {global@0: [0x01010101, 0x0101fe01, 0x0103fe01, 0x0403fe01]}
  - name: high halves
    asm: |
      buffer_load_d16_hi_format_x v0, off, s[0:3], 0
      buffer_store_d16_hi_format_x v0, off, s[0:3], 0 offset:4
    in: {s0-3: [0, 0x2, 8, 0x30016fac], v0: 7, global@0: 2.0}
    out: {v0: 0x40000007, global@4: 2.0}
  - name: DST_SEL chooses components and constants
    asm: buffer_load_format_xyzw v[0:3], off, s[0:3], 0
    in: {s0-3: [0, 0x2, 8, 0x30032225], v2: 9, global@0: [2.0, 3.0]}
    out: {v0-3: [3.0, 2.0, 0, 1.0]}
  - name: a texel is out of range as a whole
    asm: buffer_load_format_xy v[0:1], off, s[0:3], 0
    in: {s0-3: [0, 0x2, 4, 0x30030fac], v0: 9, global@0: lane + 1}
    out: {v0: 0}
  - name: 8_UNORM there and back
    asm: |
      tbuffer_load_format_xyzw v[0:3], off, s[0:3], 0 format:[BUF_FMT_8_UNORM]
      tbuffer_store_format_xyzw v[0:3], off, s[0:3], 0 format:[BUF_FMT_8_UNORM] offset:16
    in: {s0-3: [0, 2, 4096, 0x31016fac], global@0: [0x33]}
    out: {v0-3: [0.2, 0, 0, 0], global@16: [0x33]}
  - name: 8_8_SNORM there and back
    asm: |
      tbuffer_load_format_xyzw v[0:3], off, s[0:3], 0 format:[BUF_FMT_8_8_SNORM]
      tbuffer_store_format_xyzw v[0:3], off, s[0:3], 0 format:[BUF_FMT_8_8_SNORM] offset:16
    in: {s0-3: [0, 2, 4096, 0x31016fac], global@0: [0x817f]}
    out: {v0-3: [1.0, -1.0, 0, 0], global@16: [0x817f]}
  - name: 16_SINT there and back
    asm: |
      tbuffer_load_format_xyzw v[0:3], off, s[0:3], 0 format:[BUF_FMT_16_SINT]
      tbuffer_store_format_xyzw v[0:3], off, s[0:3], 0 format:[BUF_FMT_16_SINT] offset:16
    in: {s0-3: [0, 2, 4096, 0x31016fac], global@0: [0xfffe]}
    out: {v0-3: [-2, 0, 0, 0], global@16: [0xfffe]}
  - name: 16_16_FLOAT there and back
    asm: |
      tbuffer_load_format_xyzw v[0:3], off, s[0:3], 0 format:[BUF_FMT_16_16_FLOAT]
      tbuffer_store_format_xyzw v[0:3], off, s[0:3], 0 format:[BUF_FMT_16_16_FLOAT] offset:16
    in: {s0-3: [0, 2, 4096, 0x31016fac], global@0: [0xc0003c00]}
    out: {v0-3: [1.0, -2.0, 0, 0], global@16: [0xc0003c00]}
  - name: 8_8_8_8_SSCALED there, and back as SNORM
    asm: |
      tbuffer_load_format_xyzw v[0:3], off, s[0:3], 0 format:[BUF_FMT_8_8_8_8_SSCALED]
      tbuffer_store_format_xyzw v[0:3], off, s[0:3], 0 format:[BUF_FMT_8_8_8_8_SSCALED] offset:16
    in: {s0-3: [0, 2, 4096, 0x31016fac], global@0: [0x80ff0201]}
    out: {v0-3: [1.0, 2.0, -1.0, -128.0], global@16: [0x81817f7f]}
  - name: 2_10_10_10_UINT there and back
    asm: |
      tbuffer_load_format_xyzw v[0:3], off, s[0:3], 0 format:[BUF_FMT_2_10_10_10_UINT]
      tbuffer_store_format_xyzw v[0:3], off, s[0:3], 0 format:[BUF_FMT_2_10_10_10_UINT] offset:16
    in: {s0-3: [0, 2, 4096, 0x31016fac], global@0: [0xc0300801]}
    out: {v0-3: [1, 2, 3, 3], global@16: [0xc0300801]}
  - name: 10_10_10_2_SINT there and back
    asm: |
      tbuffer_load_format_xyzw v[0:3], off, s[0:3], 0 format:[BUF_FMT_10_10_10_2_SINT]
      tbuffer_store_format_xyzw v[0:3], off, s[0:3], 0 format:[BUF_FMT_10_10_10_2_SINT] offset:16
    in: {s0-3: [0, 2, 4096, 0x31016fac], global@0: [0x00c02ffd]}
    out: {v0-3: [1, -1, 2, 3], global@16: [0x00c02ffd]}
  - name: 10_11_11_FLOAT there and back
    asm: |
      tbuffer_load_format_xyzw v[0:3], off, s[0:3], 0 format:[BUF_FMT_10_11_11_FLOAT]
      tbuffer_store_format_xyzw v[0:3], off, s[0:3], 0 format:[BUF_FMT_10_11_11_FLOAT] offset:16
    in: {s0-3: [0, 2, 4096, 0x31016fac], global@0: [0x702003c0]}
    out: {v0-3: [1.0, 2.0, 0.5, 0], global@16: [0x702003c0]}
  - name: 11_11_10_FLOAT there and back
    asm: |
      tbuffer_load_format_xyzw v[0:3], off, s[0:3], 0 format:[BUF_FMT_11_11_10_FLOAT]
      tbuffer_store_format_xyzw v[0:3], off, s[0:3], 0 format:[BUF_FMT_11_11_10_FLOAT] offset:16
    in: {s0-3: [0, 2, 4096, 0x31016fac], global@0: [0x701001e0]}
    out: {v0-3: [1.0, 2.0, 0.5, 0], global@16: [0x701001e0]}
  - name: 16_16_16_16_UNORM there and back
    asm: |
      tbuffer_load_format_xyzw v[0:3], off, s[0:3], 0 format:[BUF_FMT_16_16_16_16_UNORM]
      tbuffer_store_format_xyzw v[0:3], off, s[0:3], 0 format:[BUF_FMT_16_16_16_16_UNORM] offset:16
    in: {s0-3: [0, 2, 4096, 0x31016fac], global@0: [0xffff0000, 0x3333]}
    out: {v0-3: [0, 1.0, 0.2, 0], global@16: [0xffff0000, 0x3333]}
  - name: 32_32_32_FLOAT there and back
    asm: |
      tbuffer_load_format_xyzw v[0:3], off, s[0:3], 0 format:[BUF_FMT_32_32_32_FLOAT]
      tbuffer_store_format_xyzw v[0:3], off, s[0:3], 0 format:[BUF_FMT_32_32_32_FLOAT] offset:16
    in: {s0-3: [0, 2, 4096, 0x31016fac], global@0: [1.0, 2.0, 3.0]}
    out: {v0-3: [1.0, 2.0, 3.0, 0], global@16: [1.0, 2.0, 3.0]}
  - name: the lowest SNORM is -1
    asm: tbuffer_load_format_x v0, off, s[0:3], 0 format:[BUF_FMT_8_SNORM]
    in: {s0-3: [0, 2, 4096, 0x31016fac], global@0: 0x80}
    out: {v0: -1.0}
  - name: normalised stores saturate
    asm: |
      tbuffer_store_format_xyzw v[0:3], off, s[0:3], 0 format:[BUF_FMT_8_8_8_8_UNORM]
      tbuffer_store_format_xyzw v[0:3], off, s[0:3], 0 format:[BUF_FMT_8_8_8_8_SNORM] offset:4
    in: {s0-3: [0, 2, 4096, 0x31016fac], v0-3: [2.0, -2.0, nan, 0.25]}
    out: {global@0: [0x400000ff, 0x2000817f]}
