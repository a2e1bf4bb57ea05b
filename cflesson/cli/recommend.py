"""`cflesson recommend`."""

import re
from pathlib import Path
from typing import Annotated, Any

import typer

from cflesson.errors import CannotError

_Text = str | None
_QUOTED = r"""(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")"""


def _option(meaning: str) -> Any:
    return typer.Option(help=meaning, show_default=False)


def recommend(
    file: Annotated[
        Path, typer.Argument(help="Many people's ratings, or your Letterboxd or IMDb export.")
    ],
    user: Annotated[_Text, _option("Who they are for. Not needed for an export.")] = None,
    n: Annotated[int, typer.Option("-n", "--n", min=1, help="How many.")] = 10,
    layout: Annotated[_Text, _option("long, wide (users down) or transposed.")] = None,
    user_column: Annotated[_Text, _option("Its name, or its number from 1.")] = None,
    item_column: Annotated[_Text, _option("Its name, or its number from 1.")] = None,
    rating_column: Annotated[_Text, _option("Its name, or its number from 1.")] = None,
    header: Annotated[int | None, _option("The line that names the columns; 0 for none.")] = None,
    ignore: Annotated[
        list[str] | None, _option("A column or row to leave out. Repeatable.")
    ] = None,
    keep: Annotated[
        list[str] | None, _option("A column or row that only looks like an average. Repeatable.")
    ] = None,
    blank: Annotated[list[str] | None, _option('Another way of writing "not rated".')] = None,
    lookalikes: Annotated[_Text, _option("merge or keep labels such as Al and al.")] = None,
    sheet: Annotated[_Text, _option("The sheet of a workbook.")] = None,
    sep: Annotated[_Text, _option("What separates the cells.")] = None,
    decimal: Annotated[_Text, _option("The decimal mark.")] = None,
    date_format: Annotated[_Text, _option("Such as %d/%m/%Y.")] = None,
    encoding: Annotated[_Text, _option("Such as cp1251.")] = None,
    out_of: Annotated[float | None, _option("The top rating in a list of your films.")] = None,
) -> None:
    """Recommend items, with reasons, from a ratings file of your own.

    Most files need only --user. If one is unclear, the message names the option that settles it.
    """
    given = {name: _as_typed(value) for name, value in locals().items() if value is not None}
    from cflesson.recsys.reading import recommend_from

    for name, value in given.items():
        if name.endswith("_column") and value.isdecimal():
            given[name] = int(value)
    try:
        print(recommend_from(given.pop("file"), **given))
    except ValueError as error:
        raise CannotError(_as_flags(str(error))) from error


def _as_typed(value: Any) -> Any:
    """Under LC_ALL=C, the bytes of an accented letter arrive as surrogates.

    `os.fsencode` would undo that too, but would spoil what a Latin-1 locale has decoded rightly.
    """
    if isinstance(value, str):
        return value.encode(errors="surrogateescape").decode(errors="replace")
    return list(map(_as_typed, value)) if isinstance(value, list) else value


def _as_flags(message: str) -> str:
    """The library's advice, such as `blank=['x']`, as it would be typed here: `--blank 'x'`."""
    names = "|".join(recommend.__annotations__)
    advice = rf"""(?<= )({names})=(?:\[((?:{_QUOTED}(?:, )?)+)\]|("\S*?"|\d+))?"""
    return re.sub(advice, _as_flag, message)


def _as_flag(found: re.Match[str]) -> str:
    flag = f"--{found[1].replace('_', '-')}"
    values = re.findall(rf"{_QUOTED}|\d+", found[2] or found[3] or "")
    typed = " ".join(f"{flag} {value}" for value in values) or flag
    return f"{typed} (the option is repeated for each)" if len(values) > 1 else typed
