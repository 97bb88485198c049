version: 1
source: worked from the rule in the CDNA4 ISA manual
targets: [gfx90a, gfx942, gfx950]
respell:
  gfx942: {' glc': ' sc0'}
  gfx950: {' glc': ' sc0'}
cases:
  - name: flat loads
    asm: |
      flat_load_ubyte v2, v[0:1] offset:1
      flat_load_sbyte v3, v[0:1] offset:1
      flat_load_ushort v4, v[0:1] offset:2
      flat_load_sshort v5, v[0:1] offset:2
      flat_load_dwordx2 v[6:7], v[0:1] offset:8
      flat_load_dwordx3 v[8:10], v[0:1] offset:4
      flat_load_dword v11, v[0:1] offset:4
      flat_load_dwordx4 v[12:15], v[0:1]
    in: {exec: 1, v0-1: 0x200000000, global@0: [0x8281807f, 2, 3, 4]}
    out: {v2-15: [[128], [-128], [0x8281], [0xffff8281], [3], [4], [2], [3], [4], [2], [0x8281807f],
          [2], [3], [4]]}
  - name: flat half loads clear the other half
    asm: |
      flat_load_ubyte_d16 v2, v[0:1] offset:2
      flat_load_sbyte_d16 v3, v[0:1] offset:2
      flat_load_short_d16 v4, v[0:1] offset:2
      flat_load_ubyte_d16_hi v5, v[0:1] offset:2
      flat_load_sbyte_d16_hi v6, v[0:1] offset:2
      flat_load_short_d16_hi v7, v[0:1] offset:2
    in: {exec: 1, v0-1: 0x200000000, global@0: [0x8281807f, 2, 3, 4], v2-7: [-1, -1, -1, -1, -1,
         -1]}
    out: {v2-7: [[129], [0xff81], [0x8281], [0x810000], [0xff810000], [0x82810000]]}
  - name: flat stores
    asm: |
      flat_store_byte v[0:1], v2
      flat_store_byte_d16_hi v[0:1], v2 offset:2
      flat_store_short v[0:1], v2 offset:4
      flat_store_short_d16_hi v[0:1], v2 offset:10
      flat_store_dword v[0:1], v2 offset:12
      flat_store_dwordx2 v[0:1], v[4:5] offset:16
      flat_store_dwordx3 v[0:1], v[4:6] offset:32
      flat_store_dwordx4 v[0:1], v[4:7] offset:48
    in: {exec: 1, v0-1: 0x200000000, v2: 0x44332211, v4-7: [1, 2, 3, 4]}
    out: {global@0: [0x330011, 0x2211, 0x44330000, 0x44332211, 1, 2, 0, 0, 1, 2, 3, 0, 1, 2, 3, 4]}
  - name: global loads
    asm: |
      global_load_ubyte v2, v0, s[0:1] offset:1
      global_load_sbyte v3, v0, s[0:1] offset:1
      global_load_ushort v4, v0, s[0:1] offset:2
      global_load_sshort v5, v0, s[0:1] offset:2
      global_load_dwordx2 v[6:7], v0, s[0:1] offset:8
      global_load_dwordx3 v[8:10], v0, s[0:1] offset:4
      global_load_dword v11, v0, s[0:1] offset:4
      global_load_dwordx4 v[12:15], v0, s[0:1]
    in: {exec: 1, s0-1: 0x200000000, global@0: [0x8281807f, 2, 3, 4]}
    out: {v2-15: [[128], [-128], [0x8281], [0xffff8281], [3], [4], [2], [3], [4], [2], [0x8281807f],
          [2], [3], [4]]}
  - name: global half loads clear the other half
    asm: |
      global_load_ubyte_d16 v2, v0, s[0:1] offset:2
      global_load_sbyte_d16 v3, v0, s[0:1] offset:2
      global_load_short_d16 v4, v0, s[0:1] offset:2
      global_load_ubyte_d16_hi v5, v0, s[0:1] offset:2
      global_load_sbyte_d16_hi v6, v0, s[0:1] offset:2
      global_load_short_d16_hi v7, v0, s[0:1] offset:2
    in: {exec: 1, s0-1: 0x200000000, global@0: [0x8281807f, 2, 3, 4], v2-7: [-1, -1, -1, -1, -1,
         -1]}
    out: {v2-7: [[129], [0xff81], [0x8281], [0x810000], [0xff810000], [0x82810000]]}
  - name: global stores
    asm: |
      global_store_byte v0, v2, s[0:1]
      global_store_byte_d16_hi v0, v2, s[0:1] offset:2
      global_store_short v0, v2, s[0:1] offset:4
      global_store_short_d16_hi v0, v2, s[0:1] offset:10
      global_store_dword v0, v2, s[0:1] offset:12
      global_store_dwordx2 v0, v[4:5], s[0:1] offset:16
      global_store_dwordx3 v0, v[4:6], s[0:1] offset:32
      global_store_dwordx4 v0, v[4:7], s[0:1] offset:48
    in: {exec: 1, s0-1: 0x200000000, v2: 0x44332211, v4-7: [1, 2, 3, 4]}
    out: {global@0: [0x330011, 0x2211, 0x44330000, 0x44332211, 1, 2, 0, 0, 1, 2, 3, 0, 1, 2, 3, 4]}
  - name: scratch loads
    asm: |
      scratch_store_dwordx4 v0, v[20:23], off
      scratch_load_ubyte v2, v0, off offset:1
      scratch_load_sbyte v3, v0, off offset:1
      scratch_load_ushort v4, v0, off offset:2
      scratch_load_sshort v5, v0, off offset:2
      scratch_load_dwordx2 v[6:7], v0, off offset:8
      scratch_load_dwordx3 v[8:10], v0, off offset:4
      scratch_load_dword v11, v0, off offset:4
      scratch_load_dwordx4 v[12:15], v0, off
    in: {exec: 1, v20-23: [0x8281807f, 2, 3, 4]}
    out: {v2-15: [[128], [-128], [0x8281], [0xffff8281], [3], [4], [2], [3], [4], [2], [0x8281807f],
          [2], [3], [4]]}
  - name: scratch half loads clear the other half
    asm: |
      scratch_store_dwordx4 v0, v[20:23], off
      scratch_load_ubyte_d16 v2, v0, off offset:2
      scratch_load_sbyte_d16 v3, v0, off offset:2
      scratch_load_short_d16 v4, v0, off offset:2
      scratch_load_ubyte_d16_hi v5, v0, off offset:2
      scratch_load_sbyte_d16_hi v6, v0, off offset:2
      scratch_load_short_d16_hi v7, v0, off offset:2
    in: {exec: 1, v20-23: [0x8281807f, 2, 3, 4], v2-7: [-1, -1, -1, -1, -1, -1]}
    out: {v2-7: [[129], [0xff81], [0x8281], [0x810000], [0xff810000], [0x82810000]]}
  - name: scratch stores
    asm: |
      scratch_store_byte v0, v2, off
      scratch_store_byte_d16_hi v0, v2, off offset:2
      scratch_store_short v0, v2, off offset:4
      scratch_store_short_d16_hi v0, v2, off offset:10
      scratch_store_dword v0, v2, off offset:12
      scratch_store_dwordx2 v0, v[4:5], off offset:16
      scratch_store_dwordx3 v0, v[4:6], off offset:32
      scratch_store_dwordx4 v0, v[4:7], off offset:48
      scratch_load_dwordx4 v[10:13], v0, off
      scratch_load_dwordx4 v[14:17], v0, off offset:16
      scratch_load_dwordx4 v[18:21], v0, off offset:32
      scratch_load_dwordx4 v[22:25], v0, off offset:48
    in: {exec: 1, v2: 0x44332211, v4-7: [1, 2, 3, 4]}
    out: {v10-25: [[0x330011], [0x2211], [0x44330000], [0x44332211], [1], [2], [0], [0], [1], [2],
          [3], [0], [1], [2], [3], [4]]}
  - name: global addresses take a pair or an unsigned offset, and a signed immediate
    asm: |
      global_load_dword v2, v[0:1], off offset:-4096 glc
      global_load_dword v4, v3, s[0:1] offset:-4
    in: {v0-1: lane * 4 + 0x200001000, s0-1: 0x100000008, v3: -4, global@0: lane ^ 5}
    out: {v2: lane ^ 5, v4: 5}
  - name: a flat offset has twelve unsigned bits
    asm: flat_load_dword v2, v[0:1] offset:4092
    in: {v0-1: 0x200000000, global@4092: 7}
    out: {v2: 7}
  - name: flat_load_dword takes lane 0 to LDS and the rest to global memory
    asm: flat_load_dword v2, v[0:1]
    in: {v0-1: [0x1000000000000, 0x200000000, 0x200000000, 0x200000000], exec: 15, lds@0: 1,
         global@0: 2}
    out: {v2: [1, 2, 2, 2]}
  - name: each flat lane stores and updates in its own space
    asm: |
      flat_store_dword v[0:1], v2 offset:4
      flat_load_dword v3, v[0:1] offset:4
      scratch_load_dword v4, off, s2 offset:12
      s_mov_b64 exec, 3
      flat_atomic_add v5, v[0:1], v2 offset:4 glc
    in: {exec: 7, v0-1: [0x1000000000008, 0x200000008, 0x2000000000008], v2: [1, 2, 3]}
    out: {exec: 3, lds@12: 2, global@12: 4, v3: [1, 2, 3], v4: [0, 0, 3], v5: [1, 2]}
  - name: a scalar scratch address takes no part of v0
    asm: |
      scratch_store_dword v3, v2, off offset:-4
      scratch_load_dword v1, off, s2 offset:4
      scratch_store_dword off, v2, s3 offset:-4
      scratch_load_dword v4, v3, off offset:4
    in: {s3: 16, v0: 64, v2: lane + 1, v3: 8}
    out: {v1: lane + 1, v4: lane + 1}
  - name: scratch takes both registers or neither
    targets: [gfx942, gfx950]
    asm: |
      scratch_store_dword v0, v1, s2 offset:-12
      scratch_load_dword v2, off, off offset:12
    in: {s2: 16, v0: 8, v1: lane + 1}
    out: {v2: lane + 1}
  - name: scratch past the lane's memory faults
    fault: memory
    asm: scratch_load_dword v1, off, s2 offset:256
  - name: scratch outside the launch's own is unsupported
    fault: unsupported
    targets: [gfx90a]
    asm: |
      s_mov_b32 flat_scratch_lo, 4096
      scratch_load_dword v1, off, s2
  - name: data and results may be in accumulation registers
    asm: |
      global_store_dwordx2 v0, a[0:1], s[0:1]
      flat_load_dwordx2 a[2:3], v[2:3]
      scratch_store_dword off, a1, s2
      scratch_load_dword a4, off, s2
      global_atomic_add a5, v0, a1, s[0:1] glc
    in: {s0-1: 0x200000000, v0: lane * 8, v2-3: lane ^ 1 * 8 + 0x200000000,
         a0-1: lane + 0x500000000}
    out: {a2-3: lane ^ 1 + 0x500000000, a4: 5, a5: lane, global@0.u64: lane + 0x500000005}
