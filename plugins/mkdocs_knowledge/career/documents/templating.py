"""Jinja templates, run in a sandbox. Whatever they print is escaped, so that it stays text."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from traceback import extract_tb

from jinja2 import FunctionLoader, StrictUndefined, Template, TemplateSyntaxError
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup

from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.text import escaping
from mkdocs_knowledge.text.encoding import decode
from mkdocs_knowledge.vault.frontmatter.parsing import head_blocks

BUILT_IN = Path(__file__).with_name("templates")


@dataclass
class CareerTemplates:
    """Finds and renders the vault's own templates, or the built-in ones."""

    root: Path
    """The vault's."""
    warnings: list[str] = field(default_factory=list)
    _compiled: dict[Path, Template] = field(default_factory=dict)

    def render(self, name: str, values: Mapping[str, object], chosen: Path | None = None) -> str:
        """Render a template, and drop its frontmatter so that it cannot make itself shareable."""
        file = self._find(name, chosen)
        source = decode(file.read_bytes())
        try:
            if file not in self._compiled:
                self._compiled[file] = _compiled(source, file)
            text = self._compiled[file].render(values)
        except Exception as error:  # A template can raise whatever Python can.
            cause = error.message if isinstance(error, TemplateSyntaxError) else error
            fault = f"the template is broken: {str(cause).rstrip('.')}"
            raise UsageError(f"{file}:{_line(error, file)}: {fault}.") from None
        ends = [block.end for block in head_blocks(text) if block.fenced and block.closed]
        return _tidy(text[max(ends, default=0) :])

    def _find(self, name: str, chosen: Path | None) -> Path:
        if chosen and chosen.is_file():
            return chosen
        own = (folder / name for folder in self._folders if (folder / name).is_file())
        found = next(own, BUILT_IN / name)
        if chosen:
            instead = f"the built-in {name}" if found.parent == BUILT_IN else found
            self.warnings.append(f"There is no template {chosen}, so {instead} is used.")
        return found

    @cached_property
    def _folders(self) -> list[Path]:
        """The two folders for templates. No other folder is sure to stay unpublished."""
        settings = Project.find(self.root).settings
        roots = [self.root, settings.parent] if settings else [self.root]
        return [root / "templates" for root in roots]


def _compiled(source: str, file: Path) -> Template:
    environment = ImmutableSandboxedEnvironment(
        loader=FunctionLoader(lambda name: _only_itself(name, source, file)),
        undefined=StrictUndefined,
        autoescape=True,  # So that a macro's result is known to be Markdown already.
        finalize=_as_text,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["link"] = _link
    return environment.get_template("")


def _only_itself(name: str, source: str, file: Path) -> tuple[str, str, None]:
    if name:
        raise ValueError(f"it cannot read another file, such as {name}")
    return source, str(file), None


def _as_text(value: object) -> Markup:
    return value if isinstance(value, Markup) else Markup(escaping.phrase(str(value)))


def _link(text: str, url: str) -> Markup:
    words = _as_text(text)
    return Markup(escaping.link(str(words), url)) if url else words


def _line(error: Exception, file: Path) -> int:
    if isinstance(error, TemplateSyntaxError):
        return error.lineno
    frames = [frame for frame in extract_tb(error.__traceback__) if frame.filename == str(file)]
    return (frames[-1].lineno if frames else None) or 1


def _tidy(markdown: str) -> str:
    """Remove the blank lines that omitted sections leave."""
    return "\n\n".join(filter(None, (part.strip("\n") for part in markdown.split("\n\n")))) + "\n"
