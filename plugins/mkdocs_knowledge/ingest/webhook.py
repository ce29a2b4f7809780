"""Sends each action item of the imported notes to an HTTP endpoint, at most once."""

import json
from contextlib import suppress
from dataclasses import asdict
from datetime import date

from mkdocs_knowledge.convert import http
from mkdocs_knowledge.convert.items import SourceError
from mkdocs_knowledge.ingest.config import TASK_FIELDS, WebhookConfig, fill_template
from mkdocs_knowledge.ingest.tasks import FILE, State, Task, TaskMapping, TaskRecord, open_tasks
from mkdocs_knowledge.ingest.transaction import Transaction
from mkdocs_knowledge.text.cleaning import one_line

_EVERY_FIELD = {name: f"{{{name}}}" for name in TASK_FIELDS}
_ABOUT_ONE_TASK = frozenset({400, 409, 413, 422})
_FROM_A_GATEWAY = frozenset({502, 504})  # The service behind it may have acted.
_RESEND = "If it is missing there, run `knowledge ingest --resend`"


class Webhook:
    """Sends the tasks that are due in one run."""

    def __init__(self, transaction: Transaction, config: WebhookConfig, *, resends: bool) -> None:
        self._transaction, self._config = transaction, config
        self._mapping = TaskMapping(transaction.context)
        self._due: set[State | None] = {None, "refused", "unconfirmed" if resends else None}
        self._tried: set[str] = set()
        self._is_down = False

    def send_new(self) -> None:
        found = open_tasks(self._transaction.context, self._transaction.catalogue)
        tasks = {task.hash: task for task in found if task.artifact_id}
        untried = (task for name, task in tasks.items() if name not in self._tried)
        due = [task for task in untried if self._mapping.state(task) in self._due]
        if not due or self._is_down:
            return
        with http.Client(http.Credentials(self._config.url, self._config.headers)) as client:
            for task in due:
                if not self._is_down:
                    self._send(client, task)
        self._mapping.compact()
        self._transaction.adopt(self._transaction.context.path(FILE))

    def _send(self, client: http.Client, task: Task) -> None:
        """Send one task.

        It is recorded first, so a crash can leave it in doubt, but not repeat it.
        """
        self._tried.add(task.hash)
        self._record(task, "unconfirmed")
        values = {
            name: self._transaction.config.redact(str(text)) for name, text in asdict(task).items()
        }
        body = json.dumps(fill_template(self._config.body or _EVERY_FIELD, values)).encode()
        headers = {"Idempotency-Key": task.hash.partition(":")[2]}
        try:
            reply = client.post(self._config.url, body, repeatable=False, headers=headers)
        except SourceError as error:
            self._report(task, error)
        else:
            self._record(task, "sent", self._task_id(reply))
            self._transaction.result.tasks_created += 1

    def _report(self, task: Task, error: SourceError) -> None:
        status = error.status if isinstance(error, http.StatusError) else None
        self._is_down = status not in _ABOUT_ONE_TASK
        never_left = isinstance(error, http.NoReplyError) and not error.sent
        place = f"{task.path}:{task.line}"
        if never_left or (status and status not in _FROM_A_GATEWAY):
            self._record(task, "refused")
            remedy = f"{error.remedy}. The next run sends it again"
            self._transaction.warn(place, f"the task was not created: {error.cause}", remedy)
        else:
            self._transaction.warn(place, f"the task may or may not exist: {error.cause}", _RESEND)

    def _record(self, task: Task, state: State, task_id: str | int | None = None) -> None:
        self._mapping.record(
            TaskRecord(task.hash, task.artifact_id, state, task_id, str(date.today()))
        )

    def _task_id(self, reply: http.HttpResponse) -> str | int | None:
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            found = json.loads(reply.content)
            for key in self._config.id_field.split("."):
                found = found[key]
            if type(found) is int:
                return found
            if isinstance(found, str | bool):
                return one_line(self._transaction.config.redact(str(found)))
        return None
