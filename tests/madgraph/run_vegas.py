"""Measures g g > t t~ g g for tests/data/madgraph/vegas.json, with none of our code.

vegas integrates MadGraph's standalone Fortran, over transverse momenta and rapidities.
It needs vegas, and LHAPDF with the set grids/pdf/cteq6l1.
"""

import json
import tempfile
from pathlib import Path

import lhapdf
import numpy as np
import vegas
from cases import CASES
from mg5 import ROOT, run_madgraph
from standalone import build_driver, evaluate

RESULTS = ROOT / "tests/data/madgraph/vegas.json"
CASE = CASES["ttgg"]
SQRT_S, TOP_MASS, CARD_ALPHA_S = 13600.0, 173.0, 0.118
PICOBARN_GEV2 = 0.3893793721e9
MASSES = np.array([TOP_MASS, TOP_MASS, 0, 0])[:, None]


def falling(u, scale):
    """A value from 0 to infinity, and its Jacobian."""
    return scale * u / (1 - u), scale / (1 - u) ** 2


def centred(u, reach):
    return reach * (2 * u - 1), 2 * reach


def outgoing(u):
    """px + i py and the rapidity of t, t~, g and g, and the Jacobian of the nine variables."""
    softer_excess, j0 = falling(u[0], 30)
    harder_excess, j1 = falling(u[1], 50)
    relative_pt, j2 = falling(u[2], 120)
    relative_phi, j3 = centred(u[3], np.pi)
    tops_y, j4 = centred(u[4], 4.4)
    tops_half_dy, j5 = centred(u[5], 4.4)
    harder_y, j6 = centred(u[6], CASE.cuts["jet_eta"])
    # The softer gluon is at dy + i dphi from the harder one, with dphi > 0.
    log_range = np.log(np.hypot(2 * CASE.cuts["jet_eta"], np.pi) / CASE.cuts["jet_dr"])
    apart = CASE.cuts["jet_dr"] * np.exp(log_range * u[7] + 1j * np.pi * u[8])
    softer_pt = CASE.cuts["jet_pt"] + softer_excess
    harder, softer = softer_pt + harder_excess, softer_pt * np.exp(1j * apart.imag)
    recoil, relative = -(harder + softer) / 2, relative_pt * np.exp(1j * relative_phi)
    pt = np.array([recoil + relative, recoil - relative, harder, softer])
    y = np.array([tops_y + tops_half_dy, tops_y - tops_half_dy, harder_y, harder_y + apart.real])

    jacobian = j0 * j1 * j2 * j3 * j4 * 2 * j5 * j6 * log_range * np.pi * abs(apart) ** 2
    jacobian *= harder * softer_pt * relative_pt
    jacobian *= 2 * np.pi * 2 * 2  # a turn about the beam, the sign of dphi, the gluons' order
    return pt, y, jacobian * (apart.imag < np.pi) * (abs(y[3]) < CASE.cuts["jet_eta"])


def picobarns(u, folder, pdf):
    pt, y, jacobian = outgoing(u.T)
    mt = np.hypot(abs(pt), MASSES)
    x1, x2 = (mt * np.exp(y)).sum(0) / SQRT_S, (mt * np.exp(-y)).sum(0) / SQRT_S
    live = (jacobian > 0) & (x1 < 1) & (x2 < 1)
    pt, y, mt, x1, x2 = (values[..., live] for values in (pt, y, mt, x1, x2))

    beams = [np.outer([1, 0, 0, sign], x * SQRT_S / 2) for x, sign in ((x1, 1), (x2, -1))]
    legs = np.stack([mt * np.cosh(y), pt.real, pt.imag, mt * np.sinh(y)], axis=1)
    rows = np.concatenate([*beams, *legs]).T.tolist()
    squares = evaluate(folder, "square", "".join(" ".join(map(repr, row)) + "\n" for row in rows))
    factors = [
        pdf.xfxQ(21, a, mu) * pdf.xfxQ(21, b, mu) * (pdf.alphasQ(mu) / CARD_ALPHA_S) ** 4
        for a, b, mu in zip(x1, x2, mt.sum(0) / 2, strict=True)
    ]
    # The delta functions of energy and pz leave dx1 dx2 = 2 / s, and the flux is 1 / (2 x1 x2 s).
    measure = (2 * np.pi) ** 4 / (16 * np.pi**3) ** 4 / (x1 * x2 * SQRT_S**2) ** 2
    values = np.zeros(len(u))
    values[live] = PICOBARN_GEV2 * jacobian[live] * measure * factors * squares
    return values


with tempfile.TemporaryDirectory() as scratch:
    run_madgraph(Path(scratch), [*CASE.commands(), "output standalone standalone"])
    output = Path(scratch, "standalone")
    (subprocess_folder,) = output.glob("SubProcesses/P*/")
    build_driver(subprocess_folder, (output / "Cards/param_card.dat").read_text())
    cteq = lhapdf.mkPDF("cteq6l1")
    integrand = vegas.lbatchintegrand(lambda u: picobarns(u, subprocess_folder, cteq))
    integrator = vegas.Integrator(9 * [[0, 1]], ran_array_generator=np.random.default_rng(1).random)
    print(integrator(integrand, nitn=10, neval=20_000).summary(), flush=True)
    # With a fixed map, the iterations have equal weights, and their mean has no bias.
    found = integrator(integrand, nitn=10, neval=150_000, adapt=False)
    print(found.summary())

result = {
    "source": "vegas and MadGraph5_aMC@NLO 3.5.7's Fortran, by tests/madgraph/run_vegas.py",
    "cross_section_pb": round(found.mean, 3),
    "error_pb": round(found.sdev, 3),
}
RESULTS.write_text(json.dumps({"ttgg": result}, indent=2) + "\n")
