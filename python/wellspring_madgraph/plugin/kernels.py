"""Shares a matrix element's amplitudes out over kernels, each of which adds to the partial
amplitudes. A kernel computes again the waves that it needs, so none goes through memory, and few
are alive at once."""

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
    calls: int = 0

    def define(self, definition: Definition) -> None:
        if definition in self.defined:
            return
        self.defined.add(definition)
        for needed in definition.needs:
            self.define(needed)
        self.calls += definition.is_vertex
        self.statements.append(f"auto const {definition.name} = {definition.code};")

    def add(self, contributions: list[Contribution], stored: set[int]) -> None:
        """`stored` has the partial amplitudes that are in memory, and gains this kernel's."""
        last = {partial: one for one in contributions for partial in one.factors}
        begun: set[int] = set()
        for contribution in contributions:
            self.define(contribution.amplitude)
            for partial, factor in contribution.factors.items():
                term = times(factor, contribution.amplitude.name)
                form = "j{} += {};" if partial in begun else "auto j{} = at.start({});"
                self.statements.append(form.format(partial, term))
                begun.add(partial)
                if last[partial] is contribution:
                    action = "add" if partial in stored else "store"
                    self.statements.append(f"at.{action}({partial}, j{partial});")
        stored |= begun

    def code(self, name: str) -> str:
        body = "".join(f"    {statement}\n" for statement in self.statements)
        head = "WS_INLINE static void add(auto const& at)"
        return f"struct {name} {{\n  {head} {{\n{body}  }}\n}};\n"


def times(factor: complex, name: str) -> str:
    if factor.imag == 0:
        return {1.0: name, -1.0: f"-{name}"}.get(factor.real, f"{factor.real!r} * {name}")
    if factor.real == 0:
        return f"Imaginary{{{factor.imag!r}}} * {name}"
    return f"Complex({factor.real!r}, {factor.imag!r}) * {name}"


def vertex_sets(contributions: list[Contribution]) -> list[int]:
    """For each, a bit for every vertex that its amplitude takes."""
    known: dict[Definition, int] = {}

    def vertices(definition: Definition) -> int:
        if definition not in known:
            bits = 0
            for needed in definition.needs:
                bits |= vertices(needed)
            known[definition] = bits | definition.is_vertex << len(known)
        return known[definition]

    return [vertices(contribution.amplitude) for contribution in contributions]


def share_out(contributions: list[Contribution], calls_per_kernel: int) -> list[list[Contribution]]:
    """A kernel takes next the amplitude that adds the fewest vertices, and then the fewest sums."""
    left = [
        (vertices, sum(1 << partial for partial in contribution.factors), contribution)
        for vertices, contribution in zip(vertex_sets(contributions), contributions, strict=True)
    ]
    shares: list[list[Contribution]] = []
    while left:
        shares.append([])
        computed = summed = 0
        while left and computed.bit_count() < calls_per_kernel:
            costs = [((v | computed).bit_count(), (s | summed).bit_count()) for v, s, _ in left]
            vertices, sums, contribution = left.pop(costs.index(min(costs)))
            computed, summed = computed | vertices, summed | sums
            shares[-1].append(contribution)
    return shares


def split(contributions: list[Contribution], partials: int, calls_per_kernel: int) -> list[Kernel]:
    kernels = []
    stored: set[int] = set()
    for share in share_out(contributions, calls_per_kernel):
        kernels.append(Kernel())
        kernels[-1].add(share, stored)
    for partial in sorted(set(range(partials)) - stored):
        kernels[0].statements.append(f"at.store({partial}, at.start(0.0));")
    return kernels
