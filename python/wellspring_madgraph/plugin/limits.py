"""What cannot be computed is refused here, by name."""

from itertools import combinations
from typing import Any, NoReturn

from madgraph import InvalidCmd
from madgraph.core.diagram_generation import DecayChainAmplitude

from . import decays

# With more, the channels and the code grow too large.
MAX_OUTGOING = 6
# With the products of decays. As in wellspring/processes/hard_point.hpp.
MAX_LEGS = 10

PARTONS = {21, *range(-5, 0), *range(1, 6)}
CHARGED_LEPTONS = {11, -11, 13, -13, 15, -15}
UNSUPPORTED_SPINS = {4: "spin 3/2", 5: "spin 2"}


def refuse(what: str) -> NoReturn:
    raise InvalidCmd(f"output wellspring does not support {what}")


def check_commands(cmd: Any) -> None:
    if cmd._model_v4_path:
        refuse("models of MadGraph 4: import a UFO model")
    if cmd.options["complex_mass_scheme"]:
        refuse("the complex-mass scheme")
    if cmd.options["gauge"] not in ("unitary", "Feynman"):
        refuse(f"the {cmd.options['gauge']} gauge")
    if cmd._curr_model["running_elements"]:
        refuse("models in which parameters other than alpha_s run")
    collisions = [collision for each in cmd._curr_amps for collision in first_steps(each)]
    for amplitude in (step for each in cmd._curr_amps for step in all_steps(each)):
        if amplitude["process"]["perturbation_couplings"]:
            refuse("loops or NLO")
        check_flavours(amplitude, cmd._curr_model)
        check_process(amplitude["process"])
        for diagram in amplitude["diagrams"]:
            check_diagram(diagram, cmd._curr_model)
    for amplitude in collisions:
        check_collision(amplitude["process"])
    check_overlap([amplitude for amplitude in cmd._curr_amps if not has_decays(amplitude)])
    check_beams([amplitude["process"] for amplitude in collisions])
    if is_lepton_collision(collisions[0]["process"]) and any(
        amplitude["has_mirror_process"] for amplitude in collisions
    ):
        refuse("lepton beams of more than one kind or order")


def has_decays(amplitude: Any) -> bool:
    """After a first `output`, MadGraph keeps each combination of decays as a plain amplitude."""
    return isinstance(amplitude, DecayChainAmplitude) or bool(amplitude["process"]["decay_chains"])


def first_steps(amplitude: Any) -> list[Any]:
    is_chain = isinstance(amplitude, DecayChainAmplitude)
    return list(amplitude["amplitudes"]) if is_chain else [amplitude]


def all_steps(amplitude: Any) -> list[Any]:
    later = amplitude["decay_chains"] if isinstance(amplitude, DecayChainAmplitude) else []
    return first_steps(amplitude) + [step for decay in later for step in all_steps(decay)]


def check_chains(elements: list[Any]) -> None:
    """Once MadGraph has combined the collisions with their decays."""
    alike: dict[tuple[tuple[int, ...], ...], list[Any]] = {}
    for element in elements:
        for process in element["processes"]:
            if len(process.get_legs_with_decays()) > MAX_LEGS:
                refuse(f"more than {MAX_LEGS - 2} outgoing particles after the decays")
            for _, id_ in decays.decays(process):
                particle = process["model"].get_particle(id_)
                if "ZERO" in (particle["mass"].upper(), particle["width"].upper()):
                    refuse(
                        f"decays of {particle.get_name()}, whose mass or width is 0 in the model"
                    )
            beams = tuple(process.get_initial_ids())
            for order in {beams, beams[::-1] if element["has_mirror_process"] else beams}:
                key = (order, tuple(sorted(process.get_final_ids())))
                alike.setdefault(key, []).append(process)
    for a, b in (pair for processes in alike.values() for pair in combinations(processes, 2)):
        if (
            a["id"] != b["id"]
            and (a["decay_chains"] or b["decay_chains"])
            and decays.can_be_paired(decays.outgoing(a), decays.outgoing(b))
        ):
            refuse(f"decays that two lines share: {a.base_string()} would be counted twice")


def check_flavours(amplitude: Any, model: Any) -> None:
    """With `apply_flavor_grouping`, newer MadGraphs let one code, such as 81, stand for several."""
    # Not model.get: MadGraph's own raises an error for a key that its version lacks.
    merged = dict.get(model, "merged_particles") or {}
    ids = {leg["id"] for leg in amplitude["process"]["legs"]} | {
        leg["id"]
        for diagram in amplitude["diagrams"]
        for vertex in diagram["vertices"]
        for leg in vertex["legs"]
    }
    if any(abs(id_) in merged for id_ in ids):
        refuse(
            "grouped flavours: type 'set apply_flavor_grouping False', import the model again, "
            "and generate the process again"
        )


def check_process(process: Any) -> None:
    if process["squared_orders"]:
        refuse("constraints on squared orders, such as QED^2==2")
    if process["forbidden_onsh_s_channels"]:
        refuse("vetoes of on-shell resonances with '$': '$$' and '/' remove the diagrams")
    if any(leg["polarization"] for leg in process["legs"]):
        refuse("polarised particles")
    for leg in process["legs"]:
        check_particle(process["model"].get_particle(leg["id"]))


def check_collision(process: Any) -> None:
    if process.get_ninitial() != 2:
        refuse("decays of one particle")
    if len(process.get_final_ids()) > MAX_OUTGOING:
        refuse(f"more than {MAX_OUTGOING} outgoing particles before any decay")
    for leg in process["legs"]:
        particle = process["model"].get_particle(leg["id"])
        if not leg["state"] and particle["mass"].upper() != "ZERO":
            refuse(
                f"incoming particles with a mass, such as {particle.get_name()}: take a model "
                "without it, such as sm-no_b_mass"
            )
    if len(process.get_final_ids()) == 1 and is_lepton_collision(process):
        refuse("a single outgoing particle with lepton beams")


def check_diagram(diagram: Any, model: Any) -> None:
    for vertex in diagram["vertices"]:
        if interaction := model.get_interaction(vertex["id"]):
            check_interaction(interaction)


def check_overlap(amplitudes: list[Any]) -> None:
    owners: dict[tuple[tuple[int, ...], ...], Any] = {}
    for amplitude in amplitudes:
        process = amplitude["process"]
        beams = tuple(process.get_initial_ids())
        outgoing = tuple(sorted(process.get_final_ids()))
        for order in {beams, beams[::-1] if amplitude["has_mirror_process"] else beams}:
            for diagram in amplitude["diagrams"]:
                vertices = tuple(sorted(vertex["id"] for vertex in diagram["vertices"]))
                if owners.setdefault((order, outgoing, vertices), amplitude) is not amplitude:
                    refuse(
                        f"diagrams that two lines share: {process.base_string()} would be "
                        "counted twice"
                    )


def is_jet(particle: Any) -> bool:
    return particle.get_pdg_code() in PARTONS and particle["mass"].upper() == "ZERO"


def is_lepton_collision(process: Any) -> bool:
    return set(process.get_initial_ids()) <= CHARGED_LEPTONS


def check_beams(processes: list[Any]) -> None:
    pairs = {tuple(process.get_initial_ids()) for process in processes}
    if all(set(pair) <= PARTONS for pair in pairs):
        return
    for process in processes:
        if not is_lepton_collision(process) and not set(process.get_initial_ids()) <= PARTONS:
            refuse(
                f"the beams of {process.base_string()}: they must be two partons (gluons or "
                "quarks up to b) or two charged leptons"
            )
    if len(pairs) > 1:
        refuse("lepton beams of more than one kind or order")


def check_particle(particle: Any) -> None:
    name = particle.get_name()
    if particle["spin"] not in (1, 2, 3):
        refuse(f"{UNSUPPORTED_SPINS.get(particle['spin'], 'the spin')} of the particle {name}")
    if abs(particle["color"]) not in (1, 3, 8):
        refuse(f"colour sextets, such as {name}")


def check_propagator(particle: Any) -> None:
    # 0 is the usual one of a massless particle.
    if particle["propagator"] not in ("", None, 0, "0"):
        refuse(f"custom propagators, such as that of {particle.get_name()}")


def check_interaction(interaction: Any) -> None:
    for particle in interaction["particles"]:
        check_particle(particle)
    if any("Epsilon" in str(string) for string in interaction["color"]):
        names = " ".join(particle.get_name() for particle in interaction["particles"])
        refuse(f"epsilon tensors of colour, as in the vertex {names}")
