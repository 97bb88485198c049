"""Wraps instructions in a kernel with a descriptor."""


def kernel_source(body: str, directives: list[str]) -> str:
    descriptor = "\n".join(directives)
    return f"""
.text
.globl k
.p2align 8
.type k,@function
k:
{body}
.size k, .-k
.rodata
.p2align 6
.amdhsa_kernel k
{descriptor}
.end_amdhsa_kernel
"""
