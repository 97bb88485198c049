version: 1
source: worked from the rule in the RDNA3 ISA manual
targets: [gfx1100, gfx1151, gfx1201, gfx1250, gfx90a, gfx942, gfx950]
respell:
  gfx1201 gfx1250:
    's_barrier': "s_barrier_signal -1\ns_barrier_wait -1"
    's_waitcnt_.*cnt null, 0|s_set_inst_prefetch_distance 1': ''
    'HW_REG_TRAPSTS': 'HW_REG_EXCP_FLAG_USER'
cases:
  - name: s_branch skips forward
    asm: |
      s_branch 1
      s_mov_b32 s0, 1
      s_mov_b32 s1, 1
    out: {s1: 1}
  - name: a loop branches back
    asm: |
      top:
      s_add_u32 s0, s0, s1
      s_sub_u32 s1, s1, 1
      s_cmp_lg_u32 s1, 0
      s_cbranch_scc1 top
    in: {s1: 100}
    out: {s0: 5050, s1: 0}
  - name: wave32 branches ignore the high dwords
    not_on: [gfx90a, gfx942, gfx950]
    asm: |
      s_cbranch_scc0 1
      s_mov_b32 s0, 1
      s_cbranch_scc1 1
      s_mov_b32 s1, 1
      s_cbranch_vccz 1
      s_mov_b32 s2, 1
      s_cbranch_vccnz 1
      s_mov_b32 s3, 1
      s_cbranch_execz 1
      s_mov_b32 s4, 1
      s_cbranch_execnz 1
      s_mov_b32 s5, 1
    in: {vcc_hi: 1, exec: 0, exec_hi: 1}
    out: {s0-5: [0, 1, 0, 1, 0, 1]}
  - name: wave64 branches see the high dwords
    wave: 64
    asm: |
      s_cbranch_scc0 1
      s_mov_b32 s0, 1
      s_cbranch_scc1 1
      s_mov_b32 s1, 1
      s_cbranch_vccz 1
      s_mov_b32 s2, 1
      s_cbranch_vccnz 1
      s_mov_b32 s3, 1
      s_cbranch_execz 1
      s_mov_b32 s4, 1
      s_cbranch_execnz 1
      s_mov_b32 s5, 1
    in: {vcc_hi: 1, exec: 0x100000000, scc: 1}
    out: {s0-5: [1, 0, 1, 0, 1, 0]}
  - name: debugger branches are not taken
    not_on: [gfx1201, gfx1250]
    asm: |
      s_cbranch_cdbgsys end
      s_cbranch_cdbguser end
      s_cbranch_cdbgsys_or_user end
      s_cbranch_cdbgsys_and_user end
      s_mov_b32 s0, 1
      end:
    out: {s0: 1}
  - name: s_getpc_b64 gives the next address
    asm: s_getpc_b64 s[0:1]
    out: {s0-1: 0x10004}
  - name: s_call_b64 returns through s_setpc_b64
    asm: |
      s_call_b64 s[0:1], 2
      s_mov_b32 s2, s3
      s_endpgm
      s_mov_b32 s3, 7
      s_setpc_b64 s[0:1]
    out: {s0-3: [0x10004, 0, 7, 7]}
  - name: s_swappc_b64 reads before it writes
    asm: |
      s_swappc_b64 s[0:1], s[0:1]
      s_mov_b32 s2, 1
    in: {s0-1: 0x10008}
    out: {s0-1: 0x10004}
  - name: s_setpc_b64 outside the code faults
    fault: memory
    asm: s_setpc_b64 s[0:1]
    in: {s0-1: 0x900000}
  - name: s_endpgm_saved ends the wave
    asm: |
      s_endpgm_saved
      s_mov_b32 s0, 1
  - name: s_trap 3 goes on, as ROCr's handler does with no debugger
    asm: |
      s_trap 3
      s_mov_b32 s0, 7
    out: {s0: 7}
  - name: s_trap faults
    fault: trap
    asm: s_trap 2
  - name: s_sethalt is unsupported
    fault: unsupported
    asm: s_sethalt 1
  - name: a lone wave passes barriers and sleeps
    asm: |
      s_barrier
      s_sleep 1
      s_barrier
      s_mov_b32 s0, 1
    out: {s0: 1}
  - name: waits and hints change nothing
    not_on: [gfx90a, gfx942, gfx950, gfx1250]
    asm: |
      s_nop 3
      s_version 6
      s_clause 1
      s_delay_alu 1
      s_waitcnt 0
      s_waitcnt_vscnt null, 0
      s_waitcnt_vmcnt null, 0
      s_waitcnt_expcnt null, 0
      s_waitcnt_lgkmcnt null, 0
      s_waitcnt_depctr 0
      s_wait_idle
      s_wait_event 0
      s_wakeup
      s_setprio 1
      s_set_inst_prefetch_distance 1
      s_icache_inv
      s_incperflevel 1
      s_decperflevel 1
      s_ttracedata
      s_ttracedata_imm 1
      s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
      s_mov_b32 s0, 1
    out: {s0: 1}
  - name: an interrupt that nobody hears changes nothing
    asm: |
      s_sendmsg sendmsg(MSG_INTERRUPT)
      s_mov_b32 s0, 1
    out: {s0: 1}
  - name: s_sendmsg refuses a graphics message
    fault: unsupported
    asm: s_sendmsg sendmsg(MSG_GS_ALLOC_REQ)
  - name: the clock does not run backwards
    not_on: [gfx90a, gfx942, gfx950]
    asm: |
      s_sendmsg_rtn_b64 s[0:1], sendmsg(MSG_RTN_GET_REALTIME)
      s_sendmsg_rtn_b32 s2, sendmsg(MSG_RTN_GET_REALTIME)
      s_sub_u32 s2, s2, s0
      s_cmp_ge_i32 s2, 0
      s_cselect_b32 s2, 1, 0
      s_cmp_lg_u64 s[0:1], 0
      s_mov_b64 s[0:1], 0
    out: {s2: 1, scc: 1}
  - name: s_round_mode and s_denorm_mode set their own bits
    not_on: [gfx90a, gfx942, gfx950]
    asm: |
      s_round_mode 6
      s_denorm_mode 9
    out: {mode: 0x396}
  - name: s_getreg_b32 reads a field of MODE
    asm: |
      s_getreg_b32 s0, hwreg(HW_REG_MODE)
      s_getreg_b32 s1, hwreg(HW_REG_MODE, 2, 4)
    out: {s0: 0x3f0, s1: 12}
  - name: s_setreg_b32 writes a field of MODE
    asm: |
      s_setreg_b32 hwreg(HW_REG_MODE, 2, 4), s0
      s_getreg_b32 s1, hwreg(HW_REG_MODE)
    in: {s0: 0xf1}
    out: {mode: 0x3c4, s1: 0x3c4}
  - name: s_setreg_imm32_b32 writes a field of MODE
    asm: s_setreg_imm32_b32 hwreg(HW_REG_MODE, 9, 1), 0
    out: {mode: 0x1f0}
  - name: s_getreg_b32 reads STATUS and the apertures
    not_on: [gfx1201, gfx1250]
    asm: |
      s_getreg_b32 s0, hwreg(HW_REG_STATUS, 0, 11)
      s_getreg_b32 s1, hwreg(HW_REG_SH_MEM_BASES)
    in: {scc: 1}
    out: {s0: 0x401, s1: 0x10002}
  - name: s_getreg_b32 finds no exception recorded
    targets: [gfx1100, gfx1151, gfx90a, gfx942]
    asm: s_getreg_b32 s0, hwreg(HW_REG_TRAPSTS)
    in: {s0: -1}
    out: {s0: 0}
  - name: s_getreg_b32 finds no exception recorded or enabled on RDNA4
    targets: [gfx1201]
    asm: |
      s_getreg_b32 s0, hwreg(17)
      s_getreg_b32 s1, hwreg(18)
      s_getreg_b32 s2, hwreg(19)
    in: {s0-2: [-1, -1, -1]}
    out: {s0-2: [0, 0, 0]}
  - name: s_getreg_b32 finds scratch at 0
    targets: [gfx1100, gfx1151, gfx1201]
    asm: |
      s_getreg_b32 s0, hwreg(20)
      s_getreg_b32 s1, hwreg(21)
    in: {s0-1: -1}
    out: {s0-1: 0}
  - name: s_getreg_b32 refuses a reserved register
    fault: unsupported
    asm: s_getreg_b32 s0, hwreg(63)
  - name: s_setreg_b32 refuses other registers
    fault: unsupported
    asm: s_setreg_b32 hwreg(HW_REG_TRAPSTS), s0
  - name: s_and_saveexec_b32 clears SCC when no lane is left
    not_on: [gfx90a, gfx942, gfx950]
    asm: s_and_saveexec_b32 s0, 0
    in: {scc: 1, exec_hi: 3}
    out: {s0: -1, exec: 0, scc: 0}
  - name: s_and_saveexec_b32
    not_on: [gfx90a, gfx942, gfx950]
    asm: s_and_saveexec_b32 s0, s0
    in: {s0: 12, exec: 10}
    out: {s0: 10, exec: 8, scc: 1}
  - name: s_and_saveexec_b64
    wave: 64
    asm: s_and_saveexec_b64 s[0:1], s[0:1]
    in: {s0-1: [12, 12], exec: [10, 10]}
    out: {s0-1: [10, 10], exec: [8, 8], scc: 1}
  - name: s_or_saveexec_b32
    not_on: [gfx90a, gfx942, gfx950]
    asm: s_or_saveexec_b32 s0, s0
    in: {s0: 12, exec: 10}
    out: {s0: 10, exec: 14, scc: 1}
  - name: s_or_saveexec_b64
    wave: 64
    asm: s_or_saveexec_b64 s[0:1], s[0:1]
    in: {s0-1: [12, 12], exec: [10, 10]}
    out: {s0-1: [10, 10], exec: [14, 14], scc: 1}
  - name: s_xor_saveexec_b32
    not_on: [gfx90a, gfx942, gfx950]
    asm: s_xor_saveexec_b32 s0, s0
    in: {s0: 12, exec: 10}
    out: {s0: 10, exec: 6, scc: 1}
  - name: s_xor_saveexec_b64
    wave: 64
    asm: s_xor_saveexec_b64 s[0:1], s[0:1]
    in: {s0-1: [12, 12], exec: [10, 10]}
    out: {s0-1: [10, 10], exec: [6, 6], scc: 1}
  - name: s_nand_saveexec_b32
    not_on: [gfx90a, gfx942, gfx950]
    asm: s_nand_saveexec_b32 s0, s0
    in: {s0: 12, exec: 10}
    out: {s0: 10, exec: -9, scc: 1}
  - name: s_nand_saveexec_b64
    wave: 64
    asm: s_nand_saveexec_b64 s[0:1], s[0:1]
    in: {s0-1: [12, 12], exec: [10, 10]}
    out: {s0-1: [10, 10], exec: [-9, -9], scc: 1}
  - name: s_nor_saveexec_b32
    not_on: [gfx90a, gfx942, gfx950]
    asm: s_nor_saveexec_b32 s0, s0
    in: {s0: 12, exec: 10}
    out: {s0: 10, exec: -15, scc: 1}
  - name: s_nor_saveexec_b64
    wave: 64
    asm: s_nor_saveexec_b64 s[0:1], s[0:1]
    in: {s0-1: [12, 12], exec: [10, 10]}
    out: {s0-1: [10, 10], exec: [-15, -15], scc: 1}
  - name: s_xnor_saveexec_b32
    not_on: [gfx90a, gfx942, gfx950]
    asm: s_xnor_saveexec_b32 s0, s0
    in: {s0: 12, exec: 10}
    out: {s0: 10, exec: -7, scc: 1}
  - name: s_xnor_saveexec_b64
    wave: 64
    asm: s_xnor_saveexec_b64 s[0:1], s[0:1]
    in: {s0-1: [12, 12], exec: [10, 10]}
    out: {s0-1: [10, 10], exec: [-7, -7], scc: 1}
  - name: s_and_not1_saveexec_b32
    not_on: [gfx90a, gfx942, gfx950]
    asm: s_and_not1_saveexec_b32 s0, s0
    in: {s0: 12, exec: 10}
    out: {s0: 10, exec: 4, scc: 1}
  - name: s_and_not1_saveexec_b64
    not_on: [gfx90a, gfx942, gfx950]
    wave: 64
    asm: s_and_not1_saveexec_b64 s[0:1], s[0:1]
    in: {s0-1: [12, 12], exec: [10, 10]}
    out: {s0-1: [10, 10], exec: [4, 4], scc: 1}
  - name: s_and_not1_wrexec_b32
    not_on: [gfx90a, gfx942, gfx950]
    asm: s_and_not1_wrexec_b32 s0, s0
    in: {s0: 12, exec: 10}
    out: {s0: 4, exec: 4, scc: 1}
  - name: s_and_not1_wrexec_b64
    not_on: [gfx90a, gfx942, gfx950]
    wave: 64
    asm: s_and_not1_wrexec_b64 s[0:1], s[0:1]
    in: {s0-1: [12, 12], exec: [10, 10]}
    out: {s0-1: [4, 4], exec: [4, 4], scc: 1}
  - name: s_or_not1_saveexec_b32
    not_on: [gfx90a, gfx942, gfx950]
    asm: s_or_not1_saveexec_b32 s0, s0
    in: {s0: 12, exec: 10}
    out: {s0: 10, exec: -3, scc: 1}
  - name: s_or_not1_saveexec_b64
    not_on: [gfx90a, gfx942, gfx950]
    wave: 64
    asm: s_or_not1_saveexec_b64 s[0:1], s[0:1]
    in: {s0-1: [12, 12], exec: [10, 10]}
    out: {s0-1: [10, 10], exec: [-3, -3], scc: 1}
  - name: s_and_not0_saveexec_b32
    not_on: [gfx90a, gfx942, gfx950]
    asm: s_and_not0_saveexec_b32 s0, s0
    in: {s0: 12, exec: 10}
    out: {s0: 10, exec: 2, scc: 1}
  - name: s_and_not0_saveexec_b64
    not_on: [gfx90a, gfx942, gfx950]
    wave: 64
    asm: s_and_not0_saveexec_b64 s[0:1], s[0:1]
    in: {s0-1: [12, 12], exec: [10, 10]}
    out: {s0-1: [10, 10], exec: [2, 2], scc: 1}
  - name: s_and_not0_wrexec_b32
    not_on: [gfx90a, gfx942, gfx950]
    asm: s_and_not0_wrexec_b32 s0, s0
    in: {s0: 12, exec: 10}
    out: {s0: 2, exec: 2, scc: 1}
  - name: s_and_not0_wrexec_b64
    not_on: [gfx90a, gfx942, gfx950]
    wave: 64
    asm: s_and_not0_wrexec_b64 s[0:1], s[0:1]
    in: {s0-1: [12, 12], exec: [10, 10]}
    out: {s0-1: [2, 2], exec: [2, 2], scc: 1}
  - name: s_or_not0_saveexec_b32
    not_on: [gfx90a, gfx942, gfx950]
    asm: s_or_not0_saveexec_b32 s0, s0
    in: {s0: 12, exec: 10}
    out: {s0: 10, exec: -5, scc: 1}
  - name: s_or_not0_saveexec_b64
    not_on: [gfx90a, gfx942, gfx950]
    wave: 64
    asm: s_or_not0_saveexec_b64 s[0:1], s[0:1]
    in: {s0-1: [12, 12], exec: [10, 10]}
    out: {s0-1: [10, 10], exec: [-5, -5], scc: 1}
