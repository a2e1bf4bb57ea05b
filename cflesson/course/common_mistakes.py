"""Known mistakes that many exercises share. Each takes the parameters' names."""

from cflesson.checking.exercise import START, Mistake


def _first(parameters: tuple[str, ...], expression: str) -> dict[str, str]:
    """The edit that first replaces each parameter by `expression`, in which `{0}` is its name."""
    return {START: "".join(f"    {name} = {expression.format(name)}\n" for name in parameters)}


def taken_for_blanks(*parameters: str, noun: str = "rating") -> list[Mistake]:
    """The three wrong tests for a blank: `> 0`, truth or `!= 0`, and `>= 0`."""
    use_notna = f"To test for a {noun}, use `notna`"
    return [
        Mistake(
            "zero as blank",
            f"You treat a {noun} of 0 or less as no {noun}. Only NaN is blank.",
            _first(parameters, "{0}.where({0} > 0)"),
            tip=f"{use_notna}, and not a comparison such as `> 0`.",
        ),
        Mistake(
            "zero as false",
            f"You treat a {noun} of exactly 0 as no {noun}. Only NaN is blank.",
            _first(parameters, "{0}.where({0} != 0)"),
            tip=f"{use_notna}: 0 counts as false, and `fillna(0)` makes a blank look like a 0.",
        ),
        Mistake(
            "negative as blank",
            f"You treat a negative {noun} as no {noun}. Only NaN is blank.",
            _first(parameters, "{0}.where({0} >= 0)"),
            tip=f"{use_notna}, and not a comparison such as `>= 0`.",
        ),
    ]


def half_stars_lost(*parameters: str) -> Mistake:
    return Mistake(
        "half stars lost",
        "You cut each rating down to a whole number, so 3.5 becomes 3. Keep the half stars.",
        _first(parameters, "np.trunc({0})"),
        tip="`int` and `astype(int)` drop everything after the decimal point.",
    )
