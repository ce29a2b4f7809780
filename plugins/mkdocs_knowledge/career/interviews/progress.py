"""What interviews remember: who broke one off, and which questions were skipped."""

import msgspec

from mkdocs_knowledge.ingest.homes import Home
from mkdocs_knowledge.vault.entities.kinds import KB
from mkdocs_knowledge.vault.problems import UsageError
from mkdocs_knowledge.vault.writing import create_file, replace_file

_PLACE = f"{KB}/.interviews.json"  # Hidden, so that no build reads it.
_FORMAT = 1


class Progress(msgspec.Struct):
    unfinished: str | None = None
    """The topic of an interview that was broken off."""
    skipped: list[str] = []


class _File(msgspec.Struct):
    format: int = _FORMAT
    people: dict[str, Progress] = {}


def read_progress(home: Home) -> dict[str, Progress]:
    file = home.file(_PLACE)
    try:
        stored = msgspec.json.decode(file.read_bytes(), type=_File) if file.exists() else _File()
    except msgspec.DecodeError as error:
        raise UsageError(f"{file} is damaged ({error}). Delete it: it holds no answer.") from None
    if stored.format > _FORMAT:
        raise UsageError(f"{file} was written by a newer version. Upgrade mkdocs-knowledge.")
    return stored.people


def write_progress(home: Home, person: str, progress: Progress) -> None:
    people = read_progress(home)
    if people.get(person, Progress()) != progress:
        file = home.root / home.place(_PLACE)
        data = msgspec.json.format(msgspec.json.encode(_File(people=people | {person: progress})))
        if not create_file(file, data):
            replace_file(file, data)
