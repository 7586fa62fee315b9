"""Sets merged samples beside Sherpa's, from the reference files' settings and bins.

    python3 benchmarks/merging/compare_sherpa.py build/bin/wellspring ../shared/reference/merging

Further arguments, such as -n 1e7 or --set shower.recoil=global, go to `wellspring run`.
"""

import json
import math
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

COMMON = """
[model]
inputs = "madgraph"
[shower]
preset = "gaps"
[integration]
precision = 0.003
"""

W_CARD = """process = "p p > e+ ve"
[beams]
sqrt_s = 13000
[merging]
jets = 2
scale = 20
[bias]
variable = "count(jets)"
scale = 1
[analysis]
jet_pt = 30
jet_rapidity = 4.4
"""

EE_CARD = """process = "e+ e- > j j"
[beams]
type = "ee"
sqrt_s = 91.2
[merging]
jets = 2
scale = 6.839
"""


def durham_jets(y_cut: str) -> str:
    """Counts the clusterings that remain once one is above the cut."""
    count = "2"
    for jets in range(3, 9):
        count = f"if(y{jets - 1}{jets} > {y_cut}, {jets}, {count})"
    return count


W_VALUES = {
    "boson_pt": "pt(boson)",
    "ht": "ht(jets)",
    "inclusive_jets": "min(count(jets), 4)",
    "jet1_pt": "pt(jet1)",
    "jet2_pt": "pt(jet2)",
}

EE_VALUES = {
    "durham_jets_ycut_0.001": durham_jets("0.001"),
    "durham_jets_ycut_0.01": durham_jets("0.01"),
    **{f"log10_y{pair}": f"log10(y{pair})" for pair in (23, 34, 45, 56)},
    "one_minus_thrust": "1 - thrust",
}


def fractions(yoda: str, name: str) -> list[tuple[float, float]]:
    """The sum of weights and of their squares in each bin."""
    block = re.search(rf"^BEGIN \S+ /wellspring/{re.escape(name)}\n(.*?)^END", yoda, re.M | re.S)
    assert block is not None
    rows = [line.split() for line in block[1].splitlines() if re.match(r"-?\d", line)]
    return [(float(row[2]), float(row[3])) for row in rows]


def compare(command: list[str], card: str, values: dict[str, str], reference: Any) -> None:
    histograms = reference["histograms"]
    for name, value in values.items():
        card += f'[[analysis.histogram]]\nname = "{name}"\nvalue = "{value}"\n'
        card += f"edges = {histograms[name]['edges']}\n"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder)
        (path / "card.toml").write_text(card + COMMON)
        outputs = ["--yoda", str(path / "a.yoda"), "--json", str(path / "a.json"), "--quiet"]
        subprocess.run([*command, str(path / "card.toml"), *outputs], check=True)
        yoda = (path / "a.yoda").read_text()
        total = json.loads((path / "a.json").read_text())["cross_section_pb"]

    theirs = reference["cross_section_pb"]
    print(f"{reference['settings']['process']}: {total:.0f} pb, {total / theirs:.3f} of Sherpa's")
    for name in values:
        bins = fractions(yoda, name)
        if name == "inclusive_jets":
            bins = [
                (sum(w for w, _ in bins[i:]), sum(w2 for _, w2 in bins[i:]))
                for i in range(len(bins))
            ]
        ratios = []
        for (sum_w, sum_w2), value_pb, error_pb in zip(
            bins, histograms[name]["values_pb"], histograms[name]["errors_pb"], strict=True
        ):
            if value_pb > 0 and sum_w > 0:
                ratio = total * sum_w / value_pb
                error = ratio * math.hypot(math.sqrt(sum_w2) / sum_w, error_pb / value_pb)
                ratios.append(f"{ratio:.2f}({100 * error:.0f})")
        print(f"  {name:24}{' '.join(ratios)}")


def main() -> None:
    program, folder, *more = sys.argv[1:]
    command = [program, "run", *more, *([] if "-n" in more else ["-n", "2e5"])]
    for file, card, values in (
        ("pp_wp_jets_13tev.json", W_CARD, W_VALUES),
        ("ee_jets_91.json", EE_CARD, EE_VALUES),
    ):
        compare(command, card, values, json.loads((Path(folder) / file).read_text()))


if __name__ == "__main__":
    main()
