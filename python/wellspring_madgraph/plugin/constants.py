"""The model's masses, widths and couplings, as C++ that computes them from the parameter card.

A coupling must be a constant times a power of g_s. It is computed at alpha_s = 1, and its power is
kept, so that no diagram depends on the scale of an event.
"""

import ast
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NoReturn

from .limits import refuse
from .text import identifier, quoted

STANDARD_FUNCTIONS = {
    *("sin", "cos", "tan", "asin", "acos", "atan"),
    *("sinh", "cosh", "tanh", "asinh", "acosh", "atanh"),
    *("exp", "log", "log10"),
}
PARTS = {"re": "real", "im": "imag", "abs": "abs", "arg": "arg", "phase": "arg"}
OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
COMPARISONS = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}


@dataclass(frozen=True)
class Term:
    code: str
    strong_power: Fraction = Fraction(0)


ZERO = Term("Value{}")
STRONG_INPUTS = {"aS": Term("Value{1}", Fraction(2)), "G": Term("Value{unit_g_s}", Fraction(1))}


def entry_name(block: str, indices: list[int]) -> str:
    return " ".join([block.lower(), *map(str, indices)])


def fixed_entries(model: Any) -> list[tuple[str, str | None, int]]:
    """What the model's restriction has fixed: an entry, the one that it follows, and the factor.
    Masses and widths are left out, as the particles' own are known."""
    rules = getattr(model, "rule_card", None)
    if rules is None:
        return []
    entries: list[tuple[str, str | None, int]] = []
    for factor, group in ((0, rules.zero), (1, rules.one)):
        entries += [(entry_name(block, own), None, factor) for block, own, _ in group]
    for factor, group in ((1, rules.identical), (-1, rules.opposite)):
        entries += [
            (entry_name(b, own), entry_name(b, other), factor) for b, own, other, _ in group
        ]
    return [entry for entry in entries if entry[0].split()[0] not in ("mass", "decay")]


class Constants:
    """Collects what the diagrams ask for, and only the parameters that this needs."""

    def __init__(self, model: Any) -> None:
        groups = [*model["parameters"].values(), *model["couplings"].values()]
        self.definitions = {item.name: item for group in groups for item in group}
        self.functions = {function.name: function for function in model["functions"] or []}
        self.known: dict[str, Term] = {"ZERO": ZERO}
        self.statements: list[str] = []
        self.inputs: list[str] = []
        self.outputs: dict[str, int] = {ZERO.code: 0}

    def real(self, name: str) -> int:
        """The place of a mass or a width among the constants. That of ZERO is 0."""
        term = self.term("ZERO" if name.upper() == "ZERO" else name)
        if term.strong_power != 0:
            refuse(f"masses and widths that depend on alpha_s, such as {name}")
        return self.place(term.code)

    def inverse_square(self, mass: str) -> int:
        return self.place(f"inverse_square({self.term(mass).code})")

    def product(self, couplings: tuple[str, ...]) -> int:
        return self.place(" * ".join(self.coupling(name).code for name in couplings) or "Value{1}")

    def strong_power(self, coupling: str) -> int:
        power = self.coupling(coupling).strong_power
        if power < 0 or power.denominator != 1:
            refuse(f"the coupling {coupling}, which goes as g_s to the power {power}")
        return int(power)

    def alpha_qed(self) -> int:
        return self.place(f"1.0 / {self.term('aEWM1').code}") if "aEWM1" in self.definitions else 0

    def function_body(self) -> str:
        results = [f"constants[{place}] = {code};" for code, place in self.outputs.items()]
        return "".join(f"  {line}\n" for line in self.statements + results)

    def place(self, code: str) -> int:
        return self.outputs.setdefault(code, len(self.outputs))

    def coupling(self, name: str) -> Term:
        term = self.term(name.removeprefix("-"))
        return Term(f"(-{term.code})", term.strong_power) if name.startswith("-") else term

    def term(self, name: str) -> Term:
        if name not in self.known:
            self.known[name] = self.define(name)
        return self.known[name]

    def define(self, name: str) -> Term:
        if name not in self.definitions:
            refuse(f"the name {name} in the model's formulas")
        definition = self.definitions[name]
        if block := getattr(definition, "lhablock", None):
            if name in STRONG_INPUTS:
                return STRONG_INPUTS[name]
            if block.lower() == "loop":
                refuse(f"couplings that depend on the scale {name}")
            self.inputs.append(entry_name(block, definition.lhacode))
            value = Term(f"inputs[{len(self.inputs) - 1}]")
        else:
            value = Formula(self, name, {}).parse(str(definition.expr))
            if value == ZERO:
                return ZERO
            if getattr(definition, "type", None) == "real":
                shown = quoted(name.removeprefix("mdl_"))
                value = Term(f"real_parameter({shown}, {value.code})", value.strong_power)
        variable = f"v{len(self.statements)}_{identifier(name)}"
        self.statements.append(f"Value const {variable} = {value.code};")
        return Term(variable, value.strong_power)


@dataclass(frozen=True)
class Formula:
    """Translates the Python expression that defines `owner`."""

    constants: Constants
    owner: str
    arguments: dict[str, Term]

    def parse(self, text: str) -> Term:
        try:
            return self.translate(ast.parse(text.strip(), mode="eval").body)
        except SyntaxError:
            refuse(f"the formula of {self.owner}, {text}")

    def translate(self, node: ast.expr) -> Term:
        match node:
            case ast.Constant(value=0):
                return ZERO
            case ast.Constant(value=int() | float() | complex() as value):
                return Term(f"Value{{{float(value.real)!r}, {float(value.imag)!r}}}")
            case ast.Attribute(value=ast.Name(id="cmath" | "math"), attr="pi") | ast.Name(id="pi"):
                return Term("Value{pi}")
            case ast.Name(id=name):
                return self.arguments.get(name) or self.constants.term(name)
            case ast.UnaryOp(op=ast.UAdd(), operand=operand):
                return self.translate(operand)
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                # Not a plain minus: -0 as the imaginary part would choose a root's other branch.
                return self.arithmetic(ZERO, "-", self.translate(operand))
            case ast.BinOp(left=left, op=ast.Pow(), right=right):
                return self.power(self.translate(left), right)
            case ast.BinOp(left=left, op=operator, right=right) if type(operator) in OPERATORS:
                symbol = OPERATORS[type(operator)]
                return self.arithmetic(self.translate(left), symbol, self.translate(right))
            case ast.Attribute(value=value, attr="real" | "imag" as part):
                return self.call(part[:2], [self.translate(value)])
            case ast.Call(func=ast.Attribute(value=value, attr="conjugate"), args=[]):
                return self.call("complexconjugate", [self.translate(value)])
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=arguments):
                return self.call(name, [self.translate(argument) for argument in arguments])
            case ast.IfExp(test=test, body=body, orelse=otherwise):
                yes, no = self.plain(self.translate(body)), self.plain(self.translate(otherwise))
                return Term(f"({self.condition(test)} ? {yes} : {no})")
        refuse(f"the expression {ast.unparse(node)} in {self.owner}")

    def condition(self, node: ast.expr) -> str:
        match node:
            case ast.Compare(left=left, ops=[test], comparators=[right]) if (
                type(test) in COMPARISONS
            ):
                symbol = COMPARISONS[type(test)]
                part = "" if symbol in ("==", "!=") else "std::real"
                a, b = self.plain(self.translate(left)), self.plain(self.translate(right))
                return f"{part}({a}) {symbol} {part}({b})"
        return f"{self.plain(self.translate(node))} != 0.0"

    def arithmetic(self, a: Term, symbol: str, b: Term) -> Term:
        """0, which a restricted model has much of, goes with any power of g_s."""
        if symbol in "*/":
            if a == ZERO or (b == ZERO and symbol == "*"):
                return ZERO
            power = a.strong_power + (b.strong_power if symbol == "*" else -b.strong_power)
        elif b == ZERO:
            return a
        elif a == ZERO or a.strong_power == b.strong_power:
            power = b.strong_power
        else:
            self.refuse_mixture()
        return Term(f"({a.code} {symbol} {b.code})", power)

    def power(self, base: Term, exponent: ast.expr) -> Term:
        try:
            number = Fraction(ast.literal_eval(exponent))
        except (ValueError, TypeError):
            return Term(f"std::pow({self.plain(base)}, {self.plain(self.translate(exponent))})")
        if number.denominator == 1:
            return Term(f"whole_power({base.code}, {number})", base.strong_power * number)
        return Term(f"std::pow({base.code}, {float(number)!r})", base.strong_power * number)

    def call(self, name: str, arguments: list[Term]) -> Term:
        match name, arguments:
            case "complex", [real, imaginary]:
                turned = self.arithmetic(Term("Value{0, 1}"), "*", imaginary)
                return self.arithmetic(real, "+", turned)
            case "complexconjugate", [x] if x == ZERO:
                return ZERO
            case "sqrt", [x]:
                return Term(f"std::sqrt({x.code})", x.strong_power / 2)
            case "complexconjugate", [x]:
                return Term(f"conjugate({x.code})", x.strong_power)
            case _, [x] if name in PARTS:
                power = Fraction(0) if PARTS[name] == "arg" else x.strong_power
                return Term(f"Value{{std::{PARTS[name]}({x.code})}}", power)
            case _, [x] if name in STANDARD_FUNCTIONS:
                return Term(f"std::{name}({self.plain(x)})")
        function = self.constants.functions.get(name)
        if function is None or len(function.arguments) != len(arguments):
            refuse(f"the function {name} in {self.owner}")
        bound = dict(zip(function.arguments, arguments, strict=True))
        return Formula(self.constants, self.owner, bound).parse(function.expr)

    def plain(self, term: Term) -> str:
        if term.strong_power != 0:
            self.refuse_mixture()
        return term.code

    def refuse_mixture(self) -> NoReturn:
        refuse(f"{self.owner}, which depends on alpha_s but is not a power of it")
