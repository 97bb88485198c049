"""Parses AMD's pseudocode into nested tuples, each led by the name of its kind."""

import re
from functools import cache

TOKEN = re.compile(
    r"""\s*(?:
      (?P<type>\d+'(?:BF|[BFIU]))
    | (?P<number>(?:\d+')?(?:0x[0-9a-f]+|\d+\.\d+|\d+)(?:ULL|LL|U|F)?)
    | (?P<name>[A-Za-z_]\w*)
    | (?P<sign>\*\*|<<|>>|<=|>=|==|!=|<>|&&|\|\||[-+]=|\+:|\S))""",
    re.VERBOSE,
)
LOOSEST_FIRST = ["||", "&&", "|", "^", "&", "== != <>", "< <= > >=", "<< >>", "+ -", "* / %", "**"]
BINDING = {sign: level for level, signs in enumerate(LOOSEST_FIRST) for sign in signs.split()}
CLOSERS = {"elsif", "else", "endif", "endfor", ")", ""}


class UnreadableError(Exception):
    """The text is prose, or uses a name that neither it nor this evaluator defines."""


class Parser:
    def __init__(self, text):
        found = TOKEN.finditer(re.sub(r"//.*", "", text))
        self.tokens = [(match.lastgroup, match[match.lastgroup]) for match in found]
        self.position = 0

    def peek(self):
        return self.tokens[self.position][1] if self.position < len(self.tokens) else ""

    def take(self):
        if not self.peek():
            raise UnreadableError("the text ends early")
        self.position += 1
        return self.tokens[self.position - 1]

    def accept(self, text):
        found = self.peek() == text
        self.position += found
        return found

    def expect(self, text):
        if not self.accept(text):
            raise UnreadableError(f"expected {text!r}, not {self.peek()!r}")

    def until(self, closer, rule):
        result = rule()
        self.expect(closer)
        return result

    def block(self):
        statements = []
        while self.peek() not in CLOSERS:
            if not self.accept(";"):
                statements.append(self.statement())
        return ("block", *statements)

    def statement(self):
        if self.accept("if"):
            return self.until("endif", self.conditional)
        if self.accept("for"):
            counter = self.until("in", self.take)[1]
            first, last = self.until(":", self.expression), self.until("do", self.expression)
            return ("for", counter, first, last, self.until("endfor", self.block))
        if self.accept("declare"):
            name = self.until(":", self.take)[1]
            self.take()
            if self.accept("["):
                self.until("]", self.expression)
                return ("array", name)
            return ("block",)
        if self.accept("break"):
            return ("break",)
        if self.accept("return"):
            return ("return", self.expression())
        return self.assignment()

    def conditional(self):
        condition, then = self.until("then", self.expression), self.block()
        if self.accept("elsif"):
            return ("choose", condition, then, self.conditional())
        return ("choose", condition, then, self.block() if self.accept("else") else ("block",))

    def assignment(self):
        left = self.expression()
        if self.peek() in ("+=", "-="):
            return ("assign", left, ("binary", self.take()[1][0], left, self.expression()))
        return ("assign", left, self.assignment()) if self.accept("=") else left

    def expression(self):
        condition = self.binary(0)
        if self.accept("?"):
            return ("choose", condition, self.until(":", self.expression), self.expression())
        return condition

    def binary(self, level):
        left = self.unary()
        while BINDING.get(self.peek(), -1) >= level:
            sign = self.take()[1]
            left = ("binary", sign, left, self.binary(BINDING[sign] + 1))
        return left

    def unary(self):
        if self.peek() in ("-", "+", "!", "~"):
            return ("unary", self.take()[1], self.unary())
        node = self.primary()
        while self.peek() in (".", "["):
            node = ("view", node, self.take()[1]) if self.accept(".") else self.subscript(node)
        return node

    def subscript(self, node):
        self.expect("[")
        first = self.expression()
        if self.accept(":"):
            return ("slice", node, first, self.until("]", self.expression))
        if self.accept("+:"):
            end = ("binary", "+", first, self.until("]", self.expression))
            return ("slice", node, ("binary", "-", end, ("number", "1")), first)
        self.expect("]")
        return ("index", node, first)

    def items(self, closer):
        items = []
        while not self.accept(closer):
            if items:
                self.expect(",")
            items.append(self.expression())
        return items

    def primary(self):
        kind, text = self.take()
        if kind == "number":
            return ("number", text)
        if kind == "type":
            width, letters = text.split("'")
            self.expect("(")
            return ("view", self.until(")", self.expression), letters.lower() + width)
        if text == "(":
            return self.until(")", self.expression)
        if text == "{":
            return ("join", *self.items("}"))
        if kind != "name":
            raise UnreadableError(f"unexpected {text!r}")
        if not self.accept("("):
            return ("name", text)
        arguments = self.items(")")
        if text != "lambda":
            return ("call", text, *arguments)
        self.expect("(")
        return ("lambda", tuple(name for _, name in arguments), self.until(")", self.block))


@cache
def parse(text):
    parser = Parser(text)
    return parser.until("", parser.block)
