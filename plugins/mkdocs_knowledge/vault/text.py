"""Bytes to text."""


def decode(data: bytes) -> str:
    """Read UTF-8, UTF-16 or Windows-1252, with any line ends."""
    from bs4 import UnicodeDammit  # Slow to import, and a command may have nothing to read.

    if not data:
        return ""  # The library would log that it could not decode this.
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    return text.replace("\r\n", "\n").replace("\r", "\n")
