"""Writes the project's folder."""

import shutil
from pathlib import Path

from .run_card import run_card
from .sources import Sources

TEMPLATE = Path(__file__).parent / "template"


def write(folder: Path, sources: Sources, t_channel_widths: bool) -> None:
    shutil.copytree(TEMPLATE, folder, dirs_exist_ok=True)
    for stale in (folder / "src").glob("diagrams_*pp"):
        stale.unlink()
    for name, text in sources.files.items():
        (folder / "src" / name).write_text(text, encoding="utf-8")
    card = run_card(list(sources.lines.values()), sources.processes, t_channel_widths)
    (folder / "run_card.toml").write_text(card, encoding="utf-8")
