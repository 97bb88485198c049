version: 1
source: worked from the rule in the RDNA3 ISA manual
targets: [gfx1100, gfx1151, gfx1201]
respell:
  gfx1201:
    '(_atomic_.*) glc': '$1 th:TH_ATOMIC_RETURN'
    '(buffer_.* s\[\d+:\d+\]), 0\b': '$1, null'
    ' glc': ' scope:SCOPE_DEV'
cases:
  - name: buffer loads
    asm: |
      buffer_load_u8 v2, v0, s[0:3], 0 offen offset:1
      buffer_load_i8 v3, v0, s[0:3], 0 offen offset:1
      buffer_load_u16 v4, v0, s[0:3], 0 offen offset:2
      buffer_load_i16 v5, v0, s[0:3], 0 offen offset:2
      buffer_load_b32 v6, v0, s[0:3], 0 offen offset:4
      buffer_load_b64 v[7:8], v0, s[0:3], 0 offen offset:8
      buffer_load_b96 v[9:11], v0, s[0:3], 0 offen offset:4
      buffer_load_b128 v[12:15], v0, s[0:3], 0 offen offset:0
    in: {exec: 1, s0-3: [0, 2, 4096, 0x31016fac], global@0: [0x8281807f, 2, 3, 4]}
    out: {v2-8: [[0x80], [-128], [0x8281], [0xffff8281], [2], [3], [4]], v9-15: [[2], [3], [4],
          [0x8281807f], [2], [3], [4]]}
  - name: buffer half loads keep the other half
    asm: |
      buffer_load_d16_u8 v2, v0, s[0:3], 0 offen offset:2
      buffer_load_d16_i8 v3, v0, s[0:3], 0 offen offset:2
      buffer_load_d16_b16 v4, v0, s[0:3], 0 offen offset:2
      buffer_load_d16_hi_u8 v5, v0, s[0:3], 0 offen offset:2
      buffer_load_d16_hi_i8 v6, v0, s[0:3], 0 offen offset:2
      buffer_load_d16_hi_b16 v7, v0, s[0:3], 0 offen offset:2
    in: {exec: 1, s0-3: [0, 2, 4096, 0x31016fac], global@0: [0x8281807f, 2, 3, 4],
         v2-7: [0x11112222, 0x11112222, 0x11112222, 0x11112222, 0x11112222, 0x11112222]}
    out: {v2-7: [[0x11110081], [0x1111ff81], [0x11118281], [0x00812222], [0xff812222],
          [0x82812222]]}
  - name: buffer stores
    asm: |
      buffer_store_b8 v2, v0, s[0:3], 0 offen offset:0
      buffer_store_d16_hi_b8 v2, v0, s[0:3], 0 offen offset:2
      buffer_store_b16 v2, v0, s[0:3], 0 offen offset:4
      buffer_store_d16_hi_b16 v2, v0, s[0:3], 0 offen offset:10
      buffer_store_b32 v2, v0, s[0:3], 0 offen offset:12
      buffer_store_b64 v[3:4], v0, s[0:3], 0 offen offset:16
      buffer_store_b96 v[3:5], v0, s[0:3], 0 offen offset:32
      buffer_store_b128 v[3:6], v0, s[0:3], 0 offen offset:48
    in: {exec: 1, s0-3: [0, 2, 4096, 0x31016fac], v2-6: [0x44332211, 1, 2, 3, 4]}
    out: {global@0: [0x330011, 0x2211, 0x44330000, 0x44332211, 1, 2, 0, 0, 1, 2, 3, 0, 1, 2, 3, 4]}
  - name: a raw check counts every offset and the size
    asm: buffer_load_b32 v1, v0, s[0:3], s4 offen offset:4
    in: {s0-3: [0, 0x2, 18, 0x30016fac], s4: 4, exec: 15, v0: [0, 4, 8, 0x7fffff00], v1: 9,
         global@0: lane + 1}
    out: {v1: [3, 4, 0, 0]}
  - name: a scalar offset past the end does not wrap
    asm: buffer_load_b32 v1, off, s[0:3], s4
    in: {s0-3: [0, 0x2, 16, 0x30016fac], s4: -4, v1: 9, global@0: lane + 1}
    out: {v1: 0}
  - name: a wide load is checked by dwords
    asm: buffer_load_b128 v[2:5], v0, s[0:3], 0 offen
    in: {s0-3: [0, 0x2, 16, 0x30016fac], exec: 3, v0: [0, 8], v2-5: [9, 9, 9, 9],
         global@0: lane + 1}
    out: {v2-5: [[1, 3], [2, 4], [3, 0], [4, 0]]}
  - name: a wide store is checked by dwords
    asm: buffer_store_b64 v[2:3], v0, s[0:3], 0 offen
    in: {s0-3: [0, 0x2, 12, 0x30016fac], v0: lane * 8, v2: lane + 1, v3: 9}
    out: {global@0: [1, 9, 2]}
  - name: an atomic out of range returns zero
    asm: buffer_atomic_add_u32 v1, v0, s[0:3], 0 offen glc
    in: {s0-3: [0, 0x2, 4, 0x30016fac], exec: 3, v0: [0, 4], v1: 5, global@0: lane + 1}
    out: {global@0: 6, v1: [1, 0]}
  - name: check 0 bounds the index and the offset
    asm: buffer_load_b32 v2, v[0:1], s[0:3], 0 idxen offen
    in: {s0-3: [0, 0x80002, 2, 0x16fac], exec: 7, v0: [1, 2, 0], v1: [4, 0, 8], v2: 9,
         global@0: lane + 1}
    out: {v2: [4, 0, 0]}
  - name: check 1 bounds the index
    asm: buffer_load_b32 v2, v[0:1], s[0:3], 0 idxen offen
    in: {s0-3: [0, 0x80002, 2, 0x10016fac], exec: 7, v0: [1, 2, 0], v1: [4, 0, 8], v2: 9,
         global@0: lane + 1}
    out: {v2: [4, 0, 3]}
  - name: check 2 passes any buffer with records
    asm: buffer_load_b32 v2, v0, s[0:3], 0 offen
    in: {s0-3: [0, 0x2, 1, 0x20016fac], v0: lane * 4, global@0: lane + 1}
    out: {v2: lane + 1}
  - name: an unbound buffer reads zero
    asm: buffer_load_b32 v2, off, s[0:3], 0
    in: {s0-3: [0, 0x2, 64, 0x30000fac], v2: 9, global@0: lane + 1}
    out: {v2: 0}
  - name: a descriptor past memory faults
    fault: memory
    asm: buffer_load_b32 v2, off, s[0:3], s4
    in: {s0-3: [0, 0x2, -1, 0x30016fac], s4: 4096}
  - name: swizzling interleaves the lanes' dwords
    asm: buffer_store_b64 v[2:3], off, s[0:3], 0 offset:4
    in: {s0-3: [0, 0x40100002, 32, 0x30c16fac], v2: lane + 1, v3: lane + 100}
    out: {global@128: lane + 1, global@256: lane + 100}
  - name: swizzling by 16 bytes in groups of 8
    asm: buffer_load_b32 v1, v0, s[0:3], 0 idxen offset:20
    in: {s0-3: [0, 0xc0200002, 16, 0x30016fac], exec: 3, v0: [1, 9], global@148: 5, global@404: 6}
    out: {v1: [5, 6]}
  - name: tfe is unsupported
    fault: unsupported
    asm: buffer_load_b32 v[2:3], off, s[0:3], 0 tfe
    in: {s0-3: [0, 2, 4096, 0x31016fac]}
