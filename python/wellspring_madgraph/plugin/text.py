"""Text of a user or a model, made safe to stand in C++."""

import re
from collections.abc import Iterable


def quoted(text: str) -> str:
    """A C++ string literal."""
    plain = (
        chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\?' else f"\\{byte:03o}"
        for byte in text.encode()
    )
    return '"' + "".join(plain) + '"'


def identifier(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9_]", "_", text)


def array(element: str, name: str, rows: Iterable[Iterable[object]]) -> str:
    """A constant std::array, with one of `rows` a line."""
    table = [[str(item) for item in row] for row in rows]
    body = "".join(f"    {', '.join(row)},\n" for row in table if row)
    size = sum(map(len, table))
    return f"constexpr std::array<{element}, {size}> {name}{{{{\n{body}}}}};\n"
