"""Keeps the files from which a vault is searched, and makes them anew when it has changed."""

from mkdocs_knowledge.workspace import Audience, Workspace


class Store:
    """The files that `tables` makes, each when it is first asked for."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._cache = workspace, workspace.cache("search")
        self._version = ""
        self._made: dict[str, bytes] = {}

    def read(self, name: str) -> bytes:
        """Raises KeyError if the file has left the cache, and the vault no longer gives it."""
        workspace, version = self._workspace, self._workspace.version
        if version != self._version:
            self._version, self._made = version, {}
            if self._cache.read(version) is None:
                self._cache.update({version: b""})
        if (content := self._made.get(name) or self._cache.read(version + name)) is not None:
            return content
        # This loads the parsers, which a fresh cache does without.
        from mkdocs_knowledge.search.service.tables import table_with

        if workspace.audience is Audience.PUBLIC:
            workspace.publication.refuse_leaks()
        files = table_with(name, workspace)
        self._made |= files
        self._cache.add({version + name: content for name, content in files.items()})
        return files[name]
