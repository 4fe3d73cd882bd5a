"""Qt counts text in UTF-16 units and Python in code points; they differ after every emoji."""


def units(text: str, end: int | None = None) -> int:
    """Qt's position for Python's index `end`."""
    return len(text[:end].encode("utf-16-le", "surrogatepass")) // 2


def code_points(text: str, position: int) -> int:
    """Python's index for Qt's position."""
    return len(text.encode("utf-16-le", "surrogatepass")[: position * 2].decode("utf-16-le", "surrogatepass"))
