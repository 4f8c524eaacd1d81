"""Deterministic work as plain functions: no ADK, no LLM, no store."""

import os

# Numba keeps compiled kernels beside this package or in the user's cache folder. Where it can write
# to neither, it would refuse to compile.
_PLACES = (__path__[0], os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~"))  # noqa: PTH111
if not os.environ.get("NUMBA_CACHE_DIR") and not any(os.access(p, os.W_OK) for p in _PLACES):
    import tempfile

    from alphasieve.schemas.settings import read_settings

    _home = read_settings().home
    _scratch = tempfile.TemporaryDirectory()  # removed when the process ends
    _is_usable = any(os.access(place, os.W_OK) for place in (_home, _home.parent))
    os.environ["NUMBA_CACHE_DIR"] = (
        str(_home / "cache" / "kernels") if _is_usable else _scratch.name
    )
