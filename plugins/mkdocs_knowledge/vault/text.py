"""Bytes to text."""


def decode(data: bytes) -> str:
    """Read UTF-8, UTF-16 or Windows-1252, with any line ends."""
    from bs4 import UnicodeDammit  # Slow to import, and a command may have nothing to read.

    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    return text.replace("\r\n", "\n").replace("\r", "\n")
