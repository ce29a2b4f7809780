"""A submission on its way in: read, checked, classified and corrected, but not yet stored."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime

from mkdocs_knowledge import limits
from mkdocs_knowledge.ingest.artifacts import short_hash
from mkdocs_knowledge.memory.entries import rules
from mkdocs_knowledge.memory.entries.archive import Archive, Case, Revision, checksum
from mkdocs_knowledge.memory.entries.asking import Classifier, Verdict
from mkdocs_knowledge.memory.entries.facts import Facts, Fault
from mkdocs_knowledge.memory.entries.reading import Content, read_content
from mkdocs_knowledge.memory.entries.submissions import Submission
from mkdocs_knowledge.text.cleaning import printable

_MOST_INPUTS = 1_000
_LARGEST_BODY = limits.NOTE_BYTES - limits.FRONTMATTER_CHARACTERS
_TOO_LARGE = Fault(
    "content", f"its note would be larger than {_LARGEST_BODY / 1e6:g} MB", "Split it into parts"
)
_TOO_MANY = Fault("trace", f"it has more than {_MOST_INPUTS:,} inputs", "Name fewer with `--input`")


@dataclass(frozen=True)
class Draft:
    submission: Submission
    content: Content
    text: str
    """A checksum that is the same in any encoding and with any line ends."""
    case_id: str
    case: Case | None
    """If the same file waits in the queue."""
    annotations: Facts
    claimed: Facts
    facts: Facts
    faults: tuple[Fault, ...]
    part: tuple[str, ...]
    """The subfolder that the caller is confined to, if any. It has entries of its own."""
    verdict: Verdict | None = None
    body: str = ""

    @property
    def id(self) -> str:
        return self.submission.id(self.facts.edition, self.facts.module, *self.part)

    @property
    def name(self) -> str:
        return self.submission.name

    def classified(self, classifier: Classifier) -> "Draft":
        if self.faults:
            return self
        body = self.content.body(self.facts.title)
        if len(body.encode()) > _LARGEST_BODY:
            return replace(self, faults=(_TOO_LARGE,))
        verdict = classifier(self.submission.name, self.facts.title, self.content)
        facts = rules.completed(self.facts, verdict.classification)
        annotations = rules.annotated(self.annotations, facts)
        faults = tuple(rules.tag_faults(annotations.over(facts)))
        return replace(
            self, facts=facts, annotations=annotations, faults=faults, verdict=verdict, body=body
        )

    def revision(self, number: int) -> Revision:
        assert self.verdict, "only a classified draft is stored"
        claimed = self.annotations.over(self.submission.claimed)
        return Revision(
            number=number,
            at=datetime.now(UTC),
            content=checksum(self.submission.content),
            text=self.text,
            claimed=self.claimed,
            facts=self.facts.over(Facts(version=str(number))),
            corrections=tuple(map(printable, rules.corrections(claimed, self.facts))),
            retries=self.verdict.retries,
            retry_seconds=self.verdict.retry_seconds,
            model_failed=bool(self.verdict.fault),
        )


def draft_of(archive: Archive, submission: Submission, said: Facts | None, *, as_is: bool) -> Draft:
    name, place = printable(submission.name), printable(submission.place)
    submission = replace(submission, name=name, place=place)
    folder = archive.home.scope.home_folder()
    part = () if folder == archive.home.folder else (folder,)
    content, case_id = read_content(submission), submission.id(checksum(submission.content), *part)
    case = archive.queue.get(case_id)
    annotations = (said or Facts()).harmless().over(case.annotations if case else Facts())
    claimed = annotations.over(submission.claimed.harmless())
    defaults = Facts(title="Untitled", edition=rules.own_edition(archive.home))
    facts = claimed.over(content.stated.harmless()).over(defaults)
    is_excused = as_is and content.fault and content.fault.rule == "format"
    faults = (
        None if is_excused else content.fault,
        _TOO_MANY if len(facts.inputs) > _MOST_INPUTS else None,
        *rules.origin_faults(facts, archive.home),
    )
    text = short_hash(content.source.rstrip() or checksum(submission.content))
    found = tuple(filter(None, faults))
    return Draft(submission, content, text, case_id, case, annotations, claimed, facts, found, part)
