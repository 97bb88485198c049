version: 1
source: worked from AMD's pcode and ISA manual for RDNA4
targets: [gfx1201, gfx1250]
cases:
  - name: narrow and three-dword scalar loads
    not_on: [gfx1250]
    asm: |
      s_load_u8 s4, s[0:1], 1
      s_load_i8 s5, s[0:1], 1
      s_load_u16 s6, s[0:1], 2
      s_load_i16 s7, s[0:1], 2
      s_load_b96 s[8:10], s[0:1], 4
      s_buffer_load_u8 s12, s[0:3], 1
      s_buffer_load_i8 s13, s[0:3], 1
      s_buffer_load_u16 s14, s[0:3], 2
      s_buffer_load_i16 s15, s[0:3], 2
      s_buffer_load_b96 s[16:18], s[0:3], 4
      s_buffer_load_u8 s19, s[0:3], 12
    in: {s0-3: [0, 2, 12, 0], s18-19: [9, 9], global@0: [0x8281807f, 2, 3, 4]}
    out: {s4-10: [0x80, -128, 0x8281, 0xffff8281, 2, 3, 4],
          s12-19: [0x80, -128, 0x8281, 0xffff8281, 2, 3, 0, 0]}
  - name: offsets have 24 bits
    not_on: [gfx1250]
    asm: |
      s_load_b32 s8, s[0:1], 0x7ffffc
      global_load_b32 v4, v0, s[0:1] offset:0x7ffffc
      global_load_b32 v5, v1, s[0:1] offset:-0x800000
      flat_load_b32 v6, v[2:3] offset:-0x800000
      buffer_load_b32 v7, off, s[4:7], null offset:0x7ffffc
      scratch_store_b32 off, v4, s9 offset:-0x800000
      scratch_load_b32 v8, v9, off offset:0x7ffffc
    in: {s0-1: 0x1ff800004, s4-7: [0xff800004, 1, -1, 0x31016fac], s9: 0x800008, v1: 0xfffffc,
         v2-3: 0x200800000, v9: -0x7ffff4, global@0: 7}
    out: {s8: 7, v4-8: [7, 7, 7, 7, 7]}
  - name: hints and scopes do not change what moves
    asm: |
      s_load_b32 s2, s[0:1], 0 th:TH_LOAD_NT scope:SCOPE_SYS
      global_load_b32 v1, v0, s[0:1] th:TH_LOAD_BYPASS scope:SCOPE_SYS
      global_store_b32 v0, v1, s[0:1] offset:4 th:TH_STORE_NT scope:SCOPE_SE
      global_atomic_add_u32 v0, v1, s[0:1] offset:8 th:TH_ATOMIC_NT scope:SCOPE_DEV
      global_atomic_add_u32 v2, v0, v1, s[0:1] offset:8 th:TH_ATOMIC_NT_RETURN
    in: {exec: 1, s0-1: 0x200000000, global@0: 7}
    out: {s2: 7, v1: [7], v2: [7], global@4: [7, 14]}
  - name: cache controls and prefetches change nothing, at any address
    asm: |
      s_dcache_inv
      s_atc_probe 7, s[0:1], 0
      s_atc_probe_buffer 7, s[0:3], 0
      s_prefetch_inst s[0:1], 0, null, 1
      s_prefetch_inst_pc_rel 0x1000, null, 1
      s_prefetch_data s[0:1], 0, m0, 1
      s_prefetch_data_pc_rel 0x1000, null, 1
      s_buffer_prefetch_data s[0:3], 0, null, 1
      global_inv scope:SCOPE_SE
      global_inv scope:SCOPE_DEV
      global_wb scope:SCOPE_SYS
      global_wbinv
      s_mov_b32 s0, 1
    out: {s0: 1}
  - name: the descriptor scales its stride by 4, 8 or 32
    not_on: [gfx1250]
    asm: |
      buffer_load_b32 v1, v0, s[0:3], null idxen
      s_xor_b32 s3, s3, 0xc0000
      buffer_load_b32 v2, v0, s[0:3], null idxen
      s_or_b32 s3, s3, 0xc0000
      buffer_load_b32 v3, v0, s[0:3], null idxen
    in: {s0-3: [0, 0x10002, 2, 0x56fac], v0: 1, global@0: lane + 1}
    out: {v1-3: [2, 3, 9], s3: 0xd6fac, scc: 1}
  - name: block moves skip the same places in memory and registers
    asm: |
      global_load_block v[8:39], v0, s[0:1]
      scratch_store_block off, v[8:39], off offset:4
      scratch_load_block v[40:71], off, off offset:4
      global_store_block v0, v[40:71], s[0:1] offset:256
    in: {exec: 1, m0: 0x80000005, s0-1: 0x200000000, global@0: lane + 1, v9: 77, v41: 88}
    out: {v8: [1], v10: [3], v39: [32], v40: [1], v42: [3], v71: [32], global@256: [1, 0, 3],
          global@380: 32}
  - name: ds_bpermute_b32 and ds_permute_b32 cross the halves of wave64
    wave: 64
    asm: |
      ds_bpermute_b32 v2, v0, v1
      ds_permute_b32 v3, v0, v1
    in: {v0: lane ^ 33 * 4, v1: lane}
    out: {v2: lane ^ 33, v3: lane ^ 33}
  - name: ds_bpermute_fi_b32 reads inactive lanes
    asm: |
      ds_bpermute_fi_b32 v2, v0, v1 offset:4
      ds_bpermute_b32 v3, v0, v1 offset:4
    in: {exec: 1, v0: 16, v1: lane + 10, v3: 9}
    out: {v2: [15], v3: [0]}
  - name: global_load_tr_b128 in wave32
    source: the layout that rdna4-study measured in wave32
    wave: 32
    asm: global_load_tr_b128 v[4:7], v0, s[0:1]
    in:
      s0-1: 0x200000000
      v0: lane * 16
      global@0.u16: lane + 0
      global@64.u16: lane + 32
      global@128.u16: lane + 64
      global@192.u16: lane + 96
      global@256.u16: lane + 128
      global@320.u16: lane + 160
      global@384.u16: lane + 192
      global@448.u16: lane + 224
    out:
      v4: [0x80000, 0x90001, 0xa0002, 0xb0003, 0xc0004, 0xd0005, 0xe0006, 0xf0007, 0x480040,
           0x490041, 0x4a0042, 0x4b0043, 0x4c0044, 0x4d0045, 0x4e0046, 0x4f0047, 0x880080, 0x890081,
           0x8a0082, 0x8b0083, 0x8c0084, 0x8d0085, 0x8e0086, 0x8f0087, 0xc800c0, 0xc900c1, 0xca00c2,
           0xcb00c3, 0xcc00c4, 0xcd00c5, 0xce00c6, 0xcf00c7]
      v5: [0x180010, 0x190011, 0x1a0012, 0x1b0013, 0x1c0014, 0x1d0015, 0x1e0016, 0x1f0017, 0x580050,
           0x590051, 0x5a0052, 0x5b0053, 0x5c0054, 0x5d0055, 0x5e0056, 0x5f0057, 0x980090, 0x990091,
           0x9a0092, 0x9b0093, 0x9c0094, 0x9d0095, 0x9e0096, 0x9f0097, 0xd800d0, 0xd900d1, 0xda00d2,
           0xdb00d3, 0xdc00d4, 0xdd00d5, 0xde00d6, 0xdf00d7]
      v6: [0x280020, 0x290021, 0x2a0022, 0x2b0023, 0x2c0024, 0x2d0025, 0x2e0026, 0x2f0027, 0x680060,
           0x690061, 0x6a0062, 0x6b0063, 0x6c0064, 0x6d0065, 0x6e0066, 0x6f0067, 0xa800a0, 0xa900a1,
           0xaa00a2, 0xab00a3, 0xac00a4, 0xad00a5, 0xae00a6, 0xaf00a7, 0xe800e0, 0xe900e1, 0xea00e2,
           0xeb00e3, 0xec00e4, 0xed00e5, 0xee00e6, 0xef00e7]
      v7: [0x380030, 0x390031, 0x3a0032, 0x3b0033, 0x3c0034, 0x3d0035, 0x3e0036, 0x3f0037, 0x780070,
           0x790071, 0x7a0072, 0x7b0073, 0x7c0074, 0x7d0075, 0x7e0076, 0x7f0077, 0xb800b0, 0xb900b1,
           0xba00b2, 0xbb00b3, 0xbc00b4, 0xbd00b5, 0xbe00b6, 0xbf00b7, 0xf800f0, 0xf900f1, 0xfa00f2,
           0xfb00f3, 0xfc00f4, 0xfd00f5, 0xfe00f6, 0xff00f7]
  - name: global_load_tr_b64 in wave32
    source: the layout that rdna4-study measured in wave32
    wave: 32
    asm: global_load_tr_b64 v[4:5], v0, s[0:1]
    in:
      s0-1: 0x200000000
      v0: lane * 8
      global@0.u8: lane + 0
      global@32.u8: lane + 32
      global@64.u8: lane + 64
      global@96.u8: lane + 96
      global@128.u8: lane + 128
      global@160.u8: lane + 160
      global@192.u8: lane + 192
      global@224.u8: lane + 224
    out:
      v4: [0x18100800, 0x19110901, 0x1a120a02, 0x1b130b03, 0x1c140c04, 0x1d150d05, 0x1e160e06,
           0x1f170f07, 0x38302820, 0x39312921, 0x3a322a22, 0x3b332b23, 0x3c342c24, 0x3d352d25,
           0x3e362e26, 0x3f372f27, 0x98908880, 0x99918981, 0x9a928a82, 0x9b938b83, 0x9c948c84,
           0x9d958d85, 0x9e968e86, 0x9f978f87, 0xb8b0a8a0, 0xb9b1a9a1, 0xbab2aaa2, 0xbbb3aba3,
           0xbcb4aca4, 0xbdb5ada5, 0xbeb6aea6, 0xbfb7afa7]
      v5: [0x58504840, 0x59514941, 0x5a524a42, 0x5b534b43, 0x5c544c44, 0x5d554d45, 0x5e564e46,
           0x5f574f47, 0x78706860, 0x79716961, 0x7a726a62, 0x7b736b63, 0x7c746c64, 0x7d756d65,
           0x7e766e66, 0x7f776f67, 0xd8d0c8c0, 0xd9d1c9c1, 0xdad2cac2, 0xdbd3cbc3, 0xdcd4ccc4,
           0xddd5cdc5, 0xded6cec6, 0xdfd7cfc7, 0xf8f0e8e0, 0xf9f1e9e1, 0xfaf2eae2, 0xfbf3ebe3,
           0xfcf4ece4, 0xfdf5ede5, 0xfef6eee6, 0xfff7efe7]
  - name: global_load_tr_b128 in wave64
    source: the layout that rdna4-study measured in wave32, with the last registers in the high lanes
    wave: 64
    asm: global_load_tr_b128 v[4:5], v0, s[0:1]
    in:
      s0-1: 0x200000000
      v0: lane * 16
      global@0.u16: lane + 0
      global@128.u16: lane + 64
      global@256.u16: lane + 128
      global@384.u16: lane + 192
    out:
      v4: [0x80000, 0x90001, 0xa0002, 0xb0003, 0xc0004, 0xd0005, 0xe0006, 0xf0007, 0x480040,
           0x490041, 0x4a0042, 0x4b0043, 0x4c0044, 0x4d0045, 0x4e0046, 0x4f0047, 0x880080, 0x890081,
           0x8a0082, 0x8b0083, 0x8c0084, 0x8d0085, 0x8e0086, 0x8f0087, 0xc800c0, 0xc900c1, 0xca00c2,
           0xcb00c3, 0xcc00c4, 0xcd00c5, 0xce00c6, 0xcf00c7, 0x280020, 0x290021, 0x2a0022, 0x2b0023,
           0x2c0024, 0x2d0025, 0x2e0026, 0x2f0027, 0x680060, 0x690061, 0x6a0062, 0x6b0063, 0x6c0064,
           0x6d0065, 0x6e0066, 0x6f0067, 0xa800a0, 0xa900a1, 0xaa00a2, 0xab00a3, 0xac00a4, 0xad00a5,
           0xae00a6, 0xaf00a7, 0xe800e0, 0xe900e1, 0xea00e2, 0xeb00e3, 0xec00e4, 0xed00e5, 0xee00e6,
           0xef00e7]
      v5: [0x180010, 0x190011, 0x1a0012, 0x1b0013, 0x1c0014, 0x1d0015, 0x1e0016, 0x1f0017, 0x580050,
           0x590051, 0x5a0052, 0x5b0053, 0x5c0054, 0x5d0055, 0x5e0056, 0x5f0057, 0x980090, 0x990091,
           0x9a0092, 0x9b0093, 0x9c0094, 0x9d0095, 0x9e0096, 0x9f0097, 0xd800d0, 0xd900d1, 0xda00d2,
           0xdb00d3, 0xdc00d4, 0xdd00d5, 0xde00d6, 0xdf00d7, 0x380030, 0x390031, 0x3a0032, 0x3b0033,
           0x3c0034, 0x3d0035, 0x3e0036, 0x3f0037, 0x780070, 0x790071, 0x7a0072, 0x7b0073, 0x7c0074,
           0x7d0075, 0x7e0076, 0x7f0077, 0xb800b0, 0xb900b1, 0xba00b2, 0xbb00b3, 0xbc00b4, 0xbd00b5,
           0xbe00b6, 0xbf00b7, 0xf800f0, 0xf900f1, 0xfa00f2, 0xfb00f3, 0xfc00f4, 0xfd00f5, 0xfe00f6,
           0xff00f7]
  - name: global_load_tr_b64 in wave64
    source: the layout that rdna4-study measured in wave32, with the last registers in the high lanes
    wave: 64
    asm: global_load_tr_b64 v4, v0, s[0:1]
    in:
      s0-1: 0x200000000
      v0: lane * 8
      global@0.u8: lane + 0
      global@64.u8: lane + 64
      global@128.u8: lane + 128
      global@192.u8: lane + 192
    out:
      v4: [0x18100800, 0x19110901, 0x1a120a02, 0x1b130b03, 0x1c140c04, 0x1d150d05, 0x1e160e06,
           0x1f170f07, 0x38302820, 0x39312921, 0x3a322a22, 0x3b332b23, 0x3c342c24, 0x3d352d25,
           0x3e362e26, 0x3f372f27, 0x98908880, 0x99918981, 0x9a928a82, 0x9b938b83, 0x9c948c84,
           0x9d958d85, 0x9e968e86, 0x9f978f87, 0xb8b0a8a0, 0xb9b1a9a1, 0xbab2aaa2, 0xbbb3aba3,
           0xbcb4aca4, 0xbdb5ada5, 0xbeb6aea6, 0xbfb7afa7, 0x58504840, 0x59514941, 0x5a524a42,
           0x5b534b43, 0x5c544c44, 0x5d554d45, 0x5e564e46, 0x5f574f47, 0x78706860, 0x79716961,
           0x7a726a62, 0x7b736b63, 0x7c746c64, 0x7d756d65, 0x7e766e66, 0x7f776f67, 0xd8d0c8c0,
           0xd9d1c9c1, 0xdad2cac2, 0xdbd3cbc3, 0xdcd4ccc4, 0xddd5cdc5, 0xded6cec6, 0xdfd7cfc7,
           0xf8f0e8e0, 0xf9f1e9e1, 0xfaf2eae2, 0xfbf3ebe3, 0xfcf4ece4, 0xfdf5ede5, 0xfef6eee6,
           0xfff7efe7]
  - name: a transposing load needs every lane
    fault: unsupported
    asm: global_load_tr_b64 v[4:5], v0, s[0:1]
    in: {exec: 1, s0-1: 0x200000000}
  - name: flat atomics
    asm: |
      flat_atomic_sub_clamp_u32 v2, v[0:1], v2 offset:0 th:TH_ATOMIC_RETURN
      flat_atomic_sub_clamp_u32 v3, v[0:1], v3 offset:4 th:TH_ATOMIC_RETURN
      flat_atomic_cond_sub_u32 v4, v[0:1], v4 offset:8 th:TH_ATOMIC_RETURN
      flat_atomic_cond_sub_u32 v5, v[0:1], v5 offset:12 th:TH_ATOMIC_RETURN
      flat_atomic_min_num_f32 v6, v[0:1], v6 offset:16 th:TH_ATOMIC_RETURN
      flat_atomic_min_num_f32 v7, v[0:1], v7 offset:20 th:TH_ATOMIC_RETURN
      flat_atomic_max_num_f32 v8, v[0:1], v8 offset:24 th:TH_ATOMIC_RETURN
      flat_atomic_max_num_f32 v9, v[0:1], v9 offset:28 th:TH_ATOMIC_RETURN
      flat_atomic_max_num_f32 v10, v[0:1], v10 offset:32 th:TH_ATOMIC_RETURN
      flat_atomic_add_f32 v11, v[0:1], v11 offset:36 th:TH_ATOMIC_RETURN
      flat_atomic_pk_add_f16 v12, v[0:1], v12 offset:40 th:TH_ATOMIC_RETURN
      flat_atomic_pk_add_bf16 v13, v[0:1], v13 offset:44 th:TH_ATOMIC_RETURN
    in:
      exec: 1
      v0-1: 0x200000000
      global@0: [3, 5, 3, 5, 2.0, 0x7f800001, 2.0, -0.0, nan, 1.5, 0x40003c01, 0x40003f81]
      v2-13: [[5], [3], [5], [5], [-1.5], [2.0], [0x7f800001], [0.0], [0x7f800001], [2.0],
              [0xc4001000], [0xc0803b80]]
    out:
      global@0: [0, 2, 3, 0, -1.5, 2.0, 2.0, 0.0, 0x7fc00001, 3.5, 0xc0003c02, 0xc0003f82]
      v2-13: [[3], [5], [3], [5], [2.0], [0x7f800001], [2.0], [-0.0], [nan], [1.5], [0x40003c01],
              [0x40003f81]]
  - name: global atomics
    asm: |
      global_atomic_sub_clamp_u32 v2, v0, v2, s[0:1] offset:0 th:TH_ATOMIC_RETURN
      global_atomic_sub_clamp_u32 v3, v0, v3, s[0:1] offset:4 th:TH_ATOMIC_RETURN
      global_atomic_cond_sub_u32 v4, v0, v4, s[0:1] offset:8 th:TH_ATOMIC_RETURN
      global_atomic_cond_sub_u32 v5, v0, v5, s[0:1] offset:12 th:TH_ATOMIC_RETURN
      global_atomic_min_num_f32 v6, v0, v6, s[0:1] offset:16 th:TH_ATOMIC_RETURN
      global_atomic_min_num_f32 v7, v0, v7, s[0:1] offset:20 th:TH_ATOMIC_RETURN
      global_atomic_max_num_f32 v8, v0, v8, s[0:1] offset:24 th:TH_ATOMIC_RETURN
      global_atomic_max_num_f32 v9, v0, v9, s[0:1] offset:28 th:TH_ATOMIC_RETURN
      global_atomic_max_num_f32 v10, v0, v10, s[0:1] offset:32 th:TH_ATOMIC_RETURN
      global_atomic_add_f32 v11, v0, v11, s[0:1] offset:36 th:TH_ATOMIC_RETURN
      global_atomic_pk_add_f16 v12, v0, v12, s[0:1] offset:40 th:TH_ATOMIC_RETURN
      global_atomic_pk_add_bf16 v13, v0, v13, s[0:1] offset:44 th:TH_ATOMIC_RETURN
    in:
      exec: 1
      s0-1: 0x200000000
      global@0: [3, 5, 3, 5, 2.0, 0x7f800001, 2.0, -0.0, nan, 1.5, 0x40003c01, 0x40003f81]
      v2-13: [[5], [3], [5], [5], [-1.5], [2.0], [0x7f800001], [0.0], [0x7f800001], [2.0],
              [0xc4001000], [0xc0803b80]]
    out:
      global@0: [0, 2, 3, 0, -1.5, 2.0, 2.0, 0.0, 0x7fc00001, 3.5, 0xc0003c02, 0xc0003f82]
      v2-13: [[3], [5], [3], [5], [2.0], [0x7f800001], [2.0], [-0.0], [nan], [1.5], [0x40003c01],
              [0x40003f81]]
  - name: buffer atomics
    not_on: [gfx1250]
    asm: |
      buffer_atomic_sub_clamp_u32 v2, off, s[0:3], null offset:0 th:TH_ATOMIC_RETURN
      buffer_atomic_sub_clamp_u32 v3, off, s[0:3], null offset:4 th:TH_ATOMIC_RETURN
      buffer_atomic_cond_sub_u32 v4, off, s[0:3], null offset:8 th:TH_ATOMIC_RETURN
      buffer_atomic_cond_sub_u32 v5, off, s[0:3], null offset:12 th:TH_ATOMIC_RETURN
      buffer_atomic_min_num_f32 v6, off, s[0:3], null offset:16 th:TH_ATOMIC_RETURN
      buffer_atomic_min_num_f32 v7, off, s[0:3], null offset:20 th:TH_ATOMIC_RETURN
      buffer_atomic_max_num_f32 v8, off, s[0:3], null offset:24 th:TH_ATOMIC_RETURN
      buffer_atomic_max_num_f32 v9, off, s[0:3], null offset:28 th:TH_ATOMIC_RETURN
      buffer_atomic_max_num_f32 v10, off, s[0:3], null offset:32 th:TH_ATOMIC_RETURN
      buffer_atomic_add_f32 v11, off, s[0:3], null offset:36 th:TH_ATOMIC_RETURN
      buffer_atomic_pk_add_f16 v12, off, s[0:3], null offset:40 th:TH_ATOMIC_RETURN
      buffer_atomic_pk_add_bf16 v13, off, s[0:3], null offset:44 th:TH_ATOMIC_RETURN
    in:
      exec: 1
      s0-3: [0, 2, 4096, 0x31016fac]
      global@0: [3, 5, 3, 5, 2.0, 0x7f800001, 2.0, -0.0, nan, 1.5, 0x40003c01, 0x40003f81]
      v2-13: [[5], [3], [5], [5], [-1.5], [2.0], [0x7f800001], [0.0], [0x7f800001], [2.0],
              [0xc4001000], [0xc0803b80]]
    out:
      global@0: [0, 2, 3, 0, -1.5, 2.0, 2.0, 0.0, 0x7fc00001, 3.5, 0xc0003c02, 0xc0003f82]
      v2-13: [[3], [5], [3], [5], [2.0], [0x7f800001], [2.0], [-0.0], [nan], [1.5], [0x40003c01],
              [0x40003f81]]
  - name: ds atomics that return
    asm: |
      ds_sub_clamp_rtn_u32 v2, v0, v2 offset:0
      ds_sub_clamp_rtn_u32 v3, v0, v3 offset:4
      ds_cond_sub_rtn_u32 v4, v0, v4 offset:8
      ds_cond_sub_rtn_u32 v5, v0, v5 offset:12
      ds_min_num_rtn_f32 v6, v0, v6 offset:16
      ds_min_num_rtn_f32 v7, v0, v7 offset:20
      ds_max_num_rtn_f32 v8, v0, v8 offset:24
      ds_max_num_rtn_f32 v9, v0, v9 offset:28
      ds_max_num_rtn_f32 v10, v0, v10 offset:32
      ds_add_rtn_f32 v11, v0, v11 offset:36
      ds_pk_add_rtn_f16 v12, v0, v12 offset:40
      ds_pk_add_rtn_bf16 v13, v0, v13 offset:44
    in:
      exec: 1
      lds@0: [3, 5, 3, 5, 2.0, 0x7f800001, 2.0, -0.0, nan, 1.5, 0x40003c01, 0x40003f81]
      v2-13: [[5], [3], [5], [5], [-1.5], [2.0], [0x7f800001], [0.0], [0x7f800001], [2.0],
              [0xc4001000], [0xc0803b80]]
    out:
      lds@0: [0, 2, 3, 0, -1.5, 2.0, 2.0, 0.0, 0x7fc00001, 3.5, 0xc0003c02, 0xc0003f82]
      v2-13: [[3], [5], [3], [5], [2.0], [0x7f800001], [2.0], [-0.0], [nan], [1.5], [0x40003c01],
              [0x40003f81]]
  - name: ds atomics that return nothing
    asm: |
      ds_sub_clamp_u32 v0, v2 offset:0
      ds_sub_clamp_u32 v0, v3 offset:4
      ds_cond_sub_u32 v0, v4 offset:8
      ds_cond_sub_u32 v0, v5 offset:12
      ds_min_num_f32 v0, v6 offset:16
      ds_min_num_f32 v0, v7 offset:20
      ds_max_num_f32 v0, v8 offset:24
      ds_max_num_f32 v0, v9 offset:28
      ds_max_num_f32 v0, v10 offset:32
      ds_add_f32 v0, v11 offset:36
      ds_pk_add_f16 v0, v12 offset:40
      ds_pk_add_bf16 v0, v13 offset:44
    in:
      exec: 1
      lds@0: [3, 5, 3, 5, 2.0, 0x7f800001, 2.0, -0.0, nan, 1.5, 0x40003c01, 0x40003f81]
      v2-13: [[5], [3], [5], [5], [-1.5], [2.0], [0x7f800001], [0.0], [0x7f800001], [2.0],
              [0xc4001000], [0xc0803b80]]
    out:
      lds@0: [0, 2, 3, 0, -1.5, 2.0, 2.0, 0.0, 0x7fc00001, 3.5, 0xc0003c02, 0xc0003f82]
  - name: ds f64 atomics that return
    asm: |
      ds_min_num_rtn_f64 v[2:3], v0, v[2:3] offset:0
      ds_max_num_rtn_f64 v[4:5], v0, v[4:5] offset:8
    in:
      exec: 1
      lds@0.u64: [2.0, 0x7ff0000000000001]
      v2-3: [-1.5]
      v4-5: [2.0]
    out:
      lds@0.u64: [-1.5, 2.0]
      v2-3: [2.0]
      v4-5: [0x7ff0000000000001]
  - name: ds f64 atomics that return nothing
    asm: |
      ds_min_num_f64 v0, v[2:3] offset:0
      ds_max_num_f64 v0, v[4:5] offset:8
    in:
      exec: 1
      lds@0.u64: [2.0, 0x7ff0000000000001]
      v2-3: [-1.5]
      v4-5: [2.0]
    out:
      lds@0.u64: [-1.5, 2.0]
  - name: only ds atomics flush denormals, not flat ones that reach LDS
    asm: |
      ds_pk_add_f16 v3, v2
      flat_atomic_pk_add_f16 v[0:1], v2 offset:4
      flat_atomic_max_num_f32 v[0:1], v2 offset:8
      global_atomic_max_num_f32 v3, v2, s[0:1]
    in: {exec: 1, mode: 0, s0-1: 0x200000000, v0-1: 0x1000000000000, v2: 2, lds@0: [1, 1, 1],
         global@0: 1}
    out: {lds@0: [0, 3, 2], global@0: 2}
