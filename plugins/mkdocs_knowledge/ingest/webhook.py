"""Sends each action item of what has come in to an HTTP endpoint, once."""

import json
from contextlib import suppress
from dataclasses import asdict
from datetime import date

from mkdocs_knowledge.convert import http
from mkdocs_knowledge.convert.items import SourceError
from mkdocs_knowledge.ingest.config import WebhookConfig
from mkdocs_knowledge.ingest.desk import Desk
from mkdocs_knowledge.ingest.tasks import FILE, Entry, State, Task, TaskMapping, open_tasks
from mkdocs_knowledge.ingest.templates import FIELDS, fill
from mkdocs_knowledge.text.cleaning import one_line

_EVERY_FIELD = {name: f"{{{name}}}" for name in FIELDS}
_ABOUT_ONE_TASK = frozenset({400, 409, 413, 422})
_FROM_A_GATEWAY = frozenset({502, 504})  # The service behind it may have acted.
_RESEND = "If it is missing there, run `knowledge ingest --resend`"


class Webhook:
    def __init__(self, desk: Desk, config: WebhookConfig, *, resends: bool) -> None:
        self._desk, self._config = desk, config
        self._mapping = TaskMapping(desk.home)
        self._due: set[State | None] = {None, "refused", "unconfirmed" if resends else None}
        self._tried: set[str] = set()
        self._is_down = False

    def send_new(self) -> None:
        found = open_tasks(self._desk.home, self._desk.catalogue)
        tasks = {task.hash: task for task in found if task.artifact_id}
        untried = (task for name, task in tasks.items() if name not in self._tried)
        due = [task for task in untried if self._mapping.state(task) in self._due]
        if not due or self._is_down:
            return
        with http.Client(http.Credentials(self._config.url, self._config.headers)) as client:
            for task in due:
                if not self._is_down:
                    self._send(client, task)
        self._mapping.tidy()
        self._desk.adopt(self._desk.home.path(FILE))

    def _send(self, client: http.Client, task: Task) -> None:
        """It is noted first, so that a kill can leave it in doubt, but never send it twice."""
        self._tried.add(task.hash)
        self._note(task, "unconfirmed")
        values = {name: self._desk.config.redact(str(text)) for name, text in asdict(task).items()}
        body = json.dumps(fill(self._config.body or _EVERY_FIELD, values)).encode()
        headers = {"Idempotency-Key": task.hash.partition(":")[2]}
        try:
            reply = client.post(self._config.url, body, repeatable=False, headers=headers)
        except SourceError as error:
            self._report(task, error)
        else:
            self._note(task, "sent", self._task_id(reply))
            self._desk.outcome.tasks_created += 1

    def _report(self, task: Task, error: SourceError) -> None:
        status = error.status if isinstance(error, http.StatusError) else None
        self._is_down = status not in _ABOUT_ONE_TASK
        never_left = isinstance(error, http.NoReplyError) and not error.sent
        place = f"{task.path}:{task.line}"
        if never_left or (status and status not in _FROM_A_GATEWAY):
            self._note(task, "refused")
            remedy = f"{error.remedy}. The next run sends it again"
            self._desk.warn(place, f"the task was not created: {error.cause}", remedy)
        else:
            self._desk.warn(place, f"the task may or may not exist: {error.cause}", _RESEND)

    def _note(self, task: Task, state: State, task_id: str | int | None = None) -> None:
        self._mapping.note(Entry(task.hash, task.artifact_id, state, task_id, str(date.today())))

    def _task_id(self, reply: http.Reply) -> str | int | None:
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            found = json.loads(reply.content)
            for key in self._config.id_field.split("."):
                found = found[key]
            if type(found) is int:
                return found
            if isinstance(found, str | bool):
                return one_line(self._desk.config.redact(str(found)))
        return None
