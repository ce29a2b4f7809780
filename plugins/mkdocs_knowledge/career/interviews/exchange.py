"""An interview as JSON, for agents: the questions, and what became of each answer."""

import json
from dataclasses import asdict

import msgspec

from mkdocs_knowledge.career.interviews.answers import Answer
from mkdocs_knowledge.career.interviews.interview import Interview, Outcome, Resolution
from mkdocs_knowledge.career.interviews.questions import weights
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.text.encoding import decode

_FORM = '[{"id": "QUESTION", "answer": "TEXT", "resolution": "keep" or "replace"}]'


class _Submitted(msgspec.Struct, forbid_unknown_fields=True):
    id: str
    answer: str | list[str] | dict[str, str | None] | None
    resolution: Resolution | None = None

    @property
    def given(self) -> Answer:
        """`null` is how an agent leaves out a part, or the whole."""
        if isinstance(self.answer, dict):
            return {part: text for part, text in self.answer.items() if text is not None}
        return self.answer or ""


def submit(interview: Interview, data: bytes, name: str) -> list[Outcome]:
    """Each answer is saved or refused on its own, in the order given."""
    answers = _read(data, name)
    with interview.store.writing():
        outcomes = [interview.answer(one.id, one.given, one.resolution) for one in answers]
        interview.mark(finished=all(outcome.is_settled for outcome in outcomes))
    return outcomes


def as_json(interview: Interview, outcomes: list[Outcome] | None = None) -> dict[str, object]:
    results = {} if outcomes is None else {"results": list(map(asdict, outcomes))}
    return {
        "person": interview.person,
        "exists": not interview.is_new,
        "topic": interview.topic,
        **results,
        "questions": [question.as_json() for question in interview.questions()],
        "topics": dict(weights(interview.open_questions()).most_common()),
    }


def _read(data: bytes, name: str) -> list[_Submitted]:
    try:
        typed = json.loads(decode(data), parse_int=str, parse_float=str)  # Such as a year.
        return msgspec.convert(typed, list[_Submitted])
    except json.JSONDecodeError as error:
        raise UsageError(f"{name}:{error.lineno}: not valid JSON ({error.msg}).") from None
    except (msgspec.ValidationError, RecursionError) as error:
        raise UsageError(f"{name}: {error}. Answers have the form {_FORM}.") from None
