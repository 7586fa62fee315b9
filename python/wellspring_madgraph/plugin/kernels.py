"""Shares a matrix element's amplitudes out over kernels, each of which adds to the partial
amplitudes. A kernel computes again the waves that it needs, so none goes through memory."""

from dataclasses import dataclass, field

from .calls import Definition


@dataclass(frozen=True)
class Contribution:
    amplitude: Definition
    # Its factor in each partial amplitude that it is part of.
    factors: dict[int, complex]


@dataclass
class Kernel:
    statements: list[str] = field(default_factory=list)
    defined: set[Definition] = field(default_factory=set)
    partials: set[int] = field(default_factory=set)
    calls: int = 0

    def define(self, definition: Definition) -> None:
        if definition in self.defined:
            return
        self.defined.add(definition)
        for needed in definition.needs:
            self.define(needed)
        self.calls += definition.is_vertex
        self.statements.append(f"auto const {definition.name} = {definition.code};")

    def add(self, contribution: Contribution) -> None:
        self.define(contribution.amplitude)
        for partial, factor in contribution.factors.items():
            term = times(factor, contribution.amplitude.name)
            is_new = partial not in self.partials
            self.statements.append(f"Complex j{partial} = {term};" if is_new else f"j{partial} += {term};")
            self.partials.add(partial)

    def code(self, name: str) -> str:
        body = "".join(f"    {statement}\n" for statement in self.statements)
        return f"struct {name} {{\n  WS_INLINE static void add(Configuration const& at) {{\n{body}  }}\n}};\n"


def times(factor: complex, name: str) -> str:
    if factor.imag == 0:
        return {1.0: name, -1.0: f"-{name}"}.get(factor.real, f"{factor.real!r} * {name}")
    if factor.real == 0:
        return f"Imaginary{{{factor.imag!r}}} * {name}"
    return f"Complex({factor.real!r}, {factor.imag!r}) * {name}"


def split(contributions: list[Contribution], partials: int, calls_per_kernel: int) -> list[Kernel]:
    kernels = [Kernel()]
    for contribution in contributions:
        if kernels[-1].calls >= calls_per_kernel:
            kernels.append(Kernel())
        kernels[-1].add(contribution)

    stored: set[int] = set()
    for kernel in kernels:
        for partial in sorted(kernel.partials):
            operator = "+=" if partial in stored else "="
            kernel.statements.append(f"at.partial({partial}) {operator} j{partial};")
        stored |= kernel.partials
    for partial in sorted(set(range(partials)) - stored):
        kernels[0].statements.append(f"at.partial({partial}) = Complex{{0.0}};")
    return kernels
