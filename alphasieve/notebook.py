"""Plain data as HTML for a notebook: values in a table, and what is nested folded away."""

from html import escape
from typing import Any

_SHOWN_ITEMS = 20


def html_of(value: Any) -> str:
    if isinstance(value, dict):
        rows = (
            f'<tr><th>{escape(name)}</th><td style="text-align:left">{_folded(item)}</td></tr>'
            for name, item in value.items()
            if item not in (None, [], {})
        )
        return f"<table>{''.join(rows)}</table>"
    if isinstance(value, list):
        more = [f"and {len(value) - _SHOWN_ITEMS:,} more"] if len(value) > _SHOWN_ITEMS else []
        return "<br>".join([*map(_folded, value[:_SHOWN_ITEMS]), *more])
    return f"{value:.6g}" if isinstance(value, float) else escape(str(value))


def _folded(value: Any) -> str:
    if isinstance(value, dict):
        label = next((item for item in value.values() if isinstance(item, str)), "show")
    elif isinstance(value, list) and len(value) > 3:
        label = f"{len(value):,} items"
    else:
        return html_of(value)
    return f"<details><summary>{escape(label)}</summary>{html_of(value)}</details>"
