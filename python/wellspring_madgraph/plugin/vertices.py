"""A C++ function for each Lorentz structure, from ALOHA's expression for it.

A function holds the numerator of its propagator, but neither the denominator nor the coupling.
It takes any kind of number, so that a real wave costs real arithmetic.
"""

import re
from dataclasses import dataclass
from typing import Any

from aloha.aloha_writers import WriteALOHA
from aloha.create_aloha import AbstractRoutineBuilder

from .limits import refuse
from .text import identifier


@dataclass(frozen=True)
class Vertex:
    name: str
    code: str
    # After the waves, the function takes these. A momentum is named by the place of its wave among
    # the arguments, or by None for the new wave; each flows out of the vertex.
    momenta: tuple[int | None, ...]
    takes_mass: bool
    takes_inverse_mass2: bool


class VertexWriter(WriteALOHA):
    def __init__(self, routine: Any) -> None:
        super().__init__(routine, None)
        self.waves: list[str] = self.make_call_list()
        self.used: set[str] = set()

    def change_number_format(self, number: complex) -> str:
        value = complex(number)
        if value.imag == 0:
            return f"({value.real!r})"
        if value.real == 0:
            return f"Imaginary{{{value.imag!r}}}"
        return f"Complex({value.real!r}, {value.imag!r})"

    def change_var_format(self, variable: Any) -> str:
        name = str(variable)
        stem, _, index = name.partition("_")
        self.used.add(stem)
        if stem in self.waves:
            return stem if stem.startswith("S") else f"{stem}.c[{int(index) - 1}]"
        if re.fullmatch(r"P\d+", stem):
            return f"{stem}.{'exyz'[int(index)]}"
        if name in self.routine.contracted or name in (f"M{self.outgoing}", f"OM{self.outgoing}"):
            return name
        refuse(f"form factors, or the symbol {name} in the Lorentz structure {self.routine.name}")

    def expression(self, tree: Any) -> str:
        return re.sub(r"([-+])(?=\1)", r"\1 ", self.write_obj(tree))

    def vertex(self) -> Vertex:
        numerator = self.routine.expr
        parts = [self.expression(numerator.get_rep(index)) for index in numerator.listindices()]
        result = (
            parts[0] if len(parts) == 1 else "make_wave(\n      " + ",\n      ".join(parts) + ")"
        )
        body = "".join(
            f"  [[maybe_unused]] auto const {name} = {self.expression(tree)};\n"
            for name, tree in sorted(
                self.routine.contracted.items(), key=lambda item: int(item[0][3:])
            )
        )

        parameters = [f"[[maybe_unused]] auto const& {wave}" for wave in self.waves]
        places: dict[str, int | None] = {f"P{wave[1:]}": i for i, wave in enumerate(self.waves)}
        places[f"P{self.outgoing}"] = None
        momenta = [name for name in places if name in self.used]
        parameters += [f"auto const& {name}" for name in momenta]
        masses = [f"M{self.outgoing}", f"OM{self.outgoing}"]
        parameters += [f"auto {name}" for name in masses if name in self.used]

        name = identifier(self.name)
        code = f"WS_VERTEX auto {name}({', '.join(parameters)}) {{\n{body}  return {result};\n}}\n"
        return Vertex(
            name, code, tuple(places[p] for p in momenta), *(mass in self.used for mass in masses)
        )


class Vertices:
    def __init__(self, model: Any) -> None:
        self.model = model
        self.written: dict[tuple[str, tuple[str, ...], int], Vertex] = {}

    def get(self, structure: str, tags: tuple[str, ...], outgoing: int) -> Vertex:
        """`tags` and `outgoing` are those of ALOHA: see get_aloha_info in MadGraph."""
        key = (structure, tags, outgoing)
        if key not in self.written:
            self.written[key] = VertexWriter(self.routine(*key)).vertex()
        return self.written[key]

    def routine(self, structure: str, tags: tuple[str, ...], outgoing: int) -> Any:
        lorentz = self.model.get_lorentz(structure)
        if getattr(lorentz, "formfactors", None) or lorentz.structure == "external":
            refuse(f"form factors, as in the Lorentz structure {structure}")
        builder = AbstractRoutineBuilder(lorentz)
        if pairs := tuple(int(tag[1:]) for tag in tags if tag.startswith("C")):
            builder = builder.define_conjugate_builder(pairs)
        routine = builder.compute_routine(outgoing, list(tags))
        if routine.fct:
            refuse(f"form factors, as in the Lorentz structure {structure}")
        return routine

    def formulas(self) -> str:
        """Unlike the code, these do not depend on what ALOHA has done before."""
        return "\n".join(self.model.get_lorentz(name).structure for name, *_ in self.written)

    def code(self) -> str:
        return "\n".join(sorted(vertex.code for vertex in self.written.values()))
