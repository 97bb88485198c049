version: 1
source: worked from the rule in the CDNA4 ISA manual
targets: [gfx90a, gfx942, gfx950]
respell:
  gfx942: {' glc': ' sc0'}
  gfx950: {' glc': ' sc0'}
cases:
  - name: buffer loads
    asm: |
      buffer_load_ubyte v2, v0, s[0:3], 0 offen offset:1
      buffer_load_sbyte v3, v0, s[0:3], 0 offen offset:1
      buffer_load_ushort v4, v0, s[0:3], 0 offen offset:2
      buffer_load_sshort v5, v0, s[0:3], 0 offen offset:2
      buffer_load_dwordx2 v[6:7], v0, s[0:3], 0 offen offset:8
      buffer_load_dwordx3 v[8:10], v0, s[0:3], 0 offen offset:4
      buffer_load_dword v11, v0, s[0:3], 0 offen offset:4
      buffer_load_dwordx4 v[12:15], v0, s[0:3], 0 offen
    in: {exec: 1, s0-3: [0, 2, 0x1000, 0x20000], global@0: [0x8281807f, 2, 3, 4]}
    out: {v2-15: [[128], [-128], [0x8281], [0xffff8281], [3], [4], [2], [3], [4], [2], [0x8281807f],
          [2], [3], [4]]}
  - name: buffer half loads clear the other half
    asm: |
      buffer_load_ubyte_d16 v2, v0, s[0:3], 0 offen offset:2
      buffer_load_sbyte_d16 v3, v0, s[0:3], 0 offen offset:2
      buffer_load_short_d16 v4, v0, s[0:3], 0 offen offset:2
      buffer_load_ubyte_d16_hi v5, v0, s[0:3], 0 offen offset:2
      buffer_load_sbyte_d16_hi v6, v0, s[0:3], 0 offen offset:2
      buffer_load_short_d16_hi v7, v0, s[0:3], 0 offen offset:2
    in: {exec: 1, s0-3: [0, 2, 0x1000, 0x20000], global@0: [0x8281807f, 2, 3, 4], v2-7: [-1, -1, -1,
         -1, -1, -1]}
    out: {v2-7: [[129], [0xff81], [0x8281], [0x810000], [0xff810000], [0x82810000]]}
  - name: buffer stores
    asm: |
      buffer_store_byte v2, v0, s[0:3], 0 offen
      buffer_store_byte_d16_hi v2, v0, s[0:3], 0 offen offset:2
      buffer_store_short v2, v0, s[0:3], 0 offen offset:4
      buffer_store_short_d16_hi v2, v0, s[0:3], 0 offen offset:10
      buffer_store_dword v2, v0, s[0:3], 0 offen offset:12
      buffer_store_dwordx2 v[4:5], v0, s[0:3], 0 offen offset:16
      buffer_store_dwordx3 v[4:6], v0, s[0:3], 0 offen offset:32
      buffer_store_dwordx4 v[4:7], v0, s[0:3], 0 offen offset:48
    in: {exec: 1, s0-3: [0, 2, 0x1000, 0x20000], v2: 0x44332211, v4-7: [1, 2, 3, 4]}
    out: {global@0: [0x330011, 0x2211, 0x44330000, 0x44332211, 1, 2, 0, 0, 1, 2, 3, 0, 1, 2, 3, 4]}
  - name: a raw check counts every offset and the size
    source: rocjitsu's pull request 10928, which follows gfx950 hardware
    asm: buffer_load_dword v1, v0, s[0:3], s4 offen offset:4
    in: {s0-3: [0, 2, 18, 0x20000], s4: 4, exec: 31, v0: [0, 4, 8, 0x7fffff00, -4], v1: 9,
         global@0: lane + 1}
    out: {v1: [3, 4, 0, 0, 2]}
  - name: wide accesses are checked by dwords, and atomics as a whole
    asm: |
      buffer_load_dwordx4 v[2:5], v0, s[0:3], 0 offen
      buffer_store_dwordx2 v[6:7], v0, s[0:3], 0 offen offset:4
      buffer_atomic_add_x2 v[8:9], v0, s[0:3], 0 offen offset:8 glc
    in: {s0-3: [0, 2, 20, 0x20000], exec: 3, v0: [0, 8], v2-5: [9, 9, 9, 9], v6-7: [7, 8],
         v8-9: 0x100000001, global@0: lane + 1}
    out: {v2-5: [[1, 3], [2, 4], [3, 5], [4, 0]], global@0: [1, 7, 1, 9, 0], v8-9: [0x800000000, 0]}
  - name: only an index is checked by record
    source: rocjitsu's pull request 10928, which follows gfx950 hardware
    asm: |
      buffer_load_dword v2, v[0:1], s[0:3], 0 idxen offen
      buffer_load_dword v3, v1, s[0:3], 0 offen
    in: {s0-3: [0, 0x80002, 8, 0x20000], exec: 7, v0: [1, 8, 0], v1: [4, 0, 8], v2: 9, v3: 9,
         global@0: lane + 1}
    out: {v2: [4, 0, 3], v3: [2, 1, 0]}
  - name: a descriptor with no data format reads zero
    asm: buffer_load_dword v2, off, s[0:3], 0
    in: {s0-3: [0, 2, 64, 0], v2: 9, global@0: 1}
    out: {v2: 0}
  - name: adding the lane's id turns the check off
    asm: buffer_load_dword v2, off, s[0:3], m0
    in: {s0-3: [0, 0x40002, 0, 0x800000], m0: 8, global@8: lane + 1}
    out: {v2: lane + 1}
  - name: swizzling interleaves the lanes' dwords
    asm: buffer_store_dwordx2 v[2:3], off, s[0:3], 8 offset:4
    in: {s0-3: [0, 0x80000002, 0, 0xe00000], v2: lane + 1, v3: lane + 100}
    out: {global@264: lane + 1, global@520: lane + 100}
  - name: the private segment descriptor reaches scratch, with the scalar offset in bytes of the wave
    targets: [gfx90a]
    asm: |
      buffer_store_dwordx2 v[2:3], v0, s[0:3], s32 offen offset:4
      scratch_load_dwordx2 v[4:5], off, s4
      buffer_load_ubyte v6, off, s[0:3], 0 offset:32
    in: {s0-3: [0, 0x80000000, -1, 0xe00fac], s32: 0x400, s4: 28, v0: 8, v2-3: lane + 0x50700000000}
    out: {v4-5: lane + 0x50700000000, v6: 7}
  - name: a descriptor past memory faults
    fault: memory
    asm: buffer_load_dword v2, off, s[0:3], s4
    in: {s0-3: [0, 2, -1, 0x20000], s4: 0x1000}
  - name: data may be in accumulation registers
    asm: |
      buffer_store_dword a0, v0, s[0:3], 0 offen
      buffer_load_dword a1, v0, s[0:3], 0 offen
      tbuffer_load_format_x a2, v0, s[0:3], 0 format:[BUF_DATA_FORMAT_32,BUF_NUM_FORMAT_UINT] offen
    in: {s0-3: [0, 2, 0x1000, 0x20000], v0: lane * 4, a0: lane + 1}
    out: {global@0: lane + 1, a1: lane + 1, a2: lane + 1}
  - name: buffer format loads
    asm: |
      buffer_load_format_x v0, off, s[0:3], 0
      buffer_load_format_xy v[4:5], off, s[0:3], 0
      buffer_load_format_xyz v[8:10], off, s[0:3], 0
      buffer_load_format_xyzw v[12:15], off, s[0:3], 0
    in: {s0-3: [0, 2, 0x1000, 0x74fac], global@0: lane + 1}
    out: {v0-15: [1, 0, 0, 0, 1, 2, 0, 0, 1, 2, 3, 0, 1, 2, 3, 4]}
  - name: buffer format stores
    asm: |
      buffer_store_format_x v0, off, s[0:3], 0
      buffer_store_format_xy v[0:1], off, s[0:3], 0 offset:4
      buffer_store_format_xyz v[0:2], off, s[0:3], 0 offset:8
      buffer_store_format_xyzw v[0:3], off, s[0:3], 0 offset:12
    in: {s0-3: [0, 2, 0x1000, 0x54fac], v0-3: [1, 2, 3, 4], global@0: [-1, -1, -1, -1]}
    out: {global@0: [1, 513, 0x30201, 0x4030201]}
  - name: buffer d16 format loads clear unused halves
    asm: |
      buffer_load_format_d16_x v0, off, s[0:3], 0
      buffer_load_format_d16_xy v2, off, s[0:3], 0
      buffer_load_format_d16_xyz v[4:5], off, s[0:3], 0
      buffer_load_format_d16_xyzw v[6:7], off, s[0:3], 0
    in: {s0-3: [0, 2, 0x1000, 0x52fac], v0: -1, v5: -1, global@0: 0x4030201}
    out: {v0-7: [0x3c00, 0, 0x40003c00, 0, 0x40003c00, 0x4200, 0x40003c00, 0x44004200]}
  - name: buffer d16 format stores
    asm: |
      buffer_store_format_d16_x v0, off, s[0:3], 0
      buffer_store_format_d16_xy v0, off, s[0:3], 0 offset:4
      buffer_store_format_d16_xyz v[0:1], off, s[0:3], 0 offset:8
      buffer_store_format_d16_xyzw v[0:1], off, s[0:3], 0 offset:12
    in: {s0-3: [0, 2, 0x1000, 0x55fac], v0: 0xfffe0001, v1: 0x40003}
    out: {global@0: [1, 0xfe01, 0x3fe01, 0x403fe01]}
  - name: tbuffer format loads
    asm: |
      tbuffer_load_format_x v0, off, s[0:3], 0 format:[BUF_DATA_FORMAT_32_32_32_32,BUF_NUM_FORMAT_UINT]
      tbuffer_load_format_xy v[4:5], off, s[0:3], 0 format:[BUF_DATA_FORMAT_32_32_32_32,BUF_NUM_FORMAT_UINT]
      tbuffer_load_format_xyz v[8:10], off, s[0:3], 0 format:[BUF_DATA_FORMAT_32_32_32_32,BUF_NUM_FORMAT_UINT]
      tbuffer_load_format_xyzw v[12:15], off, s[0:3], 0 format:[BUF_DATA_FORMAT_32_32_32_32,BUF_NUM_FORMAT_UINT]
    in: {s0-3: [0, 2, 0x1000, 0x20000], global@0: lane + 1}
    out: {v0-15: [1, 0, 0, 0, 1, 2, 0, 0, 1, 2, 3, 0, 1, 2, 3, 4]}
  - name: tbuffer format stores
    asm: |
      tbuffer_store_format_x v0, off, s[0:3], 0 format:[BUF_DATA_FORMAT_8_8_8_8,BUF_NUM_FORMAT_UINT]
      tbuffer_store_format_xy v[0:1], off, s[0:3], 0 format:[BUF_DATA_FORMAT_8_8_8_8,BUF_NUM_FORMAT_UINT] offset:4
      tbuffer_store_format_xyz v[0:2], off, s[0:3], 0 format:[BUF_DATA_FORMAT_8_8_8_8,BUF_NUM_FORMAT_UINT] offset:8
      tbuffer_store_format_xyzw v[0:3], off, s[0:3], 0 format:[BUF_DATA_FORMAT_8_8_8_8,BUF_NUM_FORMAT_UINT] offset:12
    in: {s0-3: [0, 2, 0x1000, 0x20000], v0-3: [1, 2, 3, 4], global@0: [-1, -1, -1, -1]}
    out: {global@0: [1, 513, 0x30201, 0x4030201]}
  - name: tbuffer d16 format loads clear unused halves
    asm: |
      tbuffer_load_format_d16_x v0, off, s[0:3], 0 format:[BUF_DATA_FORMAT_8_8_8_8,BUF_NUM_FORMAT_USCALED]
      tbuffer_load_format_d16_xy v2, off, s[0:3], 0 format:[BUF_DATA_FORMAT_8_8_8_8,BUF_NUM_FORMAT_USCALED]
      tbuffer_load_format_d16_xyz v[4:5], off, s[0:3], 0 format:[BUF_DATA_FORMAT_8_8_8_8,BUF_NUM_FORMAT_USCALED]
      tbuffer_load_format_d16_xyzw v[6:7], off, s[0:3], 0 format:[BUF_DATA_FORMAT_8_8_8_8,BUF_NUM_FORMAT_USCALED]
    in: {s0-3: [0, 2, 0x1000, 0x20000], v0: -1, v5: -1, global@0: 0x4030201}
    out: {v0-7: [0x3c00, 0, 0x40003c00, 0, 0x40003c00, 0x4200, 0x40003c00, 0x44004200]}
  - name: tbuffer d16 format stores
    asm: |
      tbuffer_store_format_d16_x v0, off, s[0:3], 0 format:[BUF_DATA_FORMAT_8_8_8_8,BUF_NUM_FORMAT_SINT]
      tbuffer_store_format_d16_xy v0, off, s[0:3], 0 format:[BUF_DATA_FORMAT_8_8_8_8,BUF_NUM_FORMAT_SINT] offset:4
      tbuffer_store_format_d16_xyz v[0:1], off, s[0:3], 0 format:[BUF_DATA_FORMAT_8_8_8_8,BUF_NUM_FORMAT_SINT] offset:8
      tbuffer_store_format_d16_xyzw v[0:1], off, s[0:3], 0 format:[BUF_DATA_FORMAT_8_8_8_8,BUF_NUM_FORMAT_SINT] offset:12
    in: {s0-3: [0, 2, 0x1000, 0x20000], v0: 0xfffe0001, v1: 0x40003}
    out: {global@0: [1, 0xfe01, 0x3fe01, 0x403fe01]}
  - name: high halves of a format
    asm: |
      buffer_load_format_d16_hi_x v0, off, s[0:3], 0
      buffer_store_format_d16_hi_x v0, off, s[0:3], 0 offset:4
    in: {s0-3: [0, 2, 8, 0x27fac], v0: 7, global@0: 2.0}
    out: {v0: 0x40000000, global@4: 2.0}
  - name: each data format
    targets: [gfx90a]
    asm: |
      tbuffer_load_format_xyzw v[0:3], off, s[0:3], 0 format:0x01
      tbuffer_load_format_xyzw v[4:7], off, s[0:3], 0 format:0x52 offset:16
      tbuffer_load_format_xyzw v[8:11], off, s[0:3], 0 format:0x13 offset:32
      tbuffer_load_format_xyzw v[12:15], off, s[0:3], 0 format:0x75 offset:48
      tbuffer_load_format_xyzw v[16:19], off, s[0:3], 0 format:0x76 offset:64
      tbuffer_load_format_xyzw v[20:23], off, s[0:3], 0 format:0x77 offset:80
      tbuffer_load_format_xyzw v[24:27], off, s[0:3], 0 format:0x58 offset:96
      tbuffer_load_format_xyzw v[28:31], off, s[0:3], 0 format:0x49 offset:112
      tbuffer_load_format_xyzw v[32:35], off, s[0:3], 0 format:0x3a offset:128
      tbuffer_load_format_xyzw v[36:39], off, s[0:3], 0 format:0x7b offset:144
      tbuffer_load_format_xyzw v[40:43], off, s[0:3], 0 format:0x0c offset:160
      tbuffer_load_format_xyzw v[44:47], off, s[0:3], 0 format:0x7d offset:176
    in: {s0-3: [0, 2, 0x1000, 0x20000], global@0: [51], global@16: [0xfffe], global@32: [0x817f],
         global@48: [0xc0003c00], global@64: [0x702003c0], global@80: [0x701001e0],
         global@96: [0xc02ffd], global@112: [0xc0300801], global@128: [0x80ff0201],
         global@144: [1.0, 2.0], global@160: [0xffff0000, 0x3333], global@176: [1.0, 2.0, 3.0]}
    out: {v0-3: [0.2, 0, 0, 0], v4-7: [-2, 0, 0, 0], v8-11: [1.0, -1.0, 0, 0], v12-15: [1.0, -2.0,
          0, 0], v16-19: [1.0, 2.0, 0.5, 0], v20-23: [1.0, 2.0, 0.5, 0], v24-27: [1, -1, 2, 3],
          v28-31: [1, 2, 3, 3], v32-35: [1.0, 2.0, -1.0, -128.0], v36-39: [1.0, 2.0, 0, 0],
          v40-43: [0, 1.0, 0.2, 0], v44-47: [1.0, 2.0, 3.0, 0]}
  - name: cache controls change nothing
    targets: [gfx90a]
    asm: |
      buffer_wbl2
      buffer_invl2
      buffer_wbinvl1
      buffer_wbinvl1_vol
      s_mov_b32 s0, 1
    out: {s0: 1}
  - name: cache controls with a scope change nothing
    targets: [gfx942, gfx950]
    asm: |
      buffer_wbl2 sc1
      buffer_inv sc0 sc1
      s_mov_b32 s0, 1
    out: {s0: 1}
