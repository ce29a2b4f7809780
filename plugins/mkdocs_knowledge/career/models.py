"""The seven types of entity. In a file, `skills_used` is written `skills-used`."""

from typing import Annotated, Any, ClassVar, Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator, model_validator

from mkdocs_knowledge.career.entities.kinds import FORMAT, key_name
from mkdocs_knowledge.career.values import (
    Category,
    Date,
    Email,
    End,
    Id,
    Ids,
    Level,
    Many,
    Text,
    Words,
    Years,
    in_order,
)


class Part(BaseModel):
    """Unknown keys are kept, so that a slip in one does not cost the whole entity."""

    model_config = ConfigDict(
        frozen=True,
        extra="allow",
        alias_generator=key_name,
        populate_by_name=True,
        coerce_numbers_to_str=True,
        defer_build=True,
    )
    shorthand: ClassVar[str] = ""
    """The field that plain text in place of the whole part stands for."""

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, typed: object) -> object:
        if isinstance(typed, dict):
            return {key: value for key, value in typed.items() if value not in ("", None)}
        return {cls.shorthand: typed} if cls.shorthand and isinstance(typed, str) else typed

    @field_validator("end", "expires", "modified", check_fields=False)
    @classmethod
    def _not_before_its_start(cls, end: str | None, info: ValidationInfo) -> str | None:
        key = {"end": "start", "expires": "date", "modified": "created"}[info.field_name or ""]
        if not in_order(start := info.data.get(key), end):
            raise ValueError(f"lies before `{key}` ({start})")
        return end

    def as_data(self) -> dict[str, Any]:
        """What is filled in, under the keys of a file."""
        return self.model_dump(mode="json", by_alias=True, exclude_defaults=True)


class Name(Part):
    shorthand = "display"

    first: Text | None = None
    last: Text | None = None
    display: Text | None = None

    @model_validator(mode="after")
    def _is_given(self) -> Self:
        if not str(self):
            raise ValueError("needs `display`, or `first` and `last`")
        return self

    def __str__(self) -> str:
        return self.display or " ".join(filter(None, [self.first, self.last]))


class Contact(Part):
    email: Email | None = None
    phone: Text | None = None
    location: Text | None = None
    linkedin: Text | None = None
    website: Text | None = None


class Language(Part):
    shorthand = "language"

    language: Text
    level: Text | None = None


class Education(Part):
    institution: Text
    degree: Text | None = None
    field: Text | None = None
    start: Date | None = None
    end: End = None


class Publication(Part):
    shorthand = "title"

    title: Text
    venue: Text | None = None
    date: Date | None = None
    url: Text | None = None


class Proficiency(Part):
    shorthand = "level"

    level: Level | None = None
    years: Years | None = None


class Header(Part):
    id: Id
    type: str
    format: int = Field(default=FORMAT, ge=1, le=FORMAT, description="The version of this format.")
    created: Date | None = None
    modified: Date | None = None
    shareable: bool = Field(
        default=False, description="Whether it has a page in the published wiki."
    )
    aliases: Words = Field(default=(), description="Other names. For a skill, its synonyms.")
    tags: Words = ()

    @property
    def label(self) -> str:
        """What it is called."""
        return str(getattr(self, "name", None) or getattr(self, "title", self.id))

    def as_data(self) -> dict[str, Any]:
        return {"id": self.id, "type": self.type} | super().as_data()


class Person(Header):
    type: Literal["person"] = "person"
    name: Name
    headline: Text | None = None
    pronouns: Text | None = Field(None, description="For introductions, such as `she/her`.")
    contact: Contact = Field(default_factory=Contact)
    share_contact: bool = Field(
        default=False, description="Whether a shareable page shows `contact`."
    )
    summary: Text | None = None
    languages: Many[Language] = ()
    education: tuple[Education, ...] = ()
    skills: Ids = ()
    skill_levels: dict[Id, Proficiency] = Field(
        default={}, description="This person's own, by skill."
    )
    experiences: Ids = ()
    projects: Ids = ()
    certifications: Ids = ()
    publications: Many[Publication] = ()


class Experience(Header):
    type: Literal["experience"] = "experience"
    title: Text
    organization: Id
    person: Id | None = None
    location: Text | None = None
    start: Date
    end: End = None
    description: Text | None = None
    achievements: Many[Text] = ()
    skills_used: Ids = ()
    projects: Ids = ()


class Skill(Header):
    """Ask `Graph.proficiency` for a person's level: the one given here may be another's."""

    type: Literal["skill"] = "skill"
    name: Text
    category: Category | None = None
    level: Level | None = None
    years: Years | None = None
    context: Text | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, *self.aliases


class Organization(Header):
    type: Literal["organization"] = "organization"
    name: Text
    industry: Text | None = None
    parent: Id | None = None
    website: Text | None = None


class Project(Header):
    type: Literal["project"] = "project"
    name: Text
    description: Text | None = None
    organization: Id | None = None
    start: Date | None = None
    end: End = None
    skills_used: Ids = ()
    persons: Ids = ()


class Certification(Header):
    type: Literal["certification"] = "certification"
    name: Text
    issuer: Text | None = None
    date: Date | None = None
    expires: Date | None = None
    person: Id | None = None
    skills: Ids = ()


class Tandem(Header):
    """Two people who share a job."""

    type: Literal["tandem"] = "tandem"
    name: Text | None = None
    partners: Annotated[Ids, Field(json_schema_extra={"minItems": 2, "maxItems": 2})]
    shared_vision: Text
    complementary_skills: Text
    collaboration_model: Text
    combined_narrative: Text | None = None
    joint_competencies: Many[Text] = ()

    @field_validator("partners")
    @classmethod
    def _are_two(cls, partners: tuple[str, ...]) -> tuple[str, ...]:
        if len(partners) != 2 or partners[0] == partners[1]:
            raise ValueError("must name exactly two people")
        return partners


Work: TypeAlias = Experience | Project
Entity: TypeAlias = Person | Experience | Skill | Organization | Project | Certification | Tandem

MODELS: dict[str, type[Entity]] = {
    "person": Person,
    "experience": Experience,
    "skill": Skill,
    "organization": Organization,
    "project": Project,
    "certification": Certification,
    "tandem": Tandem,
}


def overlap(one: Work, other: Work) -> bool:
    """Whether they share some time."""
    return in_order(one.start, other.end) and in_order(other.start, one.end)
