"""Squared amplitudes from MadGraph's standalone Fortran."""

import math
import random
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

DRIVER = Path(__file__).with_name("standalone.f")
POINTS = 8


@dataclass(frozen=True)
class Reference:
    subprocess: str
    momenta: str
    squares: list


def boosted(p, frame, mass):
    energy = sum(a * b for a, b in zip(p, frame, strict=True)) / mass
    along = (p[0] + energy) / (frame[0] + mass)
    return [energy, *(a + along * b for a, b in zip(p[1:], frame[1:], strict=True))]


def random_point(masses, rng):
    """From a chain of two-body decays."""
    mass = sum(masses) + (rng.uniform(50, 2000) if len(masses) > 3 else 0)
    point = [[mass / 2, 0, 0, mass / 2], [mass / 2, 0, 0, -mass / 2]]
    system = [mass, 0, 0, 0]
    for leg in range(2, len(masses) - 1):
        own, rest = masses[leg], sum(masses[leg + 1 :])
        if leg + 2 < len(masses):
            rest += rng.uniform(0.2, 0.9) * (mass - own - rest)
        length = math.sqrt((mass**2 - (own + rest) ** 2) * (mass**2 - (own - rest) ** 2)) / mass / 2
        axis = [rng.gauss(0, 1) for _ in range(3)]
        p = [length * x / math.hypot(*axis) for x in axis]
        point.append(boosted([math.hypot(length, own), *p], system, mass))
        system, mass = boosted([math.hypot(length, rest), *(-x for x in p)], system, mass), rest
    return [*point, system]


def evaluate(folder, label, points=""):
    done = subprocess.run(
        ["./driver"], cwd=folder, input=points, text=True, capture_output=True, check=True
    )
    rows = re.findall(rf"^{label}(.*)", done.stdout, re.MULTILINE)
    return [float(word) for row in rows for word in row.split()]


def build_driver(folder, card):
    """In a subprocess's folder, with the parameters of the text `card`."""
    compiler = ["gfortran", "-w", "-ffixed-line-length-132", "-I.", "-o", "driver"]
    libraries = ["-L../../lib", "-ldhelas", "-lmodel"]
    subprocess.run([*compiler, DRIVER, "matrix.f", *libraries], cwd=folder, check=True)
    (folder / "param_card.dat").write_text(card)


def last_subprocess(source):
    """As our programs name it. MadGraph indents a decay by its depth."""
    block = re.findall(r"Process: .*(?:\n.*Decay: .*)*", source)[-1]
    steps = []
    for indent, line in re.findall(r"( *)(?:Process|Decay): (.*)", block):
        names = re.sub(r" > .* > ", " > ", line).split()
        steps.append((len(indent), " ".join(name for name in names if not re.search("[=@]", name))))

    def take():
        depth, text = steps.pop(0)
        while steps and steps[0][0] > depth:
            decay = take()
            text += f", ({decay})" if "," in decay else f", {decay}"
        return text

    return take()


def references(output, card):
    """One for each matrix element in `output`."""
    rng = random.Random(1)
    for folder in sorted((output / "SubProcesses").glob("P*/")):
        build_driver(folder, card)
        masses = [abs(mass) for mass in evaluate(folder, "masses")]
        points = [random_point(masses, rng) for _ in range(POINTS)]
        text = "".join(" ".join(repr(x) for p in point for x in p) + "\n" for point in points)
        name = last_subprocess((folder / "matrix.f").read_text())
        yield Reference(name, text, evaluate(folder, "square", text))
