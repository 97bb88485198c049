"""A seeded generator of OpenCL C programs whose every output bit is defined.

Arithmetic that could overflow is unsigned, divisors and shifts are guarded, loops are bounded,
floats are not contracted, and no NaN's bits reach an integer.
"""

import random

from .operands import DTYPES, INTEGERS

BLOCK = 80
TYPES = [*INTEGERS, "int", "uint", "float", "float", "double"]
VARIABLES = 8
OUTPUTS = VARIABLES + 1
ARRAY = 12
PROLOGUE = """\
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF
static long from_float(float x) { return fabs(x) < 1e9f ? (int)x : x == x ? as_int(x) : 0; }
static long from_double(double x) { return fabs(x) < 1e18 ? (long)x : x == x ? as_long(x) : 0; }
static ulong bits_float(float x) { return x == x ? as_uint(x) : 0; }
static ulong bits_double(double x) { return x == x ? as_ulong(x) : 0; }
"""
INTEGER_FORMS = [
    *(f"({{W}}){{a}} {operator} ({{W}}){{b}}" for operator in "+-*+-*&|^"),
    "({W}){a} << ({b} & {last})",
    "{a} >> ({b} & {last})",
    # Clang 22 miscompiles 0xfffffffcu / x for a narrow x as a 24-bit division, so unsigned
    # dividends lose their top bit.
    "({a} >> {is_unsigned}) / (({b} & {positive}) | 1)",
    "({a} >> {is_unsigned}) % (({b} & {positive}) | 1)",
    "~{a}",
    *(f"{name}({{a}}, {{b}})" for name in ("min", "max", "add_sat", "sub_sat", "mul_hi", "rotate")),
    "clz({a})",
    "popcount({a})",
]
FLOAT_FORMS = [
    *(f"{{a}} {operator} {{b}}" for operator in "+-*+-*/"),
    "__builtin_fma{suffix}({a}, {b}, {c})",
    "__builtin_sqrt{suffix}(fabs({a}))",
    "-{a}",
    *(f"{name}({{a}})" for name in ("fabs", "floor", "rint")),
]


class _Generator:
    def __init__(self, seed, doubles):
        self.types = [t for t in TYPES if doubles or t != "double"]
        self.random = random.Random(seed)
        self.functions = []  # (name, result type, parameter types)
        self.variables = {}  # name: type

    def constant(self, t):
        if t not in INTEGERS:
            return f"({t}){self.random.choice([0.5, 1, -2, 4, self.random.uniform(-99, 99)]):.4f}f"
        bits = self.random.getrandbits(self.random.choice([2, 6, 16, 32, 64]))
        return f"({t}){self.random.choice(['', '~'])}{bits:#x}ul"

    def converted(self, text, source, t):
        is_to_integer = t in INTEGERS and source not in INTEGERS
        return f"({t})from_{source}({text})" if is_to_integer else f"({t})({text})"

    def leaf(self, t):
        kind = self.random.random()
        if kind < 0.15:
            return self.constant(t)
        if kind < 0.25:
            return f"({t})uniform"
        name = self.random.choice(list(self.variables))
        return self.converted(name, self.variables[name], t)

    def condition(self, depth):
        t = self.random.choice(self.types)
        if self.random.random() < 0.4:
            return f"({self.expression('uint', depth)} & {1 << self.random.randrange(4)})"
        relation = self.random.choice(["<", "<=", ">", ">=", "!="])
        text = f"({self.expression(t, depth)} {relation} {self.leaf(t)})"
        if self.random.random() < 0.2:
            return f"({text} {self.random.choice(['&&', '||'])} {self.condition(0)})"
        return text

    def element(self):
        return f"array[{self.leaf('uint')} % {ARRAY}]"

    def expression(self, t, depth):
        """Returns an expression of exactly the type `t`, with no side effects."""
        if depth == 0:
            return self.leaf(t)
        kind, depth = self.random.random(), depth - 1
        if kind < 0.1:
            a, b = self.expression(t, depth), self.expression(t, depth)
            return f"({t})({self.condition(0)} ? {a} : {b})"
        if kind < 0.18:
            return f"({t}){self.element()}"
        if kind < 0.26 and self.functions:
            name, result, parameters = self.random.choice(self.functions)
            arguments = ", ".join(self.leaf(parameter) for parameter in parameters)
            return self.converted(f"{name}(uniform, {arguments})", result, t)
        bits = 8 * DTYPES[t].itemsize
        text = self.random.choice(INTEGER_FORMS if t in INTEGERS else FLOAT_FORMS).format(
            a=self.expression(t, depth),
            b=self.expression(t, self.random.randint(0, depth)),
            c=self.leaf(t),
            W="ulong" if bits == 64 else "uint",
            last=bits - 1,
            is_unsigned=int(DTYPES[t].kind == "u"),
            positive=hex((1 << (bits - 1)) - 1),
            suffix="f" if t == "float" else "",
        )
        return f"({t})({text})"

    def block(self, count, depth, in_loop=False):
        lines = [line for _ in range(count) for line in self.statement(depth, in_loop)]
        return ["  " + line for line in lines]

    def statement(self, depth, in_loop):
        kind = self.random.random()
        if depth and kind < 0.2:
            then, otherwise = (self.block(n, depth - 1, in_loop) for n in (2, 1))
            return [f"if ({self.condition(1)}) {{", *then, "} else {", *otherwise, "}"]
        if depth and kind < 0.35:
            i, trips = f"i{depth}", f"{self.leaf('uint')} % 6"
            head = f"for (uint {i} = {trips}; {i} > 0; {i}--) {{"
            return [head, *self.block(3, depth - 1, True), "}"]
        if depth and kind < 0.4:
            lines = [f"switch ({self.leaf('uint')} % 5) {{"]
            for label in ("case 0:", "case 2:", "case 3:", "default:"):
                lines += [
                    label,
                    *self.block(1, 0, in_loop),
                    self.random.choice(["  break;", "  ;"]),
                ]
            return [*lines, "}"]
        if in_loop and kind < 0.5:
            return [f"if ({self.condition(0)}) {self.random.choice(['break', 'continue'])};"]
        if kind > 0.88:
            return [f"{self.element()} ^= {self.expression('uint', 2)};"]
        name, t = self.random.choice(list(self.variables.items()))
        # Mixing in the old value keeps earlier statements alive and the values varied.
        return [f"{name} {'^=' if t in INTEGERS else '+='} {self.expression(t, 2)};"]

    def declare(self, count):
        self.variables = {f"v{n}": self.random.choice(self.types) for n in range(count)}

    def array(self):
        first = self.converted("v0", self.variables["v0"], "uint")
        return [
            f"  {self.random.choice(['uint', 'short', 'uchar', 'ulong'])} array[{ARRAY}];",
            f"  for (uint k = 0; k < {ARRAY}; k++) array[k] = {first} * (k + 3) + k;",
        ]

    def function(self, name):
        self.declare(3)
        result = self.random.choice(self.types)
        parameters = ", ".join(f"{t} {variable}" for variable, t in self.variables.items())
        inlining = self.random.choice(["", "__attribute__((noinline)) "])
        lines = [f"{inlining}static {result} {name}(uint uniform, {parameters}) {{"]
        lines += [*self.array(), *self.block(3, 1), f"  return {self.expression(result, 2)};", "}"]
        self.functions.append((name, result, list(self.variables.values())))
        return lines

    def exchange(self):
        name, t = self.random.choice(list(self.variables.items()))
        received = f"({t})shared[{self.leaf('uint')} % {BLOCK}]"
        return [
            f"  shared[get_local_id(0)] = {self.expression('long', 1)};",
            "  barrier(CLK_LOCAL_MEM_FENCE);",
            f"  {name} {'^=' if t in INTEGERS else '-='} {received};",
            "  barrier(CLK_LOCAL_MEM_FENCE);",
        ]

    def kernel(self):
        self.declare(VARIABLES)
        lines = [
            "kernel void generated(global const long* restrict in, global ulong* restrict out) {",
            f"  local long shared[{BLOCK}];",
            "  uint i = get_global_id(0), uniform = in[get_group_id(0)];",
        ]
        for n, (name, t) in enumerate(self.variables.items()):
            value = f"in[i * {VARIABLES} + {n}]"
            lines.append(f"  {t} {name} = {value if t in INTEGERS else f'(short){value} / 64.0f'};")
        lines += [*self.array(), *self.block(6, 2), *self.exchange(), *self.block(6, 2)]
        for n, (name, t) in enumerate(self.variables.items()):
            bits = name if t in INTEGERS else f"bits_{t}({name})"
            lines.append(f"  out[i * {OUTPUTS} + {n}] = {bits};")
        return [*lines, f"  out[i * {OUTPUTS} + {VARIABLES}] = {self.element()};", "}"]


def generate(seed, doubles=True):
    """Returns the source of the kernel `generated`, for workgroups of BLOCK work-items."""
    generator = _Generator(seed, doubles)
    lines = [*generator.function("f0"), *generator.function("f1"), *generator.kernel()]
    return PROLOGUE + "\n".join(lines) + "\n"
