"""Bytes to text, and back."""

import pytest

from mkdocs_knowledge.text.edits import Edit
from mkdocs_knowledge.text.encoding import UneditableError, decode, decode_with_encoding, edit_bytes
from mkdocs_knowledge.vault.privacy.markers import marking_of

WESTERN = [
    "Café",
    "Grüße",
    "It’s “fine” – 5 €",
    "¿Qué año?",
    "à côté",
    "25°C, ½ m²",
    "Þórður",
    "nº5 à m²x",
]
TEXTS = [
    *((text, "cp1252") for text in WESTERN),
    ("Привет, мир. Это заметка о печи.", "cp1251"),
    ("Привет, мир. Это заметка о печи.", "koi8_r"),
    ("Zażółć gęślą jaźń", "cp1250"),
    ("Příliš žluťoučký kůň úpěl", "cp1250"),
    ("Καλημέρα κόσμε, σημείωση", "cp1253"),
    ("你好，这是关于窑的笔记。", "gb18030"),
    ("這是關於窯的筆記，你好", "big5"),
    ("窯についてのメモです。こんにちは", "cp932"),
    ("가마에 대한 메모입니다", "cp949"),
]


@pytest.mark.parametrize(("text", "encoding"), TEXTS)
def test_a_legacy_encoding_is_read_named_and_kept(text, encoding):
    note = f"---\nprivate: true\n---\n{text}\n"
    data = note.encode(encoding)
    assert decode_with_encoding(data) == (note, encoding)
    assert not marking_of(decode(data)).shareable
    assert edit_bytes(data, [Edit(0, 0, "a")]) == b"a" + data


def test_a_note_that_is_not_unicode_is_reported(read):
    notes = read({"a.md": "Café".encode("cp1252"), "b.md": "Café".encode("utf-16")}).notes
    assert [p.cause for note in notes.values() for p in note.problems] == [
        "the note is not Unicode, so it is read as cp1252"
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode(encoding):
    read = decode_with_encoding("é\r\n\ufffd".encode(encoding))
    assert (read.text, read.is_unicode) == ("é\n\ufffd", True)


@pytest.mark.parametrize("data", [b"Gr\xc3\xbc\xc3", b"\xff Gr\xc3\xbc", b"It\xe2\x80"])
def test_damaged_utf8_stays_utf8_and_is_not_edited(data):
    assert decode(data) == data.decode(errors="replace")
    with pytest.raises(UneditableError):
        edit_bytes(data, [Edit(0, 0, "a")])
