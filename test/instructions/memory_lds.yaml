version: 1
source: worked from the rule in the RDNA3 ISA manual
targets: [gfx1100, gfx1151, gfx1201, gfx1250]
cases:
  - name: ds loads
    not_on: [gfx1250]
    asm: |
      ds_load_u8 v2, v0 offset:1
      ds_load_i8 v3, v0 offset:1
      ds_load_u16 v4, v0 offset:2
      ds_load_i16 v5, v0 offset:2
      ds_load_b32 v6, v0 offset:4
      ds_load_b64 v[7:8], v0 offset:8
      ds_load_b96 v[9:11], v0 offset:4
      ds_load_b128 v[12:15], v0 offset:0
    in: {exec: 1, lds@0: [0x8281807f, 2, 3, 4]}
    out: {v2-8: [[0x80], [-128], [0x8281], [0xffff8281], [2], [3], [4]], v9-15: [[2], [3], [4],
          [0x8281807f], [2], [3], [4]]}
  - name: ds half loads keep the other half
    not_on: [gfx1250]
    asm: |
      ds_load_u8_d16 v2, v0 offset:2
      ds_load_i8_d16 v3, v0 offset:2
      ds_load_u16_d16 v4, v0 offset:2
      ds_load_u8_d16_hi v5, v0 offset:2
      ds_load_i8_d16_hi v6, v0 offset:2
      ds_load_u16_d16_hi v7, v0 offset:2
    in: {exec: 1, lds@0: [0x8281807f, 2, 3, 4], v2-7: [0x11112222, 0x11112222, 0x11112222,
         0x11112222, 0x11112222, 0x11112222]}
    out: {v2-7: [[0x11110081], [0x1111ff81], [0x11118281], [0x00812222], [0xff812222],
          [0x82812222]]}
  - name: ds stores
    not_on: [gfx1250]
    asm: |
      ds_store_b8 v0, v2 offset:0
      ds_store_b8_d16_hi v0, v2 offset:2
      ds_store_b16 v0, v2 offset:4
      ds_store_b16_d16_hi v0, v2 offset:10
      ds_store_b32 v0, v2 offset:12
      ds_store_b64 v0, v[3:4] offset:16
      ds_store_b96 v0, v[3:5] offset:32
      ds_store_b128 v0, v[3:6] offset:48
    in: {exec: 1, v2-6: [0x44332211, 1, 2, 3, 4]}
    out: {lds@0: [0x330011, 0x2211, 0x44330000, 0x44332211, 1, 2, 0, 0, 1, 2, 3, 0, 1, 2, 3, 4]}
  - name: two addresses count in elements
    asm: |
      ds_store_2addr_b32 v0, v2, v4 offset0:1 offset1:3
      ds_store_2addr_b64 v0, v[2:3], v[4:5] offset0:2 offset1:4
      ds_load_2addr_b32 v[6:7], v0 offset0:3 offset1:1
      ds_load_2addr_b64 v[0:3], v0 offset0:4 offset1:2
    in: {exec: 1, v2-5: [1, 2, 3, 4]}
    out: {lds@0: [0, 1, 0, 3, 1, 2, 0, 0, 3, 4], v0-3: [[3], [4], [1], [2]], v6: [3], v7: [1]}
  - name: stride64 counts in 64 elements
    asm: |
      ds_store_2addr_stride64_b32 v0, v2, v4 offset0:1 offset1:3
      ds_store_2addr_stride64_b64 v0, v[2:3], v[4:5] offset0:1 offset1:2
      ds_load_2addr_stride64_b32 v[6:7], v0 offset0:3 offset1:1
      ds_load_2addr_stride64_b64 v[8:11], v0 offset0:2 offset1:1
    in: {exec: 1, v2-5: [1, 2, 3, 4]}
    out: {lds@256: 1, lds@768: 3, lds@512: [1, 2], lds@1024: [3, 4], v6-11: [[3], [1], [3], [4],
          [1], [2]]}
  - name: exchanges at two addresses
    asm: |
      ds_storexchg_2addr_rtn_b32 v[6:7], v0, v2, v4 offset1:1
      ds_storexchg_2addr_stride64_rtn_b32 v[8:9], v0, v3, v5 offset1:1
      ds_storexchg_2addr_rtn_b64 v[10:13], v0, v[2:3], v[4:5] offset1:1
      ds_storexchg_2addr_stride64_rtn_b64 v[14:17], v0, v[4:5], v[2:3] offset1:1
    in: {exec: 1, v2-5: [1, 2, 3, 4], lds@0: [5, 6, 7, 8]}
    out: {lds@0: [3, 4, 3, 4], lds@256: 4, lds@512: [1, 2], v6-15: [[5], [6], [1], [0], [2], [3],
          [7], [8], [1], [2]]}
  - name: an exchange with one address twice returns the old value twice
    source: AMD's pcode
    asm: ds_storexchg_2addr_rtn_b32 v[6:7], v0, v2, v3 offset0:1 offset1:1
    in: {exec: 1, v2: 1, v3: 2, lds@4: 5}
    out: {lds@4: 2, v6: [5], v7: [5]}
  - name: ds_condxchg32_rtn_b64 stores only flagged dwords
    also_on: [gfx90a, gfx942, gfx950]
    asm: ds_condxchg32_rtn_b64 v[4:5], v0, v[2:3] offset:4
    in: {exec: 1, v0: 8, v2: 0x80000001, v3: 2, lds@8: [5, 6]}
    out: {lds@8: 1, v4: [5], v5: [6]}
  - name: ds_load_b32 wraps a negative address with its offset
    asm: ds_load_b32 v1, v0 offset:0x110
    in: {v0: lane * 4 - 16, lds@256: lane + 1}
    out: {v1: lane + 1}
  - name: past the end, a store is dropped and a load gives zero
    asm: |
      ds_store_b32 v0, v1 offset:0xff8
      ds_load_b32 v2, v0 offset:0xff8
      ds_load_u8 v3, v0 offset:0x8000
    in: {exec: 15, v0: [0, 4, 8, 0xf00000], v1: lane + 1, v2: 9, v3: [9, 9, 9, 9]}
    out: {lds@0xff8: [1, 2], v2: [1, 2, 0, 0], v3: [0, 0, 0, 0]}
  - name: past the end, an atomic finds zero in every lane
    asm: ds_add_rtn_u32 v2, v0, v1
    in: {exec: 15, v0: [4092, 4096, 4096, 0x7fffffff], v1: 5, v2: 9, lds@4092: 1}
    out: {lds@4092: 6, v2: [1, 0, 0, 0]}
  - name: a wide access that passes the end
    source: the RDNA3 manual, 3.3.4.1, and the RDNA4 manual, 3.3.5.1
    asm: |
      ds_store_b128 v0, v[4:7]
      ds_load_b128 v[8:11], v0
    in: {exec: 1, v0: 4090, v4-7: [[0x11112222], [0x33334444], [3], [4]], v8-11: [[9], [9], [9], [9]]}
    out:
      lds@4090.u16: [0x2222, 0x1111, 0x4444]
      v8-11: [[0], [0], [0], [0]]
      gfx1201: {v8: [0x11112222]}
      gfx1250: {v8: [0x11112222]}
  - name: GDS is unsupported
    not_on: [gfx1201, gfx1250]
    fault: unsupported
    asm: ds_store_b32 v0, v1 gds
  - name: addtid forms start at M0
    asm: |
      ds_store_addtid_b32 v1 offset:4
      ds_load_addtid_b32 v2 offset:4
      ds_nop
    in: {m0: 0x70010, v0: 64, v1: lane + 1}
    out: {lds@20: lane + 1, v2: lane + 1}
  - name: ds_append and ds_consume count the active lanes once
    also_on: [gfx90a, gfx942, gfx950]
    asm: |
      ds_append v1 offset:4
      ds_consume v2 offset:8
    in: {m0: 16, exec: 0b1110, lds@20: [5, 9]}
    out: {lds@20: [8, 6], v1: [0, 5, 5, 5], v2: [0, 9, 9, 9]}
  - name: ds_bpermute_b32 gathers with an offset and wraps
    asm: ds_bpermute_b32 v1, v0, v1 offset:8
    in: {v0: lane * 4, v1: lane + 100}
    out: {v1: lane + 2 % 32 + 100}
  - name: ds_bpermute_b32 reads zero from inactive lanes
    asm: ds_bpermute_b32 v2, v0, v1
    in: {exec: 0b11, v0: [8, 0], v1: lane + 100, v2: 9}
    out: {v2: [0, 100]}
  - name: ds_bpermute_b32 stays within each half of wave64
    not_on: [gfx1201, gfx1250]
    wave: 64
    asm: ds_bpermute_b32 v2, v0, v1
    in: {v0: lane ^ 33 * 4, v1: lane}
    out: {v2: lane ^ 1}
  - name: ds_permute_b32 scatters
    asm: ds_permute_b32 v2, v0, v1 offset:4
    in: {v0: lane * 4, v1: lane}
    out: {v2: lane + 31 % 32}
  - name: ds_permute_b32 lets the highest active sender win
    asm: ds_permute_b32 v2, v0, v1
    in: {exec: 0b111, v0: 4, v1: lane + 100, v2: 9}
    out: {v2: [0, 102, 0]}
  - name: ds_permute_b32 stays within each half of wave64
    not_on: [gfx1201, gfx1250]
    wave: 64
    asm: ds_permute_b32 v2, v0, v1
    in: {v0: lane ^ 33 * 4, v1: lane}
    out: {v2: lane ^ 1}
  - name: ds_swizzle_b32 patterns
    also_on: [gfx90a, gfx942, gfx950]
    wave: 64
    asm: |
      ds_swizzle_b32 v1, v0 offset:swizzle(QUAD_PERM,3,2,1,0)
      ds_swizzle_b32 v2, v0 offset:swizzle(SWAP,16)
      ds_swizzle_b32 v3, v0 offset:swizzle(BROADCAST,8,5)
    in: {v0: lane}
    out: {v1: lane ^ 3, v2: lane ^ 16, v3: lane & 56 | 5}
  - name: ds_swizzle_b32 rotates both ways
    asm: |
      ds_swizzle_b32 v1, v0 offset:0xc020
      ds_swizzle_b32 v2, v0 offset:0xc420
    in: {v0: lane}
    out: {v1: lane + 1 % 32, v2: lane + 31 % 32}
  - name: ds_swizzle_b32 in FFT order
    asm: ds_swizzle_b32 v1, v0 offset:0xe010
    in: {v0: lane}
    out: {v1: [0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15, 16, 24, 20, 28, 18, 26, 22, 30,
          17, 25, 21, 29, 19, 27, 23, 31]}
  - name: ds_swizzle_b32 reads zero from inactive lanes
    asm: ds_swizzle_b32 v1, v0 offset:swizzle(SWAP,1)
    in: {exec: 0b111, v0: lane + 1, v1: 9}
    out: {v1: [2, 1, 0]}
