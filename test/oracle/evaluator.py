"""Turns parsed pseudocode into closures, each called with a `Run` and the local variables."""

from functools import cache

from .functions import CONSTANTS, function_named
from .syntax import UnreadableError, parse
from .values import BINARY, TRUTH, UNARY, Integer, bits_of, literal, type_named

UNSET = Integer(0, 0)
# Their fields are looked up whole, as in "WAVE_MODE.IEEE".
RECORDS = {"WAVE_MODE", "WAVE_STATUS", "TRAPSTS", "INST"}


class Break(Exception):
    pass


class Return(Exception):
    pass


@cache
def program(text):
    return closure(parse(text))


def closure(node):
    return BUILDERS[node[0]](*node[1:])


def file_place(node):
    """For `MEM[a]`, `SGPR[n]` or `VGPR[lane][n]`, the file's name and the subscripts."""
    subscripts = []
    while node[0] == "index":
        subscripts.insert(0, node[2])
        node = node[1]
    depth = {"MEM": 1, "SGPR": 1, "VGPR": 2}.get(node[1]) if node[0] == "name" else None
    return (node[1], [closure(each) for each in subscripts]) if depth == len(subscripts) else None


def file_reader(file, subscripts, width):
    return lambda run, local: run.load((file, *[s(run, local).n for s in subscripts]), width)


def build_number(text):
    value = literal(text)
    return lambda run, local: value


def build_name(name):
    def read(run, local):
        if name in local:
            return local[name]
        if name in run.operands:
            return run.operands[name].read(run)
        if name in CONSTANTS:
            return CONSTANTS[name]
        raise UnreadableError(f"nothing defines {name}")

    return read


def record_field(node):
    if node[0] == "view" and node[1][0] == "name" and node[1][1] in RECORDS:
        return f"{node[1][1]}.{node[2]}"
    return None


def build_view(inner, name):
    if field := record_field(("view", inner, name)):
        return build_name(field)
    width, view = type_named(name)
    place = file_place(inner)
    get = file_reader(*place, width) if place else closure(inner)
    return lambda run, local: view(run, get(run, local))


def build_index(inner, subscript):
    if place := file_place(("index", inner, subscript)):
        return file_reader(*place, 32)
    get, index = closure(inner), closure(subscript)

    def read(run, local):
        whole, i = get(run, local), index(run, local).n
        if type(whole) is not dict:
            return TRUTH[whole.n >> i & 1]
        if i not in whole:
            raise UnreadableError(f"nothing defines the elements of {inner[1]}")
        return whole[i]

    return read


def without_view(node):
    """A slice may reach past the view before it, as `S0.u32[63 : 32]` does."""
    return (
        node[1] if node[0] == "view" and node[1][0] == "name" and not record_field(node) else node
    )


def build_slice(inner, first, last):
    get, first, last = closure(without_view(inner)), closure(first), closure(last)

    def read(run, local):
        high, low = first(run, local).n, last(run, local).n
        width = abs(high - low) + 1
        n = get(run, local).n >> min(high, low) & (1 << width) - 1
        return Integer(n if high >= low else int(f"{n:0{width}b}"[::-1], 2), width)

    return read


def build_join(*nodes):
    parts = [closure(node) for node in nodes]

    def read(run, local):
        n = width = 0
        for part in parts:
            value = part(run, local)
            n, width = n << value.width | bits_of(value), width + value.width
        return Integer(n, width)

    return read


def build_unary(sign, node):
    apply, get = UNARY[sign], closure(node)
    return lambda run, local: apply(get(run, local))


def build_binary(sign, left, right):
    # CDNA's min and max tell zeros apart by comparing with +0.0 and -0.0.
    is_signed_zero = sign == "==" and right[0] == "unary" and right[2] == ("number", "0.0")
    left, right = closure(left), closure(right)
    if is_signed_zero:
        return lambda run, local: TRUTH[left(run, local).n == right(run, local).n]
    if sign == "&&":
        return lambda run, local: TRUTH[bool(left(run, local).n and right(run, local).n)]
    if sign == "||":
        return lambda run, local: TRUTH[bool(left(run, local).n or right(run, local).n)]
    apply = BINARY[sign]
    return lambda run, local: apply(run, left(run, local), right(run, local))


def build_choose(*nodes):
    condition, then, otherwise = map(closure, nodes)
    return lambda run, local: (then if condition(run, local).n else otherwise)(run, local)


def build_block(*nodes):
    statements = [closure(node) for node in nodes]

    def execute(run, local):
        value = None
        for statement in statements:
            value = statement(run, local)
        return value

    return execute


def build_for(counter, *nodes):
    first, last, body = map(closure, nodes)

    def execute(run, local):
        try:
            for i in range(first(run, local).n, last(run, local).n + 1):
                local[counter] = Integer(i, 32, True)
                body(run, local)
        except Break:
            pass

    return execute


def build_break():
    def execute(run, local):
        raise Break

    return execute


def build_return(node):
    get = closure(node)

    def execute(run, local):
        raise Return(get(run, local))

    return execute


def build_array(name):
    def execute(run, local):
        if name not in run.operands:
            local[name] = {}

    return execute


def build_lambda(parameters, node):
    body = closure(node)

    def function(run, *arguments):
        try:
            return body(run, dict(zip(parameters, arguments, strict=True)))
        except Return as result:
            return result.args[0]

    return lambda run, local: function


def build_call(name, *nodes):
    arguments, known = [closure(node) for node in nodes], function_named(name)

    def instruction(run, *sources):
        body = program(run.text_of(name))
        local = {f"S{i}": value for i, value in enumerate(sources)}
        local |= {"D0": UNSET, "SIMM16": sources[0]}
        body(run, local)
        return local["D0"]

    def call(run, local):
        function = known or local.get(name, instruction)
        return function(run, *[argument(run, local) for argument in arguments])

    return call


def build_assign(target, source):
    get, put = closure(source), writer(target)

    def execute(run, local):
        value = get(run, local)
        put(run, local, value)
        return value

    return execute


def writer(node):
    """A closure that stores its third argument in the place that `node` names."""
    if node[0] == "name" or record_field(node):
        return name_writer(record_field(node) or node[1])
    if place := file_place(node):
        return file_writer(*place, 32)
    if node[0] not in WRITERS:
        raise UnreadableError(f"an assignment to a {node[0]}")
    return WRITERS[node[0]](*node[1:])


def name_writer(name):
    def write(run, local, value):
        if name not in local and name in run.operands:
            run.operands[name].write(run, value)
        elif "." in name:
            raise UnreadableError(f"nothing defines {name}")
        else:
            local[name] = value

    return write


def file_writer(file, subscripts, width):
    def write(run, local, value):
        run.store((file, *[s(run, local).n for s in subscripts]), width, value.n)

    return write


def old_value(node):
    """As `closure`, but a variable that is assigned in parts starts empty."""
    get = closure(node)
    if node[0] != "name":
        return get
    name = node[1]
    return lambda run, local: get(run, local) if name in local or name in run.operands else UNSET


def replaced(whole, low, width, value):
    mask = (1 << width) - 1 << low
    return Integer(whole.n & ~mask | value.n << low & mask, max(whole.width, low + width))


def view_writer(inner, name):
    width, view = type_named(name)
    place = file_place(inner)
    if place or inner[0] == "slice":
        put = file_writer(*place, width) if place else writer(inner)
        return lambda run, local, value: put(run, local, view(run, value))
    get, put = old_value(inner), writer(inner)

    def write(run, local, value):
        whole, value = get(run, local), view(run, value)
        put(run, local, value if whole.width <= width else replaced(whole, 0, width, value))

    return write


def index_writer(inner, subscript):
    get, put, index = old_value(inner), writer(inner), closure(subscript)

    def write(run, local, value):
        whole, i = get(run, local), index(run, local).n
        if type(whole) is dict:
            whole[i] = value
        else:
            put(run, local, replaced(whole, i, 1, value))

    return write


def slice_writer(inner, first, last):
    inner, first, last = without_view(inner), closure(first), closure(last)
    get, put = old_value(inner), writer(inner)

    def write(run, local, value):
        high, low = first(run, local).n, last(run, local).n
        put(run, local, replaced(get(run, local), low, high - low + 1, value))

    return write


def join_writer(*nodes):
    if any(node[0] != "view" for node in nodes):
        raise UnreadableError("an assignment to parts of unknown width")
    parts = [(type_named(node[2])[0], writer(node)) for node in reversed(nodes)]

    def write(run, local, value):
        n = value.n
        for width, put in parts:
            put(run, local, Integer(n, width))
            n >>= width

    return write


WRITERS = {"view": view_writer, "index": index_writer, "slice": slice_writer, "join": join_writer}
BUILDERS = {
    "number": build_number,
    "name": build_name,
    "view": build_view,
    "index": build_index,
    "slice": build_slice,
    "join": build_join,
    "unary": build_unary,
    "binary": build_binary,
    "choose": build_choose,
    "block": build_block,
    "for": build_for,
    "break": build_break,
    "return": build_return,
    "array": build_array,
    "lambda": build_lambda,
    "call": build_call,
    "assign": build_assign,
}
