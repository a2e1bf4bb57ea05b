"""`upload_ratings`: recommend from an uploaded file, and settle what is unclear with menus."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import ipywidgets

from cflesson.course.l07_your_recommender import SAMPLE_FILE
from cflesson.display import View, render
from cflesson.io.errors import Option, ReadError
from cflesson.io.layout import column_headings
from cflesson.io.options import option_list
from cflesson.io.read import open_grid
from cflesson.io.zip_or_folder import UploadedFile
from cflesson.recommend import Shortlist, recommend_from
from cflesson.widgets.frame import Frame, box, button

UPLOAD, CONTINUE, UNDO, CLEAR = "Upload a file", "Continue", "Undo the last choice", "Start again"
MAIN_MENU, CATALOGUE_BOX = "Your choice", "MovieLens download"
MAX_MENU_ENTRIES = 1000  # Past this many, the value is typed.
# Each option in words: the name of its menu, and the start of a phrase that gives its value.
_NAMES = {
    "user": "Recommend for",
    "user_column": "Column of users",
    "item_column": "Column of items",
    "rating_column": "Column of ratings",
    "header": "Line of column names",
    "ignore": "Leave out",
    "keep": "Count as ratings",
    "blank": "Not rated",
    "sheet": "Sheet",
    "sep": "Separator",
    "decimal": "Decimal mark",
    "date_format": "Form of dates",
    "encoding": "Encoding",
    "out_of": "Top rating",
    "catalogue": CATALOGUE_BOX,
}
_PHRASES: dict[tuple[str, object], str] = {
    ("layout", "long"): "A row for each rating",
    ("layout", "wide"): "A row for each user",
    ("layout", "transposed"): "A row for each item",
    ("header", 0): "No line of column names",
    ("user_column", 0): "No column of users",
    ("item_column", 0): "No column of items",
    ("repeats", "last"): "Keep the last rating",
    ("repeats", "first"): "Keep the first rating",
    ("repeats", "mean"): "Take the mean",
    ("repeats", "sum"): "Take the sum",
    ("repeats", "separate"): "Keep them separate",
    ("lookalikes", "merge"): "They are the same",
    ("lookalikes", "keep"): "They are different",
}
_MARKS = {"\t": "tab", " ": "space", ",": "comma", ".": "point", ";": "semicolon"}

Choice = dict[str, Any]  # Arguments for `recommend_from`.


def upload_ratings(n: int = 5) -> "RatingsUpload":
    """Show a button that takes a ratings file, and recommend from it.

    It takes what `recommend_from` takes, and asks with a menu for anything that is unclear. The
    file is kept in memory only. Until there is one, a sample of six ratings is shown.

    Parameters
    ----------
    n : int, default 5
        How many items to list.

    Returns
    -------
    RatingsUpload
        The widget. Its `shortlist` is the latest result of `recommend_from`.

    Examples
    --------
    >>> len(cf.upload_ratings(n=3).shortlist.table)
    3
    """
    return RatingsUpload(n)


class RatingsUpload(Frame):
    """An upload button, the result or the reader's question, and the menus that answer it."""

    def __init__(self, n: int) -> None:
        self._n = n
        self.shortlist: Shortlist | None = recommend_from(SAMPLE_FILE, n=n)
        self._sample = self.shortlist
        self.status, self.question, self.result = (ipywidgets.HTML() for _ in range(3))
        self._top, self._form = box("cf-buttons", []), box("cf-controls", [])
        self.buttons = {
            CONTINUE: button(CONTINUE, self._continue, _dom_classes=["cf-main"]),
            UNDO: button(UNDO, self._undo),
            CLEAR: button(CLEAR, self._clear),
        }
        self.uploader = ipywidgets.FileUpload()
        parts = [self._top, self.status, self.question, self._form, self.result]
        super().__init__("Explore", "Recommendations from your own file", parts)
        self._clear()

    def load(self, file: UploadedFile | None) -> None:
        """Read `file`, or the sample, and forget the choices that were made for the last one."""
        self._file, self._choices = file, list[Choice]()
        self._user_menu: Any = None
        self._new_uploader()
        self._update()

    def still(self) -> View:
        """The sample's list. It never holds a user's file, as it is saved in the notebook."""
        html = render(
            "widgets/upload_still.html", frame=self, shortlist=self._sample, upload=UPLOAD
        )
        return View(html, f"{self.title}\n{self._sample!r}")

    def _clear(self) -> None:
        self._catalogue = ""
        self.load(None)

    def _new_uploader(self) -> None:
        """Replace the button, which would keep the file's bytes and ignore the same file again."""
        used, self.uploader = self.uploader, ipywidgets.FileUpload(description=UPLOAD)
        self.uploader.add_class("cf-main").observe(self._receive, "value")
        self._top.children = [self.uploader, self.buttons[CLEAR]]
        used.close()

    def _receive(self, change: Any) -> None:
        # ipywidgets 7 gives a dict of files by name, and 8 a tuple of files.
        files = change["new"]
        named = files.items() if isinstance(files, dict) else [(f["name"], f) for f in files]
        for name, file in named:
            self.load(UploadedFile(name, bytes(file["content"])))

    def _continue(self) -> None:
        choice: Choice = {}
        for name, menu in self.menus.items():
            if name == CATALOGUE_BOX:
                self._catalogue = menu.value.strip().strip("\"'")
            elif menu is not self._user_menu:
                choice |= _chosen(menu)
        if choice:
            self._choices.append(choice)
            self._user_menu = None  # The file may have other users now.
        self._update()

    def _undo(self) -> None:
        self._choices, self._user_menu = self._choices[:-1], None
        self._update()

    def _update(self) -> None:
        """Read the file with the choices so far, and show the list or the next question."""
        options: Any = {name: value for choice in self._choices for name, value in choice.items()}
        made = [_in_words(Option(name, value)) for name, value in options.items()]
        self.status.value = render("widgets/upload_status.html", file=self._file, choices=made)
        self.shortlist, self.result.value = None, ""
        self.question.value = render("widgets/upload_question.html", message="")
        self.menus: dict[str, Any] = {}
        arguments = options | (_chosen(self._user_menu) if self._user_menu else {})
        message, of_films = "", bool(self._catalogue)
        try:
            self.shortlist = recommend_from(
                self._file or SAMPLE_FILE, n=self._n, catalogue=self._catalogue or None, **arguments
            )
        except ReadError as error:
            message = error.message(_spelt)
            self._add_menus(error, options)
            of_films |= [Option("catalogue")] in error.remedies
        except Exception as error:  # A widget's callback has nowhere else to show it.
            message = str(error) or type(error).__name__
        self._show(message, of_films=of_films or bool(self.shortlist and self.shortlist.export))

    def _show(self, message: str, *, of_films: bool) -> None:
        if self._user_menu:
            self.menus = {_NAMES["user"]: self._user_menu} | self.menus
        if of_films:
            self.menus[CATALOGUE_BOX] = ipywidgets.Text(
                self._catalogue, description=CATALOGUE_BOX, placeholder="Its path (optional)"
            )
        asking = any(menu is not self._user_menu for menu in self.menus.values())
        buttons = [self.buttons[CONTINUE]] * asking + [self.buttons[UNDO]] * bool(self._choices)
        self._form.children = [*self.menus.values(), *buttons]
        self.question.value = message and render(
            "widgets/upload_question.html",
            message=message,
            asking=asking,
            menus=self.menus,
            main_menu=MAIN_MENU,
            undo=UNDO if self._choices else "",
        )
        if self.shortlist:
            self.result.value = render(
                "shortlist.html", shortlist=self.shortlist, catalogue_box=CATALOGUE_BOX
            )

    def _add_menus(self, error: ReadError, options: Any) -> None:
        """One menu for the remedies that `error` spells out, and one for each open option."""
        ready: list[list[Option]] = []
        for remedy in error.remedies:
            option = remedy[0]
            if not _is_open(option):
                ready += [remedy, *([one] for one in _one_at_a_time(remedy, options))]
            elif option.name == "user":
                self._user_menu = _menu(_NAMES["user"], self._entries(option, options))
                self._user_menu.observe(lambda _: self._update(), "value")
            elif entries := self._entries(option, options):
                self.menus[_NAMES[option.name]] = _menu(_NAMES[option.name], entries)
        if ready:
            entries = {
                " and ".join(map(_in_words, remedy)): {each.name: each.value for each in remedy}
                for remedy in ready
            }
            self.menus = {MAIN_MENU: _menu(MAIN_MENU, entries)} | self.menus

    def _entries(self, option: Option, options: Any) -> dict[str, Choice]:
        """The values that an open option could have, by their words."""
        name, headings = option.name, {}
        if option.choices:
            return {_MARKS.get(str(v), str(v)): {name: v} for v in option.choices}
        with suppress(ValueError):
            headings = column_headings(open_grid(self._file or SAMPLE_FILE, options)[1], options)
        if name == "ignore":
            return {h: {name: [*option_list(options, "ignore"), h]} for h in headings.values() if h}
        columns = headings.items() if name.endswith("_column") else ()
        return {f"{number}: {heading}": {name: number} for number, heading in columns}


def _menu(label: str, entries: dict[str, Choice]) -> Any:
    """A menu with nothing chosen yet, or a box to type in if the entries are too many."""
    if len(entries) > MAX_MENU_ENTRIES:
        menu = ipywidgets.Text(description=label, continuous_update=False)
    else:
        menu = ipywidgets.Dropdown(
            options=[("Choose…", ""), *zip(entries, entries, strict=True)], description=label
        )
    menu.entries = entries
    return menu


def _chosen(menu: Any) -> Choice:
    """The arguments that a menu's value stands for."""
    if not menu.value:
        return {}
    (name, *_) = next(iter(menu.entries.values()))
    return dict(menu.entries.get(menu.value, {name: menu.value}))


def _one_at_a_time(remedy: Sequence[Option], options: Any) -> Iterator[Option]:
    """A remedy that adds several names to a list, as one for each name."""
    if len(remedy) == 1 and isinstance(values := remedy[0].value, list):
        earlier = options.get(remedy[0].name, [])
        if len(added := [value for value in values if value not in earlier]) > 1:
            yield from (Option(remedy[0].name, [*earlier, value]) for value in added)


def _is_open(option: Option) -> bool:
    """Does the message leave its value to the user?"""
    return option.value is None or bool(option.choices)


def _spelt(option: Option) -> str:
    """An option as a message names it here: by its menu, or by its entry in the main one."""
    if not _is_open(option):
        return f"“{_in_words(option)}”"
    kind = "box" if option.name == "catalogue" else "menu"
    return f"the {kind} “{_NAMES.get(option.name, option.name)}”"


def _in_words(option: Option) -> str:
    value = ", ".join(option.value) if isinstance(option.value, list) else option.value
    phrase = _PHRASES.get((option.name, value))
    return phrase or f"{_NAMES.get(option.name, option.name)}: {_MARKS.get(str(value), value)}"
