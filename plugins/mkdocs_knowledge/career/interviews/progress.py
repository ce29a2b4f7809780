"""What interviews remember: who broke one off, and which questions were skipped."""

import msgspec

from mkdocs_knowledge.career.entities.kinds import KB
from mkdocs_knowledge.contexts import Context
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.storage.atomic import put_file
from mkdocs_knowledge.storage.formats import decode_state, encode_state
from mkdocs_knowledge.storage.locking import exclusive

_PLACE = f"{KB}/.interviews.json"  # Hidden, so that no build reads it.
_FORMAT = 1
_PATIENCE = 10  # Seconds.


class Progress(msgspec.Struct):
    unfinished: str | None = None
    """The topic of an interview that was broken off."""
    skipped: list[str] = []


class _File(msgspec.Struct):
    version: int = _FORMAT
    people: dict[str, Progress] = {}


def read_progress(home: Context) -> dict[str, Progress]:
    file = home.file(_PLACE)
    try:
        return decode_state(file, file.read_bytes(), _File, _FORMAT).people
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise UsageError(f"{file} is damaged ({error}). Delete it: it holds no answer.") from None


def write_progress(home: Context, person: str, progress: Progress) -> None:
    """One file holds everyone's, and two people may be interviewed at once."""
    with exclusive(home.file(_PLACE), "interview", patience=_PATIENCE):
        people = read_progress(home)
        if people.get(person, Progress()) != progress:
            changed = _File(people=people | {person: progress})
            put_file(home.root / home.place(_PLACE), encode_state(changed))
