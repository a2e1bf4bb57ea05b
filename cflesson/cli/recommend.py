"""`cflesson recommend`."""

import re
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cflesson.errors import CommandError
from cflesson.files import name_as_text

if TYPE_CHECKING:
    from cflesson.io.errors import Option

_Text = str | None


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
        list[str] | None, _option("A column, row or value that does count as ratings. Repeatable.")
    ] = None,
    blank: Annotated[list[str] | None, _option('Another way of writing "not rated".')] = None,
    repeats: Annotated[_Text, _option("last, first, mean, sum or separate, for repeats.")] = None,
    lookalikes: Annotated[_Text, _option("merge or keep labels such as Al and al.")] = None,
    sheet: Annotated[_Text, _option("The sheet of a workbook.")] = None,
    sep: Annotated[_Text, _option("What separates the cells.")] = None,
    decimal: Annotated[_Text, _option("The decimal mark.")] = None,
    date_format: Annotated[_Text, _option("Such as %d/%m/%Y.")] = None,
    encoding: Annotated[_Text, _option("Such as cp1251.")] = None,
    out_of: Annotated[float | None, _option("The top rating in a list of your films.")] = None,
    catalogue: Annotated[
        Path | None, _option("A MovieLens download, zip or folder, to match an export to.")
    ] = None,
) -> None:
    """Recommend items, with reasons, from a ratings file of your own.

    Most files need only --user. If one is unclear, the message names the option that settles it.
    """
    given = {name: _as_typed(value) for name, value in locals().items() if value is not None}
    from cflesson.display import escape_controls
    from cflesson.io.errors import ReadError
    from cflesson.recommend import recommend_from

    for name, value in given.items():
        if name.endswith("_column") and value.isdecimal():
            given[name] = int(value)
    try:
        print(recommend_from(given.pop("file"), **given))
    except ReadError as error:
        raise CommandError(error.message(_as_flag)) from error
    except (ValueError, OSError) as error:
        raise CommandError(escape_controls(str(error))) from error


def _as_typed(value: Any) -> Any:
    """An argument with its accents, which arrive as raw bytes in an ASCII locale."""
    if isinstance(value, str):
        return name_as_text(value)
    return list(map(_as_typed, value)) if isinstance(value, list) else value


def _as_flag(option: "Option") -> str:
    """`option` as it is typed here: `blank=["x", "y"]` is `--blank x --blank y`."""
    flag = f"--{option.name.replace('_', '-')}"
    if option.value is None:
        return flag
    values = option.value if isinstance(option.value, list) else [option.value]
    return " ".join(
        f"{flag} {_quoted(value) if isinstance(value, str) else value}" for value in values
    )


def _quoted(value: str) -> str:
    """Double quotes work in every shell, also on Windows, unless the value has signs like `$`."""
    return shlex.quote(value) if re.search(r'["$`!\\]', value) else f'"{value}"'
