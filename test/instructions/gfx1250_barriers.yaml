# One wave is neither a workgroup nor in a cluster. test/python has the barriers at work.
version: 1
source: worked from sections 2.3 and 5.6 of AMD's manual
targets: [gfx1250]
cases:
  - name: a lone wave has no named barriers
    asm: |
      s_barrier_init m0
      s_barrier_join m0
      s_barrier_signal m0
      s_barrier_signal_isfirst 1
      s_barrier_wait 1
      s_barrier_wait 1
      s_wakeup_barrier 1
      s_get_barrier_state s0, m0
      s_get_barrier_state s1, -2
      s_getreg_b32 s2, hwreg(HW_REG_STATE_PRIV, 3, 6)
    in: {m0: 0x20001, s0-2: [9, 9, 9]}
    out: {s0-2: [0, 0, 0]}
  - name: a wave that has joined none is not the last to leave
    asm: s_barrier_leave
    in: {scc: 1}
    out: {scc: 0}
  - name: outside a cluster, its barriers do nothing
    asm: |
      s_barrier_signal -3
      s_barrier_signal_isfirst -3
      s_barrier_signal -4
      s_barrier_wait -3
      s_barrier_wait -4
      s_sendmsg_rtn_b32 s0, 0x88
      s_getreg_b32 s1, hwreg(28)
    in: {s0-1: -1}
    out: {s0-1: 0}
  - name: there is no barrier -5
    asm: s_barrier_signal -5
    fault: unsupported
