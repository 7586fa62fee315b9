"""A first run card, with generation cuts on the particles that the process has before any decay."""

import json
import math
from typing import Any

from .decays import decays
from .limits import CHARGED_LEPTONS, is_jet, is_lepton_collision

BOTTOM = 5
PHOTON = 22
SHOWERED = {21, *range(1, 7)}
# Looser than an analysis's, as the shower moves particles across them. The first three are also
# those of librun's default_card.cpp, and a test compares them.
GENERATION_CUTS = {
    "jet_pt": 15,
    "jet_dr": 0.4,
    "mll_min": 50,
    "photon_pt": 10,
    "photon_dr": 0.4,
    "lepton_pt": 10,
}


def run_card(lines: list[str], processes: list[Any], t_channel_widths: bool) -> str:
    model = processes[0]["model"]
    states = [[model.get_particle(id_) for id_ in p.get_final_ids()] for p in processes]
    if is_lepton_collision(processes[0]):
        threshold = max(sum(mass_of(particle, model) for particle in state) for state in states)
        beams = f'type = "ee"\nsqrt_s = {250 * max(1, math.ceil(1.1 * threshold / 250))}\n'
    else:
        beams = 'type = "pp"\nsqrt_s = 13600\npdf = "cteq6l1"\n'
    card = (
        f"process = {json.dumps(lines[0] if len(lines) == 1 else lines, ensure_ascii=False)}\n\n"
        f"[beams]\n{beams}\n"
        '[model]\nparameter_card = "param_card.dat"'
        "  # but alpha_s is the PDF set's, unless it is given here\n"
        f"t_channel_widths = {str(t_channel_widths).lower()}"
        "  # MadEvent has none; MadGraph's standalone output has them\n"
    )
    if cuts := generation_cuts(states, processes[0].get_initial_ids()):
        card += "\n[cuts]\n" + "".join(f"{key} = {value}\n" for key, value in cuts.items())
    return card + shower_section(processes, model)


def shower_section(processes: list[Any], model: Any) -> str:
    finals = {leg["id"] for p in processes for leg in p.get_legs_with_decays() if leg["state"]}
    decayed = {id_ for process in processes for _, id_ in decays(process)}
    outgoing = [model.get_particle(id_) for id_ in sorted(finals | decayed)]
    if any(p["color"] != 1 and p["pdg_code"] not in SHOWERED for p in outgoing):
        return "\n[shower]\nenabled = false  # it knows no colour but that of quarks and gluons\n"
    for particle in outgoing:
        if particle["pdg_code"] == BOTTOM and (mass := mass_of(particle, model)):
            return f"\n[shower]\nmassive_bottom = true\nbottom_mass = {mass}\n"
    return ""


def mass_of(particle: Any, model: Any) -> float:
    return abs(complex(model["parameter_dict"].get(particle["mass"], 0)))


def generation_cuts(states: list[list[Any]], beams: list[int]) -> dict[str, float]:
    keys: set[str] = set()
    for state in states:
        ids = [particle.get_pdg_code() for particle in state]
        jets = sum(map(is_jet, state))
        leptons = CHARGED_LEPTONS.intersection(ids)
        if jets > 0:
            keys.add("jet_pt")
        if jets > 1:
            keys.add("jet_dr")
        if any(-lepton in leptons for lepton in leptons):
            keys.add("mll_min")
        if PHOTON in ids:
            keys |= {"photon_pt", "photon_dr"}
        # A lepton that goes on along its beam, or a soft one beside a photon, is at a pole.
        if leptons.intersection(beams) or (leptons and PHOTON in ids):
            keys.add("lepton_pt")
    return {key: GENERATION_CUTS[key] for key in sorted(keys)}
