version: 1
source: rocjitsu's captures on gfx1100 and gfx1201
targets: [gfx1100, gfx1151, gfx1201]
respell:
  gfx1201:
    '(buffer_.* s\[\d+:\d+\]), 0\b': '$1, null'
cases:
  - name: an index replaces the lane's id
    asm: |
      buffer_load_b32 v1, v0, s[0:3], s4 idxen offset:4
      buffer_load_b32 v2, off, s[0:3], s4 offset:4
    in: {exec: 0x20, s0-3: [0, 0x00200002, 64, 0x10814000], s4: 4, v0: 1, global@0: lane * 4, global@168: 168}
    out: {v1: [0, 0, 0, 0, 0, 40], v2: [0, 0, 0, 0, 0, 168]}
  - name: a buffer is swizzled only with an index or the lane's id
    asm: |
      buffer_load_b32 v1, off, s[0:3], s4 offset:4
      buffer_load_b32 v2, v0, s[0:3], s4 idxen offset:4
    in: {s0-3: [0, 0x40200002, 64, 0x10014000], s4: 4, v0: 1, global@0: lane * 4}
    out: {v1: 8, v2: 40}
  - name: format 0 unbinds a buffer that adds the lane's id too
    asm: |
      buffer_load_b32 v0, off, s[0:3], 0
      buffer_store_b32 v1, off, s[0:3], 0
    in: {s0-3: [0, 0x00040002, 64, 0x10800000], v0: -1, v1: 7, global@0: lane + 1}
    out: {v0: 0}
  - name: the scalar offset counts against a swizzled buffer's records
    source: the RDNA3 manual's table of range checks
    asm: buffer_load_b32 v1, v0, s[0:3], s4 idxen
    in: {exec: 3, s0-3: [0, 0x40080002, 5, 0x30014000], s4: 4, v0: lane, v1: -1, global@0: lane + 1}
    out: {v1: [2, 0]}
  - name: a load's selectors count round the components
    asm: |
      buffer_load_format_xyzw v[0:3], off, s[0:3], 0
      tbuffer_load_format_xyzw v[4:7], off, s[0:3], 0 format:[BUF_FMT_8_8_UINT]
    in: {s0-3: [0, 0x2, 64, 0x30012fac], global@0: 0x44332211}
    out: {v0-7: [0x11, 0x22, 0x11, 0x22, 0x11, 0x22, 0, 0]}
  - name: a d16 load saturates integers
    asm: |
      buffer_load_d16_format_xy v0, off, s[0:3], 0
      tbuffer_load_d16_format_xy v1, off, s[0:3], 0 format:[BUF_FMT_32_32_SINT]
    in: {s0-3: [0, 0x2, 64, 0x30030fac], global@0: [0x44332211, 0x84736251]}
    out: {v0: 0xffffffff, v1: 0x80007fff}
  - name: stores of four components follow DST_SEL
    asm: |
      buffer_store_format_xyzw v[0:3], off, s[0:3], 0
      s_mov_b32 s3, 0x3002eb08
      buffer_store_format_xyzw v[0:3], off, s[0:3], 0 offset:4
      s_mov_b32 s3, 0x3002e9f5
      buffer_store_format_xyzw v[0:3], off, s[0:3], 0 offset:8
    in: {s0-3: [0, 0x2, 64, 0x3002ef2e], v0-3: [0x11, 0x22, 0x33, 0x44]}
    out: {s3: 0x3002e9f5, global@0: [0x44112233, 0x00014433, 0x33221144]}
  - name: stores of fewer components follow DST_SEL
    asm: |
      buffer_store_format_xyzw v[0:3], off, s[0:3], 0
      s_mov_b32 s3, 0x30012025
      buffer_store_format_xyzw v[0:3], off, s[0:3], 0 offset:2
      s_mov_b32 s3, 0x30012b00
      buffer_store_format_xyzw v[0:3], off, s[0:3], 0 offset:4
      s_mov_b32 s3, 0x30005000
      buffer_store_format_xyzw v[0:3], off, s[0:3], 0 offset:6
      s_mov_b32 s3, 0x3003a977
      buffer_store_format_xyzw v[0:3], off, s[0:3], 0 offset:8
    in: {s0-3: [0, 0x2, 64, 0x30012fac], v0-3: [0x11, 0x22, 0x33, 0x44]}
    out: {s3: 0x3003a977, global@0: [0x11224411, 0x00441144, 0x44, 0x33, 0x22]}
  - name: a store with a reserved selector is unsupported
    asm: buffer_store_format_x v0, off, s[0:3], 0
    in: {s0-3: [0, 0x2, 64, 0x3002efaa]}
    fault: unsupported
  - name: a store takes a scaled format for the normalized one
    asm: |
      buffer_store_format_xyzw v[0:3], off, s[0:3], 0
      tbuffer_store_format_xyzw v[0:3], off, s[0:3], 0 format:[BUF_FMT_8_8_8_8_SSCALED] offset:4
    in: {s0-3: [0, 0x2, 64, 0x3002cfac], v0-3: [0.5, 1.0, -1.0, -2.0]}
    out: {global@0: [0x0000ff80, 0x81817f40]}
  - name: a two-bit signed component rounds a half away from zero
    asm: buffer_store_format_xyzw v[0:3], v4, s[0:3], 0 offen
    in:
      exec: 7
      s0-3: [0, 0x2, 64, 0x30025fac]
      v0-3: [[0.5, -0.5, 0.499], [0.5, -0.5, 0.499], [0.5, -0.5, 0.499], [0.5, -0.5, 0.499]]
      v4: lane * 4
    out: {global@0: [0x50040100, 0xf00c0300, 0x0ff3fcff]}
  - name: a store of f16 keeps a NaN signaling
    asm: buffer_store_format_x v0, v1, s[0:3], 0 offen
    in: {exec: 7, s0-3: [0, 0x2, 64, 0x3000dfac], v0: [0x7f800001, 0x7fc00000, 0x477ff000], v1: lane * 4}
    out: {global@0: [0x7c01, 0x7e00, 0x7bff]}
  - name: on CDNA only a buffer that adds the lane's id is swizzled, and an index replaces the id otherwise
    source: rocjitsu's captures on gfx950
    targets: [gfx942, gfx950]
    asm: |
      buffer_load_dword v1, v0, s[0:3], 0 idxen offset:4
      buffer_load_dword v2, v0, s[4:7], 0 idxen offset:4
    in: {s0-3: [0, 0x80200002, 64, 0x20000], s4-7: [0, 0x00200002, 64, 0x820000], v0: 1, global@0: lane * 4}
    out: {v1: 36, v2: 36}
