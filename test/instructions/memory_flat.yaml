version: 1
source: worked from the rule in the RDNA3 ISA manual
targets: [gfx1100, gfx1151, gfx1201, gfx1250]
respell:
  gfx1201 gfx1250:
    '(_atomic_.*) glc': '$1 th:TH_ATOMIC_RETURN'
    ' glc': ' scope:SCOPE_DEV'
cases:
  - name: flat loads
    not_on: [gfx1250]
    asm: |
      flat_load_u8 v2, v[0:1] offset:1
      flat_load_i8 v3, v[0:1] offset:1
      flat_load_u16 v4, v[0:1] offset:2
      flat_load_i16 v5, v[0:1] offset:2
      flat_load_b32 v6, v[0:1] offset:4
      flat_load_b64 v[7:8], v[0:1] offset:8
      flat_load_b96 v[9:11], v[0:1] offset:4
      flat_load_b128 v[12:15], v[0:1] offset:0
    in: {exec: 1, v0-1: 0x200000000, global@0: [0x8281807f, 2, 3, 4]}
    out: {v2-8: [[0x80], [-128], [0x8281], [0xffff8281], [2], [3], [4]], v9-15: [[2], [3], [4],
          [0x8281807f], [2], [3], [4]]}
  - name: flat half loads keep the other half
    not_on: [gfx1250]
    asm: |
      flat_load_d16_u8 v2, v[0:1] offset:2
      flat_load_d16_i8 v3, v[0:1] offset:2
      flat_load_d16_b16 v4, v[0:1] offset:2
      flat_load_d16_hi_u8 v5, v[0:1] offset:2
      flat_load_d16_hi_i8 v6, v[0:1] offset:2
      flat_load_d16_hi_b16 v7, v[0:1] offset:2
    in: {exec: 1, v0-1: 0x200000000, global@0: [0x8281807f, 2, 3, 4], v2-7: [0x11112222, 0x11112222,
         0x11112222, 0x11112222, 0x11112222, 0x11112222]}
    out: {v2-7: [[0x11110081], [0x1111ff81], [0x11118281], [0x00812222], [0xff812222],
          [0x82812222]]}
  - name: flat stores
    not_on: [gfx1250]
    asm: |
      flat_store_b8 v[0:1], v2 offset:0
      flat_store_d16_hi_b8 v[0:1], v2 offset:2
      flat_store_b16 v[0:1], v2 offset:4
      flat_store_d16_hi_b16 v[0:1], v2 offset:10
      flat_store_b32 v[0:1], v2 offset:12
      flat_store_b64 v[0:1], v[3:4] offset:16
      flat_store_b96 v[0:1], v[3:5] offset:32
      flat_store_b128 v[0:1], v[3:6] offset:48
    in: {exec: 1, v0-1: 0x200000000, v2-6: [0x44332211, 1, 2, 3, 4]}
    out: {global@0: [0x330011, 0x2211, 0x44330000, 0x44332211, 1, 2, 0, 0, 1, 2, 3, 0, 1, 2, 3, 4]}
  - name: global loads
    not_on: [gfx1250]
    asm: |
      global_load_u8 v2, v0, s[0:1] offset:1
      global_load_i8 v3, v0, s[0:1] offset:1
      global_load_u16 v4, v0, s[0:1] offset:2
      global_load_i16 v5, v0, s[0:1] offset:2
      global_load_b32 v6, v0, s[0:1] offset:4
      global_load_b64 v[7:8], v0, s[0:1] offset:8
      global_load_b96 v[9:11], v0, s[0:1] offset:4
      global_load_b128 v[12:15], v0, s[0:1] offset:0
    in: {exec: 1, s0-1: 0x200000000, global@0: [0x8281807f, 2, 3, 4]}
    out: {v2-8: [[0x80], [-128], [0x8281], [0xffff8281], [2], [3], [4]], v9-15: [[2], [3], [4],
          [0x8281807f], [2], [3], [4]]}
  - name: global half loads keep the other half
    not_on: [gfx1250]
    asm: |
      global_load_d16_u8 v2, v0, s[0:1] offset:2
      global_load_d16_i8 v3, v0, s[0:1] offset:2
      global_load_d16_b16 v4, v0, s[0:1] offset:2
      global_load_d16_hi_u8 v5, v0, s[0:1] offset:2
      global_load_d16_hi_i8 v6, v0, s[0:1] offset:2
      global_load_d16_hi_b16 v7, v0, s[0:1] offset:2
    in: {exec: 1, s0-1: 0x200000000, global@0: [0x8281807f, 2, 3, 4], v2-7: [0x11112222, 0x11112222,
         0x11112222, 0x11112222, 0x11112222, 0x11112222]}
    out: {v2-7: [[0x11110081], [0x1111ff81], [0x11118281], [0x00812222], [0xff812222],
          [0x82812222]]}
  - name: global stores
    not_on: [gfx1250]
    asm: |
      global_store_b8 v0, v2, s[0:1] offset:0
      global_store_d16_hi_b8 v0, v2, s[0:1] offset:2
      global_store_b16 v0, v2, s[0:1] offset:4
      global_store_d16_hi_b16 v0, v2, s[0:1] offset:10
      global_store_b32 v0, v2, s[0:1] offset:12
      global_store_b64 v0, v[3:4], s[0:1] offset:16
      global_store_b96 v0, v[3:5], s[0:1] offset:32
      global_store_b128 v0, v[3:6], s[0:1] offset:48
    in: {exec: 1, s0-1: 0x200000000, v2-6: [0x44332211, 1, 2, 3, 4]}
    out: {global@0: [0x330011, 0x2211, 0x44330000, 0x44332211, 1, 2, 0, 0, 1, 2, 3, 0, 1, 2, 3, 4]}
  - name: scratch loads
    not_on: [gfx1250]
    asm: |
      scratch_store_b128 v0, v[20:23], off offset:0
      scratch_load_u8 v2, v0, off offset:1
      scratch_load_i8 v3, v0, off offset:1
      scratch_load_u16 v4, v0, off offset:2
      scratch_load_i16 v5, v0, off offset:2
      scratch_load_b32 v6, v0, off offset:4
      scratch_load_b64 v[7:8], v0, off offset:8
      scratch_load_b96 v[9:11], v0, off offset:4
      scratch_load_b128 v[12:15], v0, off offset:0
    in: {exec: 1, v20-23: [[0x8281807f], [2], [3], [4]]}
    out: {v2-8: [[0x80], [-128], [0x8281], [0xffff8281], [2], [3], [4]], v9-15: [[2], [3], [4],
          [0x8281807f], [2], [3], [4]]}
  - name: each lane indexes scratch in its own way
    source: worked out from the ISA's rule
    asm: |
      scratch_store_b32 v0, v4, off offset:4
      scratch_store_b8 v1, v5, off offset:4
      scratch_load_b32 v6, v0, off offset:4
      scratch_load_u16 v7, v2, off offset:4
      scratch_load_b32 v8, v3, off offset:4
    in:
      exec: 0b1011
      v0: [8, 0, 0x7fffff00, 248]
      v1: [9, 3, 0x7fffff00, 248]
      v2: [8, 2, 0x7fffff00, 250]
      v3: [0, 8, 0x7fffff00, 248]
      v4: lane + 0x11223340
      v5: lane + 0xa0
    out:
      v6: [0x1122a040, 0xa1223341, 0, 0x112233a3]
      v7: [0xa040, 0xa122, 0, 0x1122]
      v8: [0, 0, 0, 0x112233a3]

  - name: scratch half loads keep the other half
    not_on: [gfx1250]
    asm: |
      scratch_store_b128 v0, v[20:23], off offset:0
      scratch_load_d16_u8 v2, v0, off offset:2
      scratch_load_d16_i8 v3, v0, off offset:2
      scratch_load_d16_b16 v4, v0, off offset:2
      scratch_load_d16_hi_u8 v5, v0, off offset:2
      scratch_load_d16_hi_i8 v6, v0, off offset:2
      scratch_load_d16_hi_b16 v7, v0, off offset:2
    in: {exec: 1, v20-23: [[0x8281807f], [2], [3], [4]], v2-7: [0x11112222, 0x11112222, 0x11112222,
         0x11112222, 0x11112222, 0x11112222]}
    out: {v2-7: [[0x11110081], [0x1111ff81], [0x11118281], [0x00812222], [0xff812222],
          [0x82812222]]}
  - name: scratch stores
    not_on: [gfx1250]
    asm: |
      scratch_store_b8 v0, v2, off offset:0
      scratch_store_d16_hi_b8 v0, v2, off offset:2
      scratch_store_b16 v0, v2, off offset:4
      scratch_store_d16_hi_b16 v0, v2, off offset:10
      scratch_store_b32 v0, v2, off offset:12
      scratch_store_b64 v0, v[3:4], off offset:16
      scratch_store_b96 v0, v[3:5], off offset:32
      scratch_store_b128 v0, v[3:6], off offset:48
      scratch_load_b128 v[10:13], v0, off offset:0
      scratch_load_b128 v[14:17], v0, off offset:16
      scratch_load_b128 v[18:21], v0, off offset:32
      scratch_load_b128 v[22:25], v0, off offset:48
    in: {exec: 1, v2-6: [0x44332211, 1, 2, 3, 4]}
    out: {v10-25: [[0x330011], [0x2211], [0x44330000], [0x44332211], [1], [2], [0], [0], [1], [2],
          [3], [0], [1], [2], [3], [4]]}
  - name: global_load_b32 reads active lanes only
    asm: global_load_b32 v1, v0, s[0:1]
    in: {s0-1: 0x200000000, exec: 0b101, v0: [0, 0x7000, 8], v1: 9, global@0: lane + 1}
    out: {v1: [1, 9, 3]}
  - name: global_load_b32 takes a register pair and a negative offset
    asm: global_load_b32 v0, v[0:1], off offset:-4096 glc
    in: {v0-1: lane * 4 + 0x200001000, global@0: lane ^ 5}
    out: {v0: lane ^ 5}
  - name: global_load_b32 does not extend the sign of the lane's offset
    not_on: [gfx1250]
    asm: global_load_b32 v1, v0, s[0:1]
    in: {s0-1: 0x100000004, v0: -4, global@0: 7}
    out: {v1: 7}
  - name: global_load_b32 may be unaligned
    asm: global_load_b32 v1, v0, s[0:1] offset:1
    in: {s0-1: 0x200000000, global@0: [0x44332211, 0x55]}
    out: {v1: 0x55443322}
  - name: global_store_b64 in wave64
    wave: 64
    asm: global_store_b64 v0, v[2:3], s[0:1]
    in: {s0-1: 0x200000000, v0: lane * 8, v2-3: lane + 0x500000000}
    out: {global@0.u64: lane + 0x500000000}
  - name: global_load_b32 one byte past the end faults
    fault: memory
    asm: global_load_b32 v1, v0, s[0:1] offset:4093
    in: {s0-1: 0x200000000}
  - name: global_store_b32 into code faults
    fault: memory
    asm: global_store_b32 v0, v1, s[0:1]
    in: {s0-1: 0x10000}
  - name: addtid forms give each lane a dword
    asm: |
      global_load_addtid_b32 v1, s[0:1] offset:4
      global_store_addtid_b32 v1, s[0:1] offset:256
    in: {s0-1: 0x200000000, v0: 64, global@4: lane + 7}
    out: {v1: lane + 7, global@256: lane + 7}
  - name: each flat lane reaches its own space
    asm: |
      flat_store_b32 v[0:1], v2 offset:4
      flat_load_b32 v3, v[0:1] offset:4
      scratch_load_b32 v4, off, off offset:12
    in: {exec: 0b111, v0-1: [0x1000000000008, 0x200000008, 0x2000000000008], v2: [1, 2, 3]}
    out: {lds@12: 1, global@12: 2, v3: [1, 2, 3], v4: [0, 0, 3]}
  - name: flat_atomic_add_u32 reaches LDS
    asm: flat_atomic_add_u32 v[0:1], v2
    in: {v0-1: 0x1000000000008, v2: 2}
    out: {lds@8: 64}
  - name: scratch is private to the lane
    asm: |
      scratch_store_b32 off, v1, s2 offset:-4
      scratch_load_b32 v2, v0, off offset:4
      scratch_load_b32 v3, v0, s2 offset:-12
      scratch_load_b32 v4, off, off offset:12
    in: {s2: 16, v0: 8, v1: lane + 1}
    out: {v2-4: [lane + 1, lane + 1, lane + 1]}
  - name: scratch_load_b32 past the lane's memory faults
    fault: memory
    asm: scratch_load_b32 v1, off, off offset:1024
  - name: no access is made when no lane is active
    asm: |
      global_load_b128 v[4:7], v[0:1], off
      global_store_b32 v[0:1], v2, off
      global_atomic_add_u32 v3, v[0:1], v2, off glc
      flat_load_b32 v3, v[0:1]
      scratch_store_b32 v0, v2, off
      ds_store_b32 v0, v2
    in: {exec: 0, v0-1: 0x7000000070000000, v2: 1, v3: 2}
  - name: one load reaches two mappings
    asm: |
      s_branch 1
      .long 0x12345678
      global_load_b32 v2, v[0:1], off
    in: {exec: 0b11, v0-1: [0x200000000, 0x10004], global@0: 7}
    out: {v2: [7, 0x12345678]}
  - name: global_load_b128 faults when its last dword is past the end
    fault: memory
    asm: global_load_b128 v[4:7], v0, s[0:1]
    in: {s0-1: 0x200000000, v0: lane * 16 + 3588}
  - name: global_load_b32 before the start faults
    fault: memory
    asm: global_load_b32 v1, v0, s[0:1] offset:-4
    in: {s0-1: 0x200000000, v0: lane * 4}
  - name: narrow accesses reach the last byte
    asm: |
      global_store_b8 v0, v1, s[0:1] offset:4064
      global_load_u8 v2, v0, s[0:1] offset:4064
      ds_store_b8 v0, v1 offset:4064
      ds_load_u8 v3, v0 offset:4064
      scratch_store_b8 v0, v1, off offset:224
      scratch_load_u8 v4, v0, off offset:224
    in: {s0-1: 0x200000000, v0: lane ^ 31, v1: lane + 1}
    out: {v2-4: [lane + 1, lane + 1, lane + 1], global@4064.u8: lane ^ 31 + 1,
          lds@4064.u8: lane ^ 31 + 1}
  - name: wide loads overwrite their own address in wave64
    wave: 64
    asm: |
      global_load_b96 v[0:2], v[0:1], off
      ds_load_b96 v[4:6], v4
    in: {v0-1: lane % 8 * 12 + 0x200000000, v4: lane ^ 1 % 8 * 12, global@0: lane, lds@0: lane}
    out: {v0-2: [lane % 8 * 3, lane % 8 * 3 + 1, lane % 8 * 3 + 2],
          v4-6: [lane ^ 1 % 8 * 3, lane ^ 1 % 8 * 3 + 1, lane ^ 1 % 8 * 3 + 2]}
  - name: scratch and its flat window agree at each lane's own offset in wave64
    wave: 64
    asm: |
      scratch_store_b64 v0, v[2:3], off
      flat_load_b64 v[4:5], v[0:1]
    in: {v0-1: lane % 7 * 8 + 0x2000000000000, v2-3: lane + 0x300000000}
    out: {v4-5: lane + 0x300000000}
  - name: a misaligned scratch access spans two dwords
    asm: |
      scratch_store_b64 off, v[2:3], off
      scratch_load_b32 v4, off, off offset:1
      scratch_load_u16 v5, v0, off
      scratch_store_b32 off, v2, off offset:3
      scratch_load_b64 v[6:7], off, off
    in: {v0: 3, v2-3: 0x8877665544332211}
    out: {v4: 0x55443322, v5: 0x5544, v6-7: 0x8844332211332211}
