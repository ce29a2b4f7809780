"""An interview in a terminal."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from mkdocs_knowledge.career.interviews.interview import Interview, Outcome, Resolution
from mkdocs_knowledge.career.interviews.questions import LIMIT, Question, on_topic
from mkdocs_knowledge.career.models import Person

_RESOLUTIONS: tuple[Resolution, ...] = ("keep", "replace")


@dataclass
class Conversation:
    interview: Interview
    say: Callable[[str], None]
    listen: Callable[[str], str]
    """Raises KeyboardInterrupt or EOFError when the person leaves."""

    def hold(self) -> bool:
        """Whether it came to its end."""
        self._greet()
        try:
            self._ask_all()
        except (KeyboardInterrupt, EOFError):
            self.interview.mark(finished=False)
            self.say("")
            self.say(
                "The interview is incomplete. Every answer is saved, and the next one goes on."
            )
            return False
        self.interview.mark(finished=True)
        self.say("")
        self.say("That was all. `knowledge career review` says what to do next.")
        return True

    def _greet(self) -> None:
        interview = self.interview
        if interview.is_new:
            known = ", ".join(person.id for person in interview.store.graph.all(Person)[:LIMIT])
            others = f" There are: {known}." if known else ""
            self.say(f"Your first answer creates the profile `{interview.person}`.{others}")
        self.say(f"Topic: {interview.topic}. Up to {LIMIT} questions. An empty answer skips one.")

    def _ask_all(self) -> None:
        """An answer can open new gaps, so each question is chosen afresh."""
        done: set[str] = set()
        for number in range(1, LIMIT + 1):
            remaining = [q for q in self.interview.open_questions() if q.id not in done]
            if not (questions := on_topic(remaining, self.interview.topic)):
                return
            outcome = self._ask(number, questions[0])
            if outcome.status == "skipped" or not questions[0].is_repeatable:
                done.add(outcome.id)

    def _ask(self, number: int, question: Question) -> Outcome:
        self.say("")
        self.say(f"{number}. {question.text}")
        self.say(f"   {question.prompt.format}")
        if question.current:
            self.say(f"   Now: {question.current}")
            self.say("   Answer `same` if that still holds.")
        while not (outcome := self._take(question)).is_settled:
            self.say(f"Not saved: {outcome.message}")
        if outcome.files:
            self.say(f"Saved {', '.join(outcome.files)}")
        return outcome

    def _take(self, question: Question) -> Outcome:
        answer = self.listen(">")
        if question.current and answer.strip().lower() == "same":
            answer = question.current
        outcome = self._save(question, answer, None)
        if outcome.status != "conflict":
            return outcome
        for conflict in outcome.conflicts:
            self.say(f"This differs from `{conflict.field}` of {conflict.entity}.")
            self.say(f"   Known:  {conflict.existing}")
            self.say(f"   Answer: {conflict.proposed}")
        return self._save(question, answer, self._resolution())

    def _save(self, question: Question, answer: str, resolution: Resolution | None) -> Outcome:
        """One answer can be several files. The mark holds even if the terminal is closed."""
        with _uninterrupted():
            outcome = self.interview.answer(question.id, answer, resolution)
            self.interview.mark(finished=False)
        return outcome

    def _resolution(self) -> Resolution:
        while True:
            typed = self.listen("[k]eep what is known, or [r]eplace it?").strip().lower()
            if typed and (meant := [word for word in _RESOLUTIONS if word.startswith(typed)]):
                return meant[0]


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ctrl-C takes effect once the block has ended."""
    pressed: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, _: pressed.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if pressed:
        raise KeyboardInterrupt
