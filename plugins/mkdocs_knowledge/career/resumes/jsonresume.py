"""How JSON Resume's fields are ours. What its schema lacks travels under one more key."""

from mkdocs_knowledge.career.resumes.drafts import DraftType

EXTENSION, FORMAT = "x-knowledge", 1
_PERIOD = {"startDate": "start", "endDate": "end"}
_ROLE = {"position": "title", "summary": "description", "highlights": "achievements", **_PERIOD}
# For each section, what its items are and which of their fields are which of our keys.
SECTIONS: dict[str, tuple[DraftType, dict[str, str]]] = {
    "skills": ("skill", {"name": "name", "level": "level"}),
    "languages": ("language", {"language": "language", "fluency": "level"}),
    "projects": (
        "project",
        {"name": "name", "description": "description", "keywords": "skills-used", **_PERIOD},
    ),
    "work": ("experience", {"location": "location", **_ROLE}),
    "volunteer": ("experience", _ROLE),
    "education": (
        "education",
        {"institution": "institution", "studyType": "degree", "area": "field", **_PERIOD},
    ),
    "certificates": ("certification", {"name": "name", "issuer": "issuer", "date": "date"}),
    "publications": (
        "publication",
        {"name": "title", "publisher": "venue", "releaseDate": "date", "url": "url"},
    ),
}
BASICS = {"label": "headline", "summary": "summary"}
CONTACT = {"email": "email", "phone": "phone", "url": "website"}
# These say something about a file or about other people. An import may set none of them.
LOCAL = frozenset(
    "type format created modified shareable share-contact person persons experiences "
    "certifications skill-levels".split()
)
LISTED_APART = ("name", "contact", "skills", "projects", "languages", "education", "publications")


# The fields of an item that are about its organization. Early versions said `company`.
ORGANIZATIONS = {
    "work": {"name": "name", "url": "website", "company": "name", "website": "website"},
    "volunteer": {"organization": "name", "url": "website"},
    "projects": {"entity": "name"},
}
