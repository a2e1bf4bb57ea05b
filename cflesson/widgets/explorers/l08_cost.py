"""The memory and the multiplications that each route needs, as a shop grows."""

from cflesson.display import number, palette
from cflesson.widgets.controls import Control, menu, selection_slider
from cflesson.widgets.explorer import Explorer, Scene
from cflesson.widgets.svg import Drawing, Scale

UNITS = ("bytes", "kB", "MB", "GB", "TB", "PB")
BYTES = Scale(1e3, 1e17, 170, 640, log=True)
LAPTOP = 16e9


def cost() -> Explorer:
    """Change the numbers of users and items, and watch the size of each table of similarities.

    Returns
    -------
    Explorer
        A widget. Put it on the last line of a cell to show it.

    Examples
    --------
    >>> import cflesson as cf
    >>> cf.explorers.cost().title
    'Ten times the rows make a table a hundred times as large'
    """
    controls = {
        "users": _powers_of_ten("Users", 7, 8),
        "items": _powers_of_ten("Items", 5, 7),
        "k": selection_slider("Neighbours kept, k", [5, 10, 20, 50, 100], 20),
    }
    return Explorer("Ten times the rows make a table a hundred times as large", _draw, controls)


def _powers_of_ten(label: str, opening: int, highest: int) -> Control:
    options = {f"{10**power:,}": 10**power for power in range(3, highest + 1)}
    return menu(label, options, 10**opening)


def _size(count: float) -> str:
    power = min((len(str(int(count))) - 1) // 3, len(UNITS) - 1)
    return f"{number(count / 1000**power, 1)} {UNITS[power]}"


def _draw(users: int, items: int, k: int) -> Scene:
    tables = {
        "All pairs of users": (users, users, 8, palette.AMBER),
        "All pairs of items": (items, items, 8, palette.BLUE),
        "Top k of each user": (users, k, 12, palette.AMBER),
        "Top k of each item": (items, k, 12, palette.BLUE),
    }
    picture, sums = Drawing("The memory that four tables of similarities need", 215), {}
    for place, (name, (rows, across, each, colour)) in enumerate(tables.items()):
        y, size = 44 + 32 * place, rows * across * each
        picture.text(BYTES.start - 10, y, name, "end")
        picture.box(BYTES.start, y - 10, BYTES(size) - BYTES.start, 20, colour)
        picture.text(714, y, _size(size), "end", bold=True)
        sums[name] = f"{rows:,} × {across:,} × {each} bytes = {_size(size)}"
    BYTES.axis(picture, 166, "memory: each step is 1,000 times the one before", [])
    for power, unit in enumerate(UNITS[1:], 1):
        x = BYTES(1000**power)
        picture.line([(x, 166), (x, 170)], opacity=0.7)
        picture.caption(x, 180, f"1 {unit}", "middle")
    picture.line([(BYTES(LAPTOP), 24), (BYTES(LAPTOP), 166)], dashed=True)
    picture.caption(BYTES(LAPTOP), 12, f"a laptop with {_size(LAPTOP)}", "middle")
    return Scene(picture, sums, _remark(users, items))


def _remark(users: int, items: int) -> str:
    if users == items:
        return "With as many users as items, the two routes need the same memory."
    larger, smaller = ("user", "item") if users > items else ("item", "user")
    ratio = (max(users, items) // min(users, items)) ** 2
    return f"The full {larger} table is {ratio:,} times as large as the full {smaller} table."
