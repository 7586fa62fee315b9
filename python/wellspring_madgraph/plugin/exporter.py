"""What MadGraph calls, in this order, for `output wellspring`."""

import logging
import re
from pathlib import Path
from typing import Any

from madgraph import InvalidCmd
from madgraph.iolibs.export_v4 import UFO_model_to_mg4, VirtualExporter

from . import limits, project
from .sources import Sources

logger = logging.getLogger("madgraph.wellspring")

DEFAULT_CALLS_PER_KERNEL = 40
# MadGraph adds the first by itself, and the second is about drawings.
IGNORED_OPTIONS = {"hel_recycling", "noeps"}


class Exporter(VirtualExporter):
    grouped_mode = False
    check = True
    output = None
    exporter = "cpp"

    def __init__(self, dir_path: str, opt: dict[str, Any]) -> None:
        super().__init__(dir_path, opt)
        self.folder = Path(dir_path)
        self.options = opt
        self.calls_per_kernel = calls_per_kernel(opt["output_options"])
        self.lines: dict[int, str] = {}

    def pass_information_from_cmd(self, cmd: Any) -> None:
        limits.check_commands(cmd)
        self.lines = process_lines(cmd)

    def generate_subprocess_directory(self, *_: Any) -> None:
        """Subprocesses share their vertices and constants, so `finalize` writes them together."""

    def finalize(self, matrix_elements: Any, *_: Any) -> None:
        elements = list(matrix_elements.get_matrix_elements())
        limits.check_chains(elements)
        model = elements[0]["processes"][0]["model"]
        sources = Sources(model, elements, self.lines, self.calls_per_kernel)
        project.write(self.folder, sources, not self.options["zerowidth_tchannel"])
        UFO_model_to_mg4.create_param_card_static(
            model, str(self.folder / "param_card.dat"), mssm_convert=False
        )
        logger.info("The project is in %s. Its README.md says how to build it.", self.folder)


def calls_per_kernel(options: dict[str, Any]) -> int:
    for name in sorted(options.keys() - IGNORED_OPTIONS - {"calls_per_kernel"}):
        raise InvalidCmd(f"output wellspring has no option --{name}, only --calls_per_kernel=N")
    text = str(options.get("calls_per_kernel", DEFAULT_CALLS_PER_KERNEL))
    if not re.fullmatch(r"[1-9][0-9]*", text):
        raise InvalidCmd(f"--calls_per_kernel is '{text}'; it must be a whole number above 0")
    return int(text)


def process_lines(cmd: Any) -> dict[int, str]:
    """The text of each process number, as the user typed it if the history has that."""
    typed: list[str] = []
    for command in cmd.history:
        if match := re.match(r"\s*(generate|add\s+process)\s+(.*)", command):
            typed = [*([] if match[1] == "generate" else typed), match[2]]
    definitions = list(cmd._curr_proc_defs)
    if len(typed) != len(definitions):
        typed = [definition.nice_string(prefix=False) for definition in definitions]
    lines: dict[int, list[str]] = {}
    for definition, text in zip(definitions, typed, strict=True):
        words = re.sub(r"@\s*\d+|#.*", "", text).split()
        lines.setdefault(definition["id"], []).append(" ".join(words))
    return {number: "; ".join(texts) for number, texts in lines.items()}
