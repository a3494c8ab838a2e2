"""The `--kind` option of `compare` and `reproduce`."""

from collections.abc import Sequence

from evodst.core.errors import UsageError
from evodst.learning.train import KINDS
from evodst.model.catalogue import BUILT_IN


def chosen_kinds(given: Sequence[str], known: Sequence[str] = (*KINDS, *BUILT_IN)) -> list[str]:
    """Each kind once, from options that may each hold several. `all` is every one."""
    names = [name for option in given for name in option.lower().replace(",", " ").split()] or [""]
    if unknown := [name for name in names if name not in (*known, "all")]:
        raise UsageError(f"no kind is called {unknown[0]!r}; give all, or any of {', '.join(known)}")
    return list(dict.fromkeys(known if "all" in names else names))
