"""Assembles a written-out wave32 kernel, whose arguments are at s[0:1]."""

from bench.harness.assembly import kernel_source


def assemble(device, lines, *more_directives, vgprs, sgprs):
    directives = [".amdhsa_user_sgpr_kernarg_segment_ptr 1", ".amdhsa_wavefront_size32 1"]
    directives += [f".amdhsa_next_free_vgpr {vgprs}", f".amdhsa_next_free_sgpr {sgprs}"]
    return device.assemble(kernel_source(lines, [*directives, *more_directives])).kernel()
