"""The public name of the helper that converts a hit's marks for Qt and JavaScript."""

from hindsift.text.folding import utf16_spans

__all__ = ["utf16_spans"]
