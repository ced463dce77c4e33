"""Pieces of Markdown."""

from collections.abc import Iterable, Sequence


def page_of(title: str, source: str, parts: Iterable[str]) -> str:
    head = [f"# {title}", f"<!-- Do not edit: `make generated` writes this page from {source}. -->"]
    return "\n\n".join([*head, *filter(None, parts)]) + "\n"


def table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [head, ["---"] * len(head), *([_cell(each) for each in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def codes(names: Iterable[object]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _cell(value: object) -> str:
    return "" if value is None else " ".join(str(value).split()).replace("|", r"\|")
