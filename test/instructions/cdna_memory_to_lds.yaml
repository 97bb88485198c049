version: 1
source: worked from the rule in the CDNA4 ISA manual
targets: [gfx90a, gfx942, gfx950]
cases:
  - name: the immediate offset moves both the source and the destination
    asm: buffer_load_dword v0, s[0:3], 0 offen offset:256 lds
    in: {m0: 16, s0-3: [0, 2, 0x1000, 0x20000], v0: lane * 4, global@256: lane + 1}
    out: {lds@272: lane + 1}
  - name: the scalar offset moves only the source, and a lane out of range writes zero
    source: rocjitsu's pull request 10928, which follows gfx950 hardware
    asm: buffer_load_dword v0, s[0:3], s4 offen lds
    in: {exec: 11, s0-3: [0, 2, 16, 0x20000], s4: 4, v0: lane * 4, global@0: lane + 1, lds@0: [9, 9,
         9, 9]}
    out: {lds@0: [2, 3, 9, 0]}
  - name: narrow buffer loads fill a dword
    asm: |
      buffer_load_ubyte off, s[0:3], 0 offset:4 lds
      s_add_u32 m0, m0, 8
      buffer_load_sbyte off, s[0:3], 0 offset:4 lds
      s_add_u32 m0, m0, 8
      buffer_load_ushort off, s[0:3], 0 offset:4 lds
      s_add_u32 m0, m0, 8
      buffer_load_sshort off, s[0:3], 0 offset:4 lds
      s_add_u32 m0, m0, 8
      buffer_load_dword off, s[0:3], 0 offset:4 lds
    in: {exec: 3, m0: 16, s0-3: [0, 2, 0x1000, 0x20000], global@4: 0x84838281}
    out: {m0: 48, lds@20: [129, 129, -127, -127, 0x8281, 0x8281, 0xffff8281, 0xffff8281, 0x84838281,
          0x84838281]}
  - name: global loads with the lds flag
    targets: [gfx90a]
    asm: |
      global_load_ubyte v0, s[0:1] offset:4 lds
      s_add_u32 m0, m0, 8
      global_load_sbyte v0, s[0:1] offset:4 lds
      s_add_u32 m0, m0, 8
      global_load_ushort v0, s[0:1] offset:4 lds
      s_add_u32 m0, m0, 8
      global_load_sshort v0, s[0:1] offset:4 lds
      s_add_u32 m0, m0, 8
      global_load_dword v0, s[0:1] offset:4 lds
    in: {exec: 3, m0: 16, s0-1: 0x200000000, global@4: 0x84838281}
    out: {m0: 48, lds@20: [129, 129, -127, -127, 0x8281, 0x8281, 0xffff8281, 0xffff8281, 0x84838281,
          0x84838281]}
  - name: global loads
    targets: [gfx942, gfx950]
    asm: |
      global_load_lds_ubyte v0, s[0:1] offset:4
      s_add_u32 m0, m0, 8
      global_load_lds_sbyte v0, s[0:1] offset:4
      s_add_u32 m0, m0, 8
      global_load_lds_ushort v0, s[0:1] offset:4
      s_add_u32 m0, m0, 8
      global_load_lds_sshort v0, s[0:1] offset:4
      s_add_u32 m0, m0, 8
      global_load_lds_dword v0, s[0:1] offset:4
    in: {exec: 3, m0: 16, s0-1: 0x200000000, global@4: 0x84838281}
    out: {m0: 48, lds@20: [129, 129, -127, -127, 0x8281, 0x8281, 0xffff8281, 0xffff8281, 0x84838281,
          0x84838281]}
  - name: scratch loads with the lds flag
    targets: [gfx90a]
    asm: |
      scratch_store_dword v0, v1, off offset:4
      scratch_load_ubyte v0, off offset:4 lds
      s_add_u32 m0, m0, 8
      scratch_load_sbyte v0, off offset:4 lds
      s_add_u32 m0, m0, 8
      scratch_load_ushort v0, off offset:4 lds
      s_add_u32 m0, m0, 8
      scratch_load_sshort v0, off offset:4 lds
      s_add_u32 m0, m0, 8
      scratch_load_dword v0, off offset:4 lds
    in: {exec: 3, m0: 16, v1: 0x84838281}
    out: {m0: 48, lds@20: [129, 129, -127, -127, 0x8281, 0x8281, 0xffff8281, 0xffff8281, 0x84838281,
          0x84838281]}
  - name: scratch loads
    targets: [gfx942, gfx950]
    asm: |
      scratch_store_dword v0, v1, off offset:4
      scratch_load_lds_ubyte v0, off offset:4
      s_add_u32 m0, m0, 8
      scratch_load_lds_sbyte v0, off offset:4
      s_add_u32 m0, m0, 8
      scratch_load_lds_ushort v0, off offset:4
      s_add_u32 m0, m0, 8
      scratch_load_lds_sshort v0, off offset:4
      s_add_u32 m0, m0, 8
      scratch_load_lds_dword v0, off offset:4
    in: {exec: 3, m0: 16, v1: 0x84838281}
    out: {m0: 48, lds@20: [129, 129, -127, -127, 0x8281, 0x8281, 0xffff8281, 0xffff8281, 0x84838281,
          0x84838281]}
  - name: a format load converts on the way
    asm: buffer_load_format_x off, s[0:3], 0 lds
    in: {exec: 3, s0-3: [0, 2, 0x1000, 0x8fac], global@0: 51}
    out: {lds@0: [0.2, 0.2]}
  - name: wide global loads give each lane 16 bytes
    targets: [gfx950]
    asm: |
      global_load_lds_dwordx3 v0, s[0:1]
      global_load_lds_dwordx4 v0, s[0:1] offset:32
    in: {exec: 3, s0-1: 0x200000000, v0: [16, 0], global@0: lane + 1, lds@0: [9, 9, 9, 9, 9, 9, 9,
         9]}
    out: {lds@0: [5, 6, 7, 9, 1, 2, 3, 9, 13, 14, 15, 16, 9, 10, 11, 12]}
  - name: wide buffer loads give each lane 16 bytes
    targets: [gfx950]
    asm: |
      buffer_load_dwordx3 v0, s[0:3], 0 offen lds
      buffer_load_dwordx4 v0, s[0:3], 0 offen offset:32 lds
    in: {exec: 3, s0-3: [0, 2, 0x1000, 0x20000], v0: [16, 0], global@0: lane + 1, lds@0: [9, 9, 9,
         9, 9, 9, 9, 9]}
    out: {lds@0: [5, 6, 7, 9, 1, 2, 3, 9, 13, 14, 15, 16, 9, 10, 11, 12]}
  - name: a destination past the end of LDS is dropped
    targets: [gfx90a, gfx942]
    asm: buffer_load_dword off, s[0:3], 0 lds
    in: {m0: 0xff8, s0-3: [0, 2, 0x1000, 0x20000], global@0: 7}
    out: {lds@0xff8: [7, 7]}
  - name: buffer_store_lds_dword goes the other way
    targets: [gfx90a]
    source: the CDNA2 manual, and the way that the KFD's trap handler saves LDS
    asm: buffer_store_lds_dword s[0:3], s4 offset:256 lds
    in: {m0: 16, s0-3: [0, 0x40002, 64, 0x800000], s4: 8, lds@272: lane + 1}
    out: {global@264: lane + 1}
