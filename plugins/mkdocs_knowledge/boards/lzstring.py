"""Decompresses lz-string's Base64 format, in which Excalidraw keeps a scene."""

import re
from base64 import b64decode

from mkdocs_knowledge import limits

_REVERSED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
_BYTE, _WORD, _END = range(3)


def decompress(text: str) -> str:
    """Return the text, or raise ValueError if the data is damaged or expands past the limit."""
    letters = re.sub(r"[\s=]+", "", text)
    data = b64decode(letters + "A" * (-len(letters) % 4), validate=True).translate(_REVERSED_BITS)
    position = 0

    def take(width: int) -> int:
        nonlocal position
        start, shift = divmod(position, 8)
        position += width
        if start >= len(data):
            raise ValueError("the compressed data ends early")
        return int.from_bytes(data[start : start + 5], "little") >> shift & (1 << width) - 1

    phrases, output, last = [b""] * 3, bytearray(), b""
    while (code := take(len(phrases).bit_length())) != _END:
        if code in (_BYTE, _WORD):
            phrases.append(take(8 if code == _BYTE else 16).to_bytes(2, "little"))
            code = len(phrases) - 1
        if code > len(phrases) or len(output) > 2 * limits.SCENE_CHARACTERS:
            raise ValueError("the compressed data is damaged, or too large")
        phrase = phrases[code] if code < len(phrases) else last + last[:2]
        if last:
            phrases.append(last + phrase[:2])
        output += phrase
        last = phrase
    return output.decode("utf-16-le", "replace")
