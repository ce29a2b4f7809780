"""Values to YAML that a person can read, and that means no more than they do."""

from collections.abc import Mapping
from typing import Any

import yaml

_UNFOLDED = 1 << 30  # A folded line could look like a privacy marker.


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


def as_yaml(fields: Mapping[str, object], dumper: Any = _Dumper) -> str:
    return yaml.dump(fields, Dumper=dumper, allow_unicode=True, sort_keys=False, width=_UNFOLDED)
