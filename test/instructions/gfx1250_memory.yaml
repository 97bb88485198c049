version: 1
source: worked from the rules in the manual and in LLVM's AMDGPU back end
targets: [gfx1250]
cases:
  - name: a scalar load into vcc_lo
    asm: s_load_b32 vcc_lo, s[0:1], 0
    in: {s0-1: 0x200000000, global@0: 7}
    out: {vcc_lo: 7}
  - name: the offset beside a scalar base has a sign
    asm: global_load_b32 v0, v1, s[0:1]
    in: {s0-1: 0x200000008, v1: -4, global@4: 7}
    out: {v0: 7}
  - name: scaled offsets count whole accesses
    asm: |
      global_load_b64 v[2:3], v0, s[0:1] offset:4 scale_offset
      flat_load_u16 v4, v0, s[0:1] scale_offset
      global_store_b32 v0, v0, s[0:1] offset:64 scale_offset
      s_load_b64 s[4:5], s[0:1], s2 offset:0 scale_offset
      scratch_store_b32 v0, v0, off scale_offset
      scratch_load_b32 v5, off, off offset:8
    in: {exec: 1, s0-1: 0x200000000, s2: 1, v0: 2, global@0: [10, 11, 12, 13, 14, 15, 16]}
    out: {v2-5: [[15], [16], [11], [2]], s4-5: [12, 13], global@72: [2]}
  - name: a half load clears the other half
    asm: |
      ds_load_u16_d16_hi v0, v4
      ds_load_i8_d16 v1, v4 offset:2
      global_load_d16_hi_b16 v2, v4, s[0:1]
      global_load_d16_u8 v3, v4, s[0:1]
    in: {s0-1: 0x200000000, v0-3: [-1, -1, -1, -1], lds@0: 0x811234, global@0: 0x1234}
    out: {v0-3: [0x12340000, 0xff81, 0x12340000, 0x34]}
  - name: an LDS atomic with no result keeps v0
    asm: ds_add_u32 v1, v2
    in: {exec: 1, v0: 9, v2: 1, lds@0: 3}
    out: {lds@0: 4}
  - name: f64 atomics
    asm: |
      ds_add_f64 v0, v[2:3]
      ds_add_rtn_f64 v[4:5], v0, v[2:3]
      global_atomic_add_f64 v0, v[2:3], s[0:1]
      global_atomic_max_num_f64 v[6:7], v0, v[2:3], s[0:1] th:TH_ATOMIC_RETURN
      global_atomic_min_num_f64 v0, v[2:3], s[0:1] offset:8
      flat_atomic_add_f64 v0, v[2:3], s[0:1] offset:16
      flat_atomic_max_num_f64 v0, v[2:3], s[0:1] offset:24
      flat_atomic_min_num_f64 v0, v[2:3], s[0:1] offset:32
      buffer_atomic_add_f64 v[2:3], off, s[0:3], null offset:40
      buffer_atomic_max_num_f64 v[2:3], off, s[0:3], null offset:48
      buffer_atomic_min_num_f64 v[2:3], off, s[0:3], null offset:56
    in: {exec: 1, s0-3: [0, 2, 1, 0], v2-3: 2.0, lds@0.u64: [1.0],
         global@0.u64: [-1.0, 3.0, 3.0, 1.0, nan, 3.0, nan, 1.0]}
    out: {lds@0.u64: [5.0], v4-5: [3.0], v6-7: [1.0],
          global@0.u64: [2.0, 2.0, 5.0, 2.0, 2.0, 5.0, 2.0, 1.0]}
  - name: a buffer's size starts at bit 57
    asm: |
      buffer_load_b32 v1, v0, s[0:3], null offen
      buffer_store_b32 v0, v0, s[0:3], null offen offset:4
      s_buffer_load_b128 s[4:7], s[0:3], 0
    in: {exec: 7, s0-3: [0, 0x10000002, 0, 0], v0: lane * 4, v1: 9, global@0: [1, 2, 3]}
    out: {v1: [1, 2, 0], global@4: [0], s4-7: [1, 0, 0, 0]}
  - name: a buffer's stride is in its last dword
    asm: buffer_load_b32 v1, v0, s[0:3], null idxen
    in: {exec: 7, s0-3: [0, 0x20000002, 0, 0x8000], v0: lane, v1: 9, global@0: [1, 2, 3, 4, 5]}
    out: {v1: [1, 3, 0]}
  - name: each dword of a wide access has its own bounds
    asm: |
      buffer_load_b128 v[4:7], v0, s[0:3], null offen
      buffer_store_b96 v[8:10], off, s[0:3], s4
    in: {exec: 7, s0-3: [0, 0x20000002, 0, 0], s4: 8, v0: lane * 8, v4-10: [9, 9, 9, 9, 7, 8, 9],
         global@0: [1, 2, 3, 4, 5, 6]}
    out: {v4-7: [[1, 3, 0], [2, 4, 0], [3, 0, 0], [4, 0, 0]], global@8: [7, 8]}
  - name: OOB_SELECT also keeps each dword within its record
    asm: buffer_load_b96 v[4:6], v0, s[0:3], null idxen
    in: {s0-3: [0, 2, 1, 0x20008000], v0: 1, v4-6: [9, 9, 9], global@0: [1, 2, 3, 4, 5]}
    out: {v4-6: [3, 4, 0]}
  - name: a swizzled buffer interleaves 32 records by 16 bytes, and has no bounds
    source: rocjitsu's test corpus, buffer_descriptor_modes_test
    # The scalar offset counts within the record, whose stride is 8 times 4.
    asm: |
      buffer_load_b32 v4, v0, s[0:3], s4 idxen offset:8
      buffer_store_b32 v0, v[0:1], s[0:3], null idxen offen offset:4
    in: {exec: 7, s0-3: [0, 2, 0, 0x14008000], s4: 12, v0: [0, 3, 33], v1: [0, 8, 12],
         global@516: 5, global@564: 6, global@1556: 7, global@4: 9}
    out: {v4: [5, 6, 7], global@4: 0, global@60: 3, global@1552: 33}
  - name: the dwords of a swizzled access stay together
    asm: buffer_load_b64 v[4:5], off, s[0:3], null offset:12
    in: {s0-3: [0, 2, 0, 0x10020000], global@12: [1, 2], global@512: 3}
    out: {v4: 1, v5: 2}
  - name: an image's descriptor is unsupported
    asm: buffer_load_b32 v0, off, s[0:3], null
    in: {s0-3: [0, 2, 1, 0x80000000]}
    fault: unsupported
  - name: a narrow scalar load obeys the size, and a dword must fit whole
    asm: |
      s_buffer_load_u8 s4, s[0:3], 5
      s_buffer_load_u8 s5, s[0:3], 6
      s_buffer_load_b64 s[6:7], s[0:3], 0
    in: {s0-3: [0, 0x0c000002, 0, 0], s4-7: [9, 9, 9, 9], global@0: [1, 0x05040302]}
    out: {s4-7: [3, 0, 1, 0]}
  - name: each part of a scalar address is aligned alone
    asm: |
      s_load_b32 s4, s[0:1], s2 offset:3
      s_load_u16 s5, s[0:1], s2 offset:3
    in: {s0-1: 0x200000003, s2: 7, global@0: [1, 2, 0x40003, 5]}
    out: {s4: 2, s5: 4}
  - name: ADDTID takes 20 bits of M0
    source: rocjitsu's test corpus, ds_addtid_test
    # Only the second load is in range.
    asm: |
      ds_load_addtid_b32 v0
      ds_store_addtid_b32 v2
      s_mov_b32 m0, 0x100000
      ds_load_addtid_b32 v1
    in: {m0: 0x10000, v0: 9, v2: 7, lds@0: lane + 1}
    out: {m0: 0x100000, v0: 0, v1: lane + 1}
  - name: a flat address reaches the lane's own scratch
    asm: |
      v_lshl_add_u32 v1, v4, 20, src_flat_scratch_base_hi
      v_add_nc_u32 v0, src_flat_scratch_base_lo, v5
      flat_store_b32 v[0:1], v4
      scratch_load_b32 v2, off, off offset:8
      v_mov_b64 v[0:1], 0
    in: {v4: lane, v5: 8}
    out: {v2: lane}
  - name: a flat address reaches the scratch of other lanes
    asm: |
      v_lshl_add_u32 v1, v5, 20, src_flat_scratch_base_hi
      v_mov_b32 v0, src_flat_scratch_base_lo
      flat_store_b64 v[0:1], v[4:5] offset:8
      scratch_load_b32 v2, off, off offset:8
      v_lshl_add_u32 v1, 7, 20, src_flat_scratch_base_hi
      flat_atomic_add_u32 v[0:1], v4 offset:12
      flat_load_b32 v3, v[0:1] offset:12
      v_mov_b64 v[0:1], 0
    in: {v4: lane, v5: lane + 1 % 32}
    out: {v2: lane + 31 % 32, v3: 503}
  - name: another wave's scratch is unsupported
    asm: |
      v_add_nc_u32 v1, src_flat_scratch_base_hi, 1
      flat_load_b32 v3, v[0:1]
    fault: unsupported
  - name: monitored and cluster loads are plain loads
    asm: |
      global_load_monitor_b32 v1, v0, s[0:1]
      global_load_monitor_b64 v[2:3], v0, s[0:1]
      global_load_monitor_b128 v[4:7], v0, s[0:1]
      flat_load_monitor_b32 v9, v0, s[0:1]
      flat_load_monitor_b64 v[10:11], v0, s[0:1]
      flat_load_monitor_b128 v[12:15], v0, s[0:1]
      cluster_load_b32 v17, v0, s[0:1]
      cluster_load_b64 v[18:19], v0, s[0:1]
      cluster_load_b128 v[20:23], v0, s[0:1]
    in: {s0-1: 0x200000000, global@0: [1, 2, 3, 4]}
    out: {v1-7: [1, 1, 2, 1, 2, 3, 4], v9-15: [1, 1, 2, 1, 2, 3, 4], v17-23: [1, 1, 2, 1, 2, 3, 4]}
  - name: outside a cluster, a load ignores its mask of workgroups
    asm: cluster_load_b32 v1, v0, s[0:1]
    in: {s0-1: 0x200000000, m0: 6, global@0: 7}
    out: {v1: 7}
  - name: the offset of an asynchronous copy moves both addresses
    asm: |
      global_load_async_to_lds_b8 v1, v0, s[0:1]
      global_load_async_to_lds_b32 v1, v0, s[0:1] offset:4
      global_load_async_to_lds_b64 v1, v0, s[0:1] offset:8
      global_load_async_to_lds_b128 v1, v0, s[0:1] offset:16
      cluster_load_async_to_lds_b8 v2, v0, s[0:1]
      cluster_load_async_to_lds_b32 v2, v0, s[0:1] offset:4
      cluster_load_async_to_lds_b64 v2, v0, s[0:1] offset:8
      cluster_load_async_to_lds_b128 v2, v0, s[0:1] offset:16
      s_wait_asynccnt 0
      global_store_async_from_lds_b8 v3, v1, s[0:1]
      global_store_async_from_lds_b32 v3, v1, s[0:1] offset:4
      global_store_async_from_lds_b64 v3, v1, s[0:1] offset:8
      global_store_async_from_lds_b128 v3, v1, s[0:1] offset:16
    in: {exec: 1, s0-1: 0x200000000, v1-3: [64, 128, 256], global@0: [0x101, 2, 3, 4, 5, 6, 7, 8]}
    out: {lds@64: [1, 2, 3, 4, 5, 6, 7, 8], lds@128: [1, 2, 3, 4, 5, 6, 7, 8],
          global@256: [1, 2, 3, 4, 5, 6, 7, 8]}
  - name: the LDS address 2^31 - 1 masks a lane
    source: Triton's masked copies
    asm: |
      global_load_async_to_lds_b32 v1, v0, s[0:1]
      ds_store_b32 v1, v2 offset:4
    in: {exec: 3, s0-1: 0x200000000, v0: [0, 0x100000], v1: [8, 0x7fffffff], v2: 5, global@0: 7}
    out: {lds@8: [7, 5]}
  - name: the LDS address 2^31 - 1 masks a lane of a paired store
    source: Triton's masked stores, which LLVM merges
    asm: ds_store_2addr_b32 v1, v2, v2 offset1:64
    in: {exec: 3, v1: [8, 0x7fffffff], v2: 5}
    out: {lds@8: 5, lds@264: 5}
  - name: a barrier in LDS turns its phase when the count runs out
    asm: |
      ds_atomic_barrier_arrive_rtn_b64 v[4:5], v0, v[2:3]
      ds_atomic_barrier_arrive_rtn_b64 v[6:7], v0, v[2:3]
      ds_atomic_async_barrier_arrive_b64 v0
    in: {exec: 1, v2: 1, lds@0: [1, 5]}
    out: {v4-7: [[1], [5], [0], [5]], lds@0: [0xe0000004, 5]}
  - name: a tensor load pads with zeros, and a store clips
    asm: |
      s_mov_b32 exec_lo, 0
      tensor_load_to_lds s[0:3], s[4:11]
      s_wait_tensorcnt 0
      s_mov_b32 s2, 256
      tensor_store_from_lds s[0:3], s[4:11]
    # A 3 by 3 tile of dwords, in a tensor of 2 by 2 whose rows are 4 apart.
    in:
      s0-3: [1, 16, 0, 0x80000002]
      s4-11: [0x20000, 0x20000, 0x20000, 0x30000, 3, 4, 0, 0]
      global@0: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
      lds@0: lane * 0 + 99
    out: {exec: 0, s2: 256, lds@16: [1, 2, 0, 5, 6, 0, 0, 0, 0], global@256: [1, 2, 0, 0, 5, 6]}
  - name: a repeated tile moves on in the tensor and in LDS, and ends with the tensor
    source: rocjitsu's test corpus, tensor_memory_test
    asm: tensor_load_to_lds s[0:3], s[4:11], s[12:15], s[16:19]
    # Two tiles of 2 by 2 dwords, in a tensor of three rows.
    in:
      s0-3: [1, 0, 0, 0x80000002]
      s4-11: [0xa0000, 0x20000, 0x30000, 0x20000, 2, 2, 0, 0]
      s12-15: [0, 4, 4, 0x10000]
      global@0: [1, 2, 3, 4, 5, 6, 7, 8]
      lds@0: lane * 0 + 99
    out: {lds@0: [1, 2, 3, 4, 5, 6, 0, 0]}
  - name: a tile that repeats along a row is clipped there, and a store repeats too
    asm: |
      tensor_load_to_lds s[0:3], s[4:11], s[12:15], s[16:19]
      s_wait_tensorcnt 0
      s_mov_b32 s2, 256
      tensor_store_from_lds s[0:3], s[4:11], s[12:15], s[16:19]
    # Two tiles of 2 by 2 halves, 5 apart in LDS, in a tensor of 3 by 2 whose rows are 4 apart.
    in:
      s0-3: [1, 0, 0, 0x80000002]
      s4-11: [0x90000, 0x30000, 0x20000, 0x20000, 2, 4, 0, 0]
      s12-15: [0, 5, 2, 0x10000]
      global@0.u16: [1, 2, 3, 4, 5, 6, 7, 8]
      lds@0.u16: [9, 9, 9, 9, 9, 9, 9, 9, 9]
    out: {s2: 256, lds@0.u16: [1, 2, 5, 6, 9, 3, 0, 7, 0], global@256.u16: [1, 2, 3, 0, 5, 6, 7]}
  - name: a tile of three dimensions repeats through the planes, and padding runs on
    asm: tensor_load_to_lds s[0:3], s[4:11], s[12:15], s[16:19]
    # Two tiles of 1 by 1 by 2 dwords in a tensor of 1 by 2 by 3, with a dword of padding after two.
    in:
      s0-3: [1, 0, 0, 0x80000002]
      s4-11: [0x1a0000, 0x10000, 0x20000, 0x10000, 0x20001, 1, 0x20000, 0]
      s12-15: [3, 2, 5, 0x10000]
      global@0: [1, 2, 3, 4, 5, 6, 7, 8]
      lds@0: [99, 99, 99, 99, 99]
    out: {lds@0: [1, 3, 99, 6, 0]}
