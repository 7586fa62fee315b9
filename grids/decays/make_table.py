"""Prints the built-in decay table, from modes.txt and the data of the PDG's `pdg` package.

pip install pdg==2026.0
python grids/decays/make_table.py > grids/decays/decays.txt
"""

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import factorial, isclose, prod
from pathlib import Path

import pdg

HEADER = """\
# Wellspring's particles and decays. docs/decays.md describes the format.
#
# Made by grids/decays/make_table.py from the Review of Particle Physics:
# {citation},
# under CC BY 4.0, https://creativecommons.org/licenses/by/4.0/.
# Changes: modes are selected, overlaps are subtracted, isospin partners are filled in, and the
# fractions are made to sum to 1. Comments give the PDG's identifiers; "estimate" marks our own.
#
# particle NUMBER NAME ANTIPARTICLE MASS WIDTH [mixing X]     (GeV; "-" for no antiparticle)
#   FRACTION PRODUCT... [: MODEL]"""
TERM = re.compile(r"([+-]?)(?:([\d.]+)\*)?(?:\[([\w.]+)\]|([\d.]+))")
LEPTONS = ({"l+": "e+", "l-": "e-", "vl": "ve", "vl~": "ve~"},
           {"l+": "mu+", "l-": "mu-", "vl": "vm", "vl~": "vm~"})  # fmt: skip


@dataclass
class Mode:
    fraction: float
    products: list[str]
    model: str
    source: str
    is_share_of_rest: bool


@dataclass
class Particle:
    number: int
    name: str
    values: dict[str, float]
    is_estimate: bool
    modes: list[Mode] = field(default_factory=list)

    def antiparticle(self) -> str:
        digits = self.number % 10_000
        is_flavourless = 100 < digits < 1000 and digits // 100 == digits // 10 % 10
        if is_flavourless or self.number in (22, 130, 310):
            return "-"
        if digits < 1000 and self.name[-1] in "+-":
            return self.name[:-1] + ("-" if self.name[-1] == "+" else "+")
        return self.name + "~"

    def add(self, mode: Mode) -> None:
        for known in self.modes:
            is_same = sorted(known.products) == sorted(mode.products) and known.model == mode.model
            if is_same and known.source == mode.source:
                known.fraction += mode.fraction
                return
        self.modes.append(mode)

    def normalise(self) -> None:
        listed = sum(mode.fraction for mode in self.modes if not mode.is_share_of_rest)
        shares = [mode for mode in self.modes if mode.is_share_of_rest]
        for mode in shares:
            mode.fraction *= 1 - listed
        if any(mode.fraction <= 0 for mode in self.modes):
            raise ValueError(f"{self.name} has a fraction below 0; its modes sum to {listed}")
        total = sum(mode.fraction for mode in self.modes)
        for mode in self.modes:
            mode.fraction /= total

    def lines(self) -> Iterator[str]:
        mixing = f" mixing {self.values['mixing']:.4g}" if "mixing" in self.values else ""
        yield (
            f"particle {self.number} {self.name} {self.antiparticle()} "
            f"{self.values['mass']:.7g} {self.values['width']:.4g}{mixing}"
            + ("  # estimate" if self.is_estimate else "")
        )
        for mode in self.modes:
            decay = " ".join(mode.products) + (f" : {mode.model}" if mode.model else "")
            yield f"  {mode.fraction:.6f}  {decay:<36}  # {mode.source}"


def clebsch_gordan_squared(j1: int, m1: int, j2: int, m2: int, j: int) -> float:
    """Racah's formula. All arguments are twice the isospin or its third component."""

    def f(twice: int) -> int:
        return factorial(twice // 2)

    m = m1 + m2
    total = 0.0
    for k in range(0, j1 + j2 - j + 1, 2):
        terms = (k, j1 + j2 - j - k, j1 - m1 - k, j2 + m2 - k, j - j2 + m1 + k, j - j1 - m2 + k)
        if min(terms) >= 0:
            total += (-1) ** (k // 2) / prod(f(term) for term in terms)
    triangle = f(j + j1 - j2) * f(j - j1 + j2) * f(j1 + j2 - j) / f(j1 + j2 + j + 2)
    projections = prod(f(a + b) * f(a - b) for a, b in ((j, m), (j1, m1), (j2, m2)))
    return (j + 1) * triangle * projections * total**2


def charge_states(
    parent: list[str], member: int, products: list[list[str]]
) -> Iterator[tuple[float, list[str]]]:
    """The shares and products of one member of a multiplet. Two products may have isospin."""
    singlets = [product[0] for product in products if len(product) == 1]
    first, second = ([product for product in products if len(product) > 1] + [[""], [""]])[:2]
    j, j1, j2 = len(parent) - 1, len(first) - 1, len(second) - 1
    for i1, name1 in enumerate(first):
        for i2, name2 in enumerate(second):
            m1, m2 = j1 - 2 * i1, j2 - 2 * i2
            if m1 + m2 != j - 2 * member:
                continue
            share = clebsch_gordan_squared(j1, m1, j2, m2, j)
            if not isclose(share, 0, abs_tol=1e-12):
                yield share, f"{name1},{name2}".replace(",", " ").split() + singlets


class Table:
    def __init__(self) -> None:
        self.api = pdg.connect()
        self.particles: dict[str, Particle] = {}
        self.multiplets: dict[str, list[str]] = {}

    def property_value(self, text: str) -> float:
        """A number, or the PDG's value of an identifier, with energies in GeV."""
        if text[0].isdigit():
            return float(text)
        summary = self.api.get(text).best_summary()
        return float(summary.get_value("GeV") if summary.units.endswith("eV") else summary.value)

    def add_particle(self, number: str, name: str, *settings: str) -> None:
        given = dict(setting.split("=") for setting in settings)
        values = {key: self.property_value(text) for key, text in given.items()}
        for key in {"mass", "width"} - given.keys():
            values[key] = getattr(self.api.get_particle_by_mcid(int(number)), key)
        is_estimate = any(text[0].isdigit() and text != "0" for text in given.values())
        self.particles[name] = Particle(int(number), name, values, is_estimate)

    def fraction(self, formula: str, listing: str) -> tuple[float, str]:
        """The value of a sum of terms, and where they are from."""
        if formula.startswith("rest*"):
            return float(formula.removeprefix("rest*")), "estimate, of the remainder"
        if TERM.sub("", formula):
            raise ValueError(f"{formula} is no fraction")
        total, sources = 0.0, []
        for sign, factor, mode, number in TERM.findall(formula):
            identifier = mode if "." in mode else f"{listing}.{mode}"
            value = float(number) if number else self.api.get(identifier).value
            total += float(sign + (factor or "1")) * value
            sources.append("estimate" if number else identifier)
        return total, ", ".join(sources)

    def add_mode(self, parent: str, listing: str, line: str) -> None:
        decay, _, model = line.partition(":")
        formula, *names = decay.split()
        fraction, source = self.fraction(formula, listing)
        members = self.multiplets.get(parent, [parent])
        for lepton in LEPTONS if LEPTONS[0].keys() & names else LEPTONS[:1]:
            products = [self.multiplets.get(name, [lepton.get(name, name)]) for name in names]
            for member, name in enumerate(members):
                # A multiplet's negative member may be the antiparticle of its positive one.
                if name not in self.particles:
                    continue
                for share, state in charge_states(members, member, products):
                    is_rest = formula.startswith("rest")
                    mode = Mode(fraction * share, state, model.strip(), source, is_rest)
                    self.particles[name].add(mode)

    def read(self, text: str) -> None:
        parent = listing = ""
        for line in text.splitlines():
            match line.partition("#")[0].split():
                case []:
                    pass
                case ["particle", number, name, *settings]:
                    self.add_particle(number, name, *settings)
                case ["multiplet", name, *members]:
                    self.multiplets[name] = members
                case ["decays", name, *identifier]:
                    parent, listing = name, "".join(identifier)
                case _:
                    self.add_mode(parent, listing, line)

    def text(self) -> str:
        blocks = [HEADER.format(citation=re.sub("</?i>", "", self.api.info("citation")))]
        for particle in self.particles.values():
            particle.normalise()
            blocks.append("\n".join(particle.lines()))
        return "\n\n".join(blocks)


def main() -> None:
    warnings.filterwarnings("ignore", module="pdg")
    table = Table()
    table.read(Path(__file__).with_name("modes.txt").read_text())
    print(table.text())


if __name__ == "__main__":
    main()
