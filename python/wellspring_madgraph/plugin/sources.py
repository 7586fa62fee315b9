"""The C++ of a project: see wellspring/processes/generated_process.hpp for what it fills in."""

import hashlib
from collections.abc import Iterable
from typing import Any

from . import kernels
from .calls import CallWriter
from .colour import Colour
from .constants import Constants, fixed_entries
from .decays import decays
from .limits import refuse
from .text import array, quoted
from .vertices import Vertices

NAMESPACE = "wellspring::processes::generated"
# As GeneratedProcess::current_format.
FORMAT = 2
CALLS_PER_FILE = 500
# For each, how the names of its source files end, and the header that runs its diagrams.
DEVICES = {"cpu": ("lanes", "diagram_lanes"), "gpu": ("kernels", "diagram_kernel")}


class Sources:
    """`files` has the text of each file of src/, by its name."""

    def __init__(
        self, model: Any, elements: list[Any], lines: dict[int, str], calls_per_kernel: int
    ) -> None:
        self.model = model
        self.processes = [process for element in elements for process in element["processes"]]
        numbers = {process["id"] for process in self.processes}
        self.lines = {number: text for number, text in lines.items() if number in numbers}
        self.calls_per_kernel = calls_per_kernel
        self.constants = Constants(model)
        self.vertices = Vertices(model)
        self.particles: dict[int, int] = {}
        self.kernels: dict[str, kernels.Kernel] = {}
        self.tables: list[str] = []
        self.physics = hashlib.sha256()

        entries = [self.add_element(index, element) for index, element in enumerate(elements)]
        self.files = {"process.cpp": self.process_file(entries), **self.kernel_files()}
        self.files["vertices.hpp"] = (
            '#pragma once\n\n#include "wellspring/processes/generated/waves.hpp"\n\n'
            + in_namespace(self.vertices.code())
        )

    def particle(self, pdg: int) -> int:
        return self.particles.setdefault(pdg, len(self.particles))

    def add_element(self, index: int, element: Any) -> str:
        writer = CallWriter(self.model, self.vertices, self.constants)
        colour = Colour(element)
        amplitudes = {
            number: amplitude
            for number, amplitude in writer.amplitudes(element).items()
            if number in colour.factors
        }
        powers = sorted({amplitude.strong_power for amplitude in amplitudes.values()})
        contributions = []
        for number, amplitude in amplitudes.items():
            first = powers.index(amplitude.strong_power) * colour.flows
            factors = {first + flow: factor for flow, factor in colour.factors[number].items()}
            contributions.append(kernels.Contribution(amplitude.definition, factors))
        parts = kernels.split(contributions, len(powers) * colour.flows, self.calls_per_kernel)
        names = [f"diagrams_{index}_{part}" for part in range(len(parts))]
        self.kernels.update(zip(names, parts, strict=True))

        process = element["processes"][0]
        legs = len(process.get_legs_with_decays())
        diagrams = dict.fromkeys(tuple(sorted(a.propagators)) for a in amplitudes.values())
        tables: dict[str, tuple[str, Iterable[Iterable[object]]]] = {
            "subprocesses": (
                "std::uint16_t",
                [
                    [self.particle(leg["id"]) for leg in member.get_legs_with_decays()]
                    for member in element["processes"]
                ],
            ),
            "strong_powers": ("int", [powers]),
            "colour_matrix": ("double", colour.matrix()),
            "colour_lines": ("std::uint8_t", colour.lines()),
            "leading_partials": (
                "std::uint8_t",
                [
                    map(
                        int,
                        colour.leading_flows(
                            [n for n, a in amplitudes.items() if a.strong_power == power]
                        ),
                    )
                    for power in powers
                ],
            ),
            "propagators": (
                "Propagator",
                [
                    [f"{{{mask}, {self.particle(pdg)}}}" for mask, pdg in diagram]
                    + ["{}"] * (legs - 3 - len(diagram))
                    for diagram in diagrams
                ],
            ),
        }
        if process["decay_chains"]:
            rows = [self.decay_entries(member, diagrams) for member in element["processes"]]
            tables["decays"] = ("Decay", rows)
        arrays = [array(kind, f"{name}_{index}", rows) for name, (kind, rows) in tables.items()]
        self.physics.update(repr([(d.name, d.code) for d in writer.definitions.values()]).encode())
        self.physics.update(repr([(c.amplitude.name, c.factors) for c in contributions]).encode())
        self.physics.update("".join(arrays).encode())
        launches = [[f"{{{name}_on_cpu, {name}_on_gpu}}"] for name in names]
        self.tables += [*arrays, array("DiagramLaunches", f"kernels_{index}", launches)]

        fields = {
            "line": list(self.lines).index(process["id"]),
            "legs": legs,
            "is_mirrored": str(bool(element["has_mirror_process"])).lower(),
            "divisor": element.get_denominator_factor(),
            **{name: f"{name}_{index}" for name in tables if name != "decays"},
            "kernels": f"kernels_{index}",
        }
        if "decays" in tables:
            fields["decays"] = f"decays_{index}"
        return "{" + ", ".join(f".{name} = {value}" for name, value in fields.items()) + "}"

    def decay_entries(self, process: Any, diagrams: Iterable[Any]) -> list[str]:
        everything = (1 << len(process.get_legs_with_decays())) - 1
        entries = []
        for legs, pdg in decays(process):
            particle = self.model.get_particle(pdg)
            for diagram in diagrams:
                if not any(
                    side in (legs, everything ^ legs)
                    and self.model.get_particle(other)["mass"] == particle["mass"]
                    for side, other in diagram
                ):
                    refuse(f"this order of decays: a diagram lacks the {particle.get_name()}")
            entries.append(f"{{{legs}, {self.particle(pdg)}, {particle.get_color()}}}")
        return entries

    def particle_entry(self, pdg: int) -> str:
        particle = self.model.get_particle(pdg)
        fields = [
            pdg,
            quoted(particle.get_name()),
            len(particle.get_helicity_states()),
            str(particle["spin"] != 2).lower(),
            str(particle["color"] != 1).lower(),
            str(bool(particle["self_antipart"])).lower(),
            round(3 * particle.get_charge()),
            self.constants.real(particle["mass"]),
            self.constants.real(particle["width"]),
        ]
        return "{" + ", ".join(map(str, fields)) + "}"

    def process_file(self, entries: list[str]) -> str:
        particles = array(
            "Species", "particles", [[self.particle_entry(p)] for p in self.particles]
        )
        alpha_qed = self.constants.alpha_qed()
        fixed = [
            [f"{{{quoted(name)}, {quoted(other) if other else 'nullptr'}, {factor}}}"]
            for name, other, factor in fixed_entries(self.model)
        ]
        model = (
            particles
            + array(
                "char const*", "input_names", [[quoted(name)] for name in self.constants.inputs]
            )
            + array("FixedEntry", "fixed_entries", fixed)
            + array("char const*", "lines", [[quoted(line)] for line in self.lines.values()])
            + array("MatrixElement", "matrix_elements", [[entry] for entry in entries])
            + "\nvoid derive([[maybe_unused]] double const* inputs, Value* constants) {\n"
            + self.constants.function_body()
            + "}\n"
        )
        self.physics.update((model + self.vertices.formulas()).encode())
        identity = quoted(f"{self.model['name']} {self.physics.hexdigest()[:16]}")
        launches = "".join(
            f"{launch_head(name, device)};\n" for name in self.kernels for device in DEVICES
        )
        return (
            '#include "process.hpp"\n\n#include <array>\n\n'
            '#include "wellspring/processes/generated/formulas.hpp"\n\n'
            f"static_assert(wellspring::processes::GeneratedProcess::current_format == {FORMAT},\n"
            '              "the plugin is of another version: install it, and output again");\n\n'
            + in_namespace(f"{launches}\nnamespace {{\n\n{''.join(self.tables)}{model}\n}}\n")
            + "\nwellspring::processes::GeneratedProcess const& generated_process() {\n"
            f"  using namespace {NAMESPACE};\n"
            "  static constexpr wellspring::processes::GeneratedProcess process{\n"
            f"      {identity}, lines, particles, matrix_elements, input_names,\n"
            f"      {len(self.constants.outputs)}, {alpha_qed}, derive, fixed_entries}};\n"
            "  return process;\n}\n"
        )

    def kernel_files(self) -> dict[str, str]:
        """Small kernels share a file, as each file costs the compiler some seconds."""
        groups: list[list[str]] = [[]]
        for name, kernel in self.kernels.items():
            calls = sum(self.kernels[other].calls for other in groups[-1])
            if groups[-1] and calls + kernel.calls > CALLS_PER_FILE:
                groups.append([])
            groups[-1].append(name)
        files = {}
        for index, names in enumerate(groups):
            header = f"diagrams_{index}.hpp"
            code = "\n".join(self.kernels[name].code(name.capitalize()) for name in names)
            files[header] = '#pragma once\n\n#include "vertices.hpp"\n\n' + in_namespace(code)
            for device, (ending, runner) in DEVICES.items():
                launches = "\n".join(
                    f"{launch_head(name, device)} {{\n"
                    f"  launch_on_{device}<{name.capitalize()}>(device, batch);\n}}\n"
                    for name in names
                )
                files[f"diagrams_{index}_{ending}.cpp"] = (
                    f'#include "wellspring/processes/generated/{runner}.hpp"\n\n'
                    f'#include "{header}"\n\n{in_namespace(launches)}'
                )
        return files


def launch_head(name: str, device: str) -> str:
    return f"void {name}_on_{device}(Device const& device, DiagramBatch const& batch)"


def in_namespace(code: str) -> str:
    return f"namespace {NAMESPACE} {{\n\n{code}\n}}\n"
