"""A matrix element's waves and amplitudes, as C++ definitions that know what they need."""

from dataclasses import dataclass, field
from typing import Any

from madgraph.iolibs.helas_call_writers import HelasCallWriter

from . import limits
from .constants import Constants
from .vertices import Vertex, Vertices

INCOMING = 0b11


@dataclass(frozen=True, eq=False)
class Definition:
    name: str
    code: str
    needs: tuple["Definition", ...] = ()
    is_vertex: bool = False


@dataclass(frozen=True)
class Current:
    """A wave or an amplitude: its definition times its couplings and a power of g_s."""

    definition: Definition
    # A bit for each external particle that it comes from.
    legs: int
    couplings: tuple[str, ...] = ()
    strong_power: int = 0
    # The legs and the PDG number of each propagator in it.
    propagators: frozenset[tuple[int, int]] = field(default_factory=frozenset)


class CallWriter(HelasCallWriter):
    """Couplings are kept out of the waves where they can be. So waves of gluons stay real, and
    those that differ in nothing else are computed once."""

    def __init__(self, model: Any, vertices: Vertices, constants: Constants) -> None:
        super().__init__(model)
        self.vertices = vertices
        self.constants = constants
        self.definitions: dict[str, Definition] = {}
        self.currents: dict[int, Current] = {}

    def amplitudes(self, element: Any) -> dict[int, Current]:
        """By their numbers."""
        found = {}
        for diagram in element["diagrams"]:
            for wavefunction in diagram["wavefunctions"]:
                self.get_wavefunction_call(wavefunction)
            for amplitude in diagram["amplitudes"]:
                found[amplitude["number"]] = self.get_amplitude_call(amplitude)
        return found

    def get_wavefunction_call(self, wavefunction: Any) -> Current:
        """Its mothers must have been here before it."""
        wavefunction.set_octet_majorana_coupling_sign()
        make = self.internal if wavefunction["mothers"] else self.external
        self.currents[wavefunction["number"]] = make(wavefunction)
        return self.currents[wavefunction["number"]]

    def get_amplitude_call(self, amplitude: Any) -> Current:
        """Its definition has the couplings in it."""
        bare = self.join(amplitude, None)
        factor = self.constants.product(bare.couplings)
        code = f"at.constant({factor}) * {bare.definition.name}"
        whole = self.define("a", code, bare.definition)
        return Current(whole, bare.legs, (), bare.strong_power, bare.propagators)

    def define(self, stem: str, code: str, *needs: Definition, vertex: bool = False) -> Definition:
        new = Definition(f"{stem}{len(self.definitions)}", code, needs, vertex)
        return self.definitions.setdefault(code, new)

    def momentum(self, legs: int) -> Definition:
        """The sum of those legs' momenta, each taken as outgoing."""
        last = legs.bit_length() - 1
        if legs == 1 << last:
            return self.define("p", f"{'-' if legs & INCOMING else ''}at.momentum({last})")
        a, b = self.momentum(legs ^ 1 << last), self.momentum(1 << last)
        return self.define("p", f"{a.name} + {b.name}", a, b)

    def real(self, name: str) -> str:
        place = self.constants.real(name)
        return f"at.real({place})" if place else "Zero{}"

    def external(self, wavefunction: Any) -> Current:
        leg = wavefunction["number_external"] - 1
        mass = self.constants.real(wavefunction.get("mass"))
        arguments = f"at.momentum({leg}), {f'at.real({mass})' if mass else '0.0'}, at.state({leg})"
        spin = wavefunction.get("spin")
        if spin == 1:
            code = "1.0"
        elif spin == 3:
            code = f"polarisation({arguments})"
        else:
            is_row = wavefunction.get_spin_state_number() > 0
            is_outgoing = not 1 << leg & INCOMING
            code = f"{'u' if is_row == is_outgoing else 'v'}_spinor({arguments})"
            code = f"barred({code})" if is_row else code
        return Current(self.define("w", code), 1 << leg)

    def internal(self, wavefunction: Any) -> Current:
        particle = wavefunction["particle"]
        limits.check_propagator(particle)
        joined = self.join(wavefunction, particle)
        p = self.momentum(joined.legs)
        arguments = [p.name, self.real(particle["mass"])]
        if width := self.constants.real(particle["width"]):
            is_spacelike = (joined.legs & INCOMING).bit_count() == 1
            arguments.append(f"at.{'spacelike_width' if is_spacelike else 'real'}({width})")
        pole = self.define("d", f"propagator({', '.join(arguments)})", p)
        wave = self.define("w", f"{pole.name} * {joined.definition.name}", joined.definition, pole)
        propagators = joined.propagators | {(joined.legs, particle["pdg_code"])}
        return Current(wave, joined.legs, joined.couplings, joined.strong_power, propagators)

    def join(self, node: Any, particle: Any) -> Current:
        """The vertex at which a node's mothers meet; `particle` leaves it, or None."""
        mothers = [self.currents[mother["number"]] for mother in node["mothers"]]
        structures, tags, outgoing = node.get_aloha_info()
        calls = [
            self.call(self.vertices.get(structure, tags, outgoing), mothers, particle)
            for structure in structures
        ]
        own = list(node["coupling"])
        powers = {self.constants.strong_power(coupling) for coupling in own}
        if len(powers) > 1:
            limits.refuse(f"vertices with unlike powers of alpha_s, as in {' and '.join(own)}")
        couplings = [coupling for mother in mothers for coupling in mother.couplings]
        if len(calls) == 1:
            definition, couplings = calls[0], couplings + own
        else:
            terms = (
                f"at.constant({self.constants.product((coupling,))}) * {call.name}"
                for coupling, call in zip(own, calls, strict=True)
            )
            definition = self.define("s", " + ".join(terms), *calls)
        return Current(
            definition,
            sum(mother.legs for mother in mothers),
            tuple(sorted(couplings)),
            powers.pop() + sum(mother.strong_power for mother in mothers),
            frozenset().union(*(mother.propagators for mother in mothers)),
        )

    def call(self, vertex: Vertex, mothers: list[Current], particle: Any) -> Definition:
        needs = [mother.definition for mother in mothers]
        arguments = [wave.name for wave in needs]
        for place in vertex.momenta:
            legs = sum(mother.legs for mother in mothers) if place is None else mothers[place].legs
            needs.append(self.momentum(legs))
            arguments.append(("-" if place is None else "") + needs[-1].name)
        if vertex.takes_mass:
            arguments.append(self.real(particle["mass"]))
        if vertex.takes_inverse_mass2:
            is_massive = self.constants.real(particle["mass"]) != 0
            place = self.constants.inverse_square(particle["mass"]) if is_massive else 0
            arguments.append(f"at.real({place})" if is_massive else "Zero{}")
        return self.define("v", f"{vertex.name}({', '.join(arguments)})", *needs, vertex=True)
