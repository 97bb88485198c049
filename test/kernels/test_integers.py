"""Integer operators and builtins of every width, against PoCL."""

from .operands import DTYPES, INTEGERS
from .table import Row, check_table

# {T} is the operand type and {W} an unsigned type that is not promoted.
OPERATORS = """
({W})a + b ; ({W})a - b ; ({W})a * b ; ({W})a * b + c ; ({W})a + b + c ; -({W})a ; ({W})a * 1000
a & b ; a | b ; a ^ b ; ~a ; a & ~b ; a | ~b ; ~(a ^ b) ; ~(a & b) ; ~(a | b) ; a ^ b ^ c
a | b | c ; (a & b) | c ; ({W})(a ^ b) + c ; (({W})a << 3) + b ; (({W})a + b) << 2
({W})a << (b & {last}) ; a >> (b & {last}) ; (({W})a << 5) | b ; (a >> 2) & 31
({T})(({W})a << 2) >> 5 ; (a >> (b & 7)) & ((1 << (c & 7)) - 1) ; a | (({W})1 << (b & {last}))
a / {divisor} ; a % {divisor} ; a / 7 ; a % 10 ; a / 16
a < b ; a <= b ; a == b ; a != 3 ; a > 100 ; a >= b ? c : a ; a && (b || !c)
(({W})a + (a < b)) - (b < c)
"""
BUILTINS = """
abs(a) ; abs_diff(a, b) ; add_sat(a, b) ; sub_sat(a, b) ; hadd(a, b) ; rhadd(a, b)
min(a, b) ; max(a, b) ; min(min(a, b), c) ; max(max(a, b), c) ; max(min(a, b), c)
min(max(a, b), c) ; clamp(a, min(b, c), max(b, c)) ; clamp(a, ({T})3, ({T})100)
clz(a) ; popcount(a) ; a ? __builtin_ctzl(a) : 99 ; __builtin_bitreverse{bits}(a)
mul_hi(a, b) ; rotate(a, b) ; bitselect(a, b, c) ; select(a, b, c)
"""
WORDS = """
mul24(a >> 8, b >> 8) ; mad24(a >> 20, b >> 16, c >> 2) ; (long)(a >> 8) * (b >> 8) >> 32
((ulong)a * b + c) >> 20 ; upsample(a, (uint)b) >> (c & 31) ; __builtin_bswap32(a)
mad_sat(a, b, c) ; (a & 0xffff) | ((uint)b << 16) ; ((uint)a >> 16) | (b & 0xffff0000)
(a & 0xff00) | ((uint)b >> 24) | ((uint)c << 16) ; (int)(char)a + (short)b + (char)(c >> 8)
abs_diff(a, b) + c ; ((1u << (b & 31)) - 1) << (c & 31) ; (({W})a << 1) + b ; (({W})a << 4) + c
(a >> 9) & 1 ? b : c ; a == 1000 ? b : c ; a < 3000 ? c : b
"""
# {a}, {b} and {c} are the operands' bits as vectors of type {V}.
PACKED = """
min({a}, {b}) ; max({a}, {b}.{reversed}) ; add_sat({a}, {b}) ; sub_sat({a}, {b}) ; abs({a})
{a} >> {b} ; {a} >> 3 ; {a} < {b} ; select({a}, {b}, {c}) ; {a}.{reversed} ^ {b}
"""
PACKED_UNSIGNED = "{a} + {b} ; {a} - {b}.{reversed} ; {a} * {b} ; {a} * {b} + {c} ; {a} << {b}"


def _split(text):
    return [part.strip() for line in text.strip().splitlines() for part in line.split(";")]


def _rows(type_name, text):
    bits = 8 * DTYPES[type_name].itemsize
    overflows = f"b == -1 && a == ({type_name})(1ul << {bits - 1})"
    fields = {
        "T": type_name,
        "W": "ulong" if bits == 64 else "uint",
        "bits": bits,
        "last": bits - 1,
        "divisor": f"(b == 0 || ({overflows}) ? 1 : b)",
    }
    return [Row(expression.format(**fields)) for expression in _split(text)]


def _sections(type_names):
    return {
        name: _rows(name, OPERATORS + BUILTINS.lstrip() + (WORDS.lstrip() if "int" in name else ""))
        for name in type_names
    }


NARROW = _sections(name for name in INTEGERS if DTYPES[name].itemsize < 4)
WIDE = _sections(name for name in INTEGERS if DTYPES[name].itemsize >= 4)


def test_8_and_16_bits(device):
    check_table(device, NARROW)


def test_32_and_64_bits(device):
    check_table(device, WIDE)


def test_32_and_64_bits_on_the_scalar_unit(device):
    check_table(device, WIDE, uniform=True)


def _dot(vector):
    """The shape that clang turns into a dot-product instruction."""
    return " + ".join(["c", *(f"as_{vector}(a).{e} * as_{vector}(b).{e}" for e in "xyzw")])


def test_packed_vectors(device):
    rows = [Row(_dot("char4")), Row(_dot("uchar4"))]
    for vector in ("char4", "uchar4", "short2", "ushort2"):
        fields = {name: f"as_{vector}({name})" for name in "abc"}
        fields["reversed"] = "wzyx" if vector.endswith("4") else "yx"
        expressions = _split(PACKED) + (_split(PACKED_UNSIGNED) if vector[0] == "u" else [])
        rows += [Row(f"as_uint({expression.format(**fields)})") for expression in expressions]
    check_table(device, {"uint": rows})
    check_table(device, {"uint": rows}, uniform=True)
