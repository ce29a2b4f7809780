"""A vault, with a folder beside it in which agents leave their files."""

from ingest.intake import Vault
from mkdocs_knowledge.contexts import find_context
from mkdocs_knowledge.project.project import Project
from sites import write

ORIGIN = {"trace": "run-1", "agent": "planner", "module": "Billing"}
PLAN = "# Refund plan\n\nRefunds reach the gateway through a nightly batch.\n"
CHANGED = PLAN.replace("nightly", "quarterly")


class Workspace(Vault):
    @property
    def home(self):
        return find_context(Project.find(self.docs), [])

    def put(self, name, content):
        data = content.encode() if isinstance(content, str) else content
        return write(self.project / "out", {name: data}) / name

    def add(self, content=PLAN, name="plan.md", *more, status=0, **facts):
        """The receipt. A fact that is None is not given."""
        given = [f"--{key}={value}" for key, value in (ORIGIN | facts).items() if value is not None]
        return self.json("memory", "add", self.put(name, content), *given, *more, status=status)[0]

    def review(self, *arguments, status=0):
        return self.json("memory", "review", *arguments, status=status)

    def history(self, name):
        return self.json("memory", "history", name)

    def changes(self):
        return [event["event"] for event in self.json("memory", "events")]

    def found(self, query):
        return [hit["path"] for hit in self.json("search", query, "--mode", "keyword")]

    def holds(self, content):
        return content in self.files().values()
