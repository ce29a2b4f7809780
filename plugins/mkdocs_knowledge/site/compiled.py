"""Compiled templates, kept in the cache. Compiling them is a fifth of a small site's build."""

from jinja2 import BytecodeCache, Environment
from jinja2.bccache import Bucket

from mkdocs_knowledge.cache import Cache
from mkdocs_knowledge.versions import code_version


class CompiledTemplates(BytecodeCache):
    """Jinja compares the source. No other code may have changed how the environment compiles."""

    def __init__(self) -> None:
        self._cache = Cache("templates")
        self._known = self._cache.read_all()
        if not all(key.startswith(code_version()) for key in self._known):
            self._cache.update({})

    def get_bucket(
        self, environment: Environment, name: str, filename: str | None, source: str
    ) -> Bucket:
        """MkDocs' environment and ours compile one template differently."""
        return super().get_bucket(environment, f"{name} {environment.autoescape}", filename, source)

    def get_cache_key(self, name: str, filename: str | None = None) -> str:
        return code_version() + super().get_cache_key(name, filename)

    def load_bytecode(self, bucket: Bucket) -> None:
        if code := self._known.get(bucket.key):
            bucket.bytecode_from_string(code)

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._cache.add({bucket.key: bucket.bytecode_to_string()})
