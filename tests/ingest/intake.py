"""A vault to ingest into, and a source whose items a test decides."""

import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import yaml

from mkdocs_knowledge.convert.items import Item
from mkdocs_knowledge.ingest.artifacts import body_of
from mkdocs_knowledge.ingest.items import Unchanged
from sites import knowledge, snapshot, write

FEEDS = {}
"""What each `feed` source gives, by its `name` parameter. An exception among it is raised."""


class Feed:
    def __init__(self, params):
        self.name = params["name"]

    def items(self, run):
        for result in FEEDS[self.name]:
            if isinstance(result, BaseException):
                raise result
            is_stored = isinstance(result, Item) and run.versions.get(result.key) == result.version
            yield Unchanged(result.key) if is_stored else result


def page(markdown="First text.", key="1", title="Plan", **more):
    return Item(key, title, markdown, **({"category": "reference"} | more))


@dataclass
class Vault:
    project: Path

    @classmethod
    def make(cls, parent, files=None, **options):
        project = Path(tempfile.mkdtemp(dir=parent))
        settings = {"site_name": "Test", "plugins": [{"knowledge": options}]}
        write(project, {"mkdocs.yml": yaml.safe_dump(settings)})
        write(project / "docs", files or {})
        return cls(project)

    @property
    def docs(self):
        return self.project / "docs"

    def configure(self, *sources, folder="", **settings):
        text = yaml.safe_dump({"sources": list(sources), "settings": settings})
        write(self.docs / folder, {"sources.yaml": text})
        return self

    def feed(self, *results, settings=None, **source):
        FEEDS["wiki"] = results
        return self.configure(feed("wiki", **source), **(settings or {}))

    def run(self, *arguments, status=0):
        result = knowledge(*arguments, "--vault", self.docs)
        assert result.exit_code == status, result.output
        return result

    def json(self, *arguments, status=0):
        return json.loads(self.run(*arguments, "--json", status=status).stdout)

    def ingest(self, *arguments, status=0):
        """The outcome of the first source."""
        return self.json("ingest", *arguments, status=status)[0]

    def text(self, path):
        return (self.docs / path).read_text(encoding="utf-8")

    def head(self, path):
        return yaml.safe_load(self.text(path).split("\n---\n")[0])

    def body(self, path):
        return body_of((self.docs / path).read_bytes())

    def edit(self, path, old, new):
        assert old in self.text(path)
        (self.docs / path).write_text(self.text(path).replace(old, new), encoding="utf-8")

    def share(self, path):
        self.edit(path, "shareable: false", "shareable: true")

    def files(self):
        return snapshot(self.docs)

    def notes(self):
        return sorted(name for name in self.files() if name.endswith(".md"))

    def site(self):
        result = knowledge("build", self.docs, "-o", self.project / "site")
        assert result.exit_code == 0, result.output
        return snapshot(self.project / "site")

    def git(self, *arguments):
        identity = ("-c", "user.name=Ada Reed", "-c", "user.email=ada@example.org")
        command = ["git", *identity, *arguments]
        return subprocess.check_output(command, cwd=self.project, text=True).rstrip()

    def versioned(self):
        self.git("init", "--quiet")
        self.git("config", "user.name", "Ada Reed")
        self.git("config", "user.email", "ada@example.org")
        self.git("add", ".")
        self.git("commit", "--quiet", "-m", "Start")
        return self


def feed(name, **more):
    return {"name": name, "type": "feed", "params": {"name": name}, **more}


def completion(**answer):
    content = json.dumps({"category": {"name": "meeting", "confidence": 0.9}} | answer)
    return {"choices": [{"message": {"role": "assistant", "content": content}}]}
