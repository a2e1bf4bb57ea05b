"""Slips in using pandas, NumPy and Python's own functions, as families like those of `rewrites`."""

import ast

from cflesson.checking.rewrites import Rewrites, altered, text

_NAME_FIELDS: dict[type, str] = {ast.Attribute: "attr", ast.Name: "id"}
_CONFUSED = {
    "sum count": "`sum` adds values up, and `count` counts all that are not NaN.",
    "sum mean median": "",
    "count mean": "",
    "isna notna": "",
    "isnull notnull": "",
    "min max": "",
    "head tail": "",
    "nlargest nsmallest": "",
    "idxmin idxmax argmin argmax": "`idx…` gives a label, and `arg…` a position.",
    "loc iloc": "`.loc` takes a label, and `.iloc` a position.",
    "index columns values": "",
    "union intersection": "",
    "sort_values sort_index": "",
    "log2 log log10": "",
    "len sum": "",
    "std mean": "",
}
_SKIPS_NAN = "pandas' summaries skip NaN; NumPy's plain ones do not."
_NAN = "NaN fails every comparison but `!=`, and is not None. Test for it with `pd.isna`."
_KEYWORDS = {
    "axis=1": "sum mean count any all dropna apply max min drop concat nanmean nansum",
    "axis=0": "sub mul div subtract multiply",
    "ascending=False": "sort_values",
    "reverse=True": "sorted sort",
    "key=lambda pair: pair[1]": "sorted sort max min",
    "start=1": "enumerate",
    "ddof=0": "std var cov",
    "ddof=1": "std var cov",
    "how='left'": "merge",
    "errors='ignore'": "drop",
}


def blanks(node: ast.expr) -> Rewrites:
    match node:
        case ast.Compare(left, [ast.In() | ast.NotIn()], [container]):
            advice = "`in` looks at a DataFrame's columns, and at a Series' labels, blank or not."
            for view in ".index", ".dropna()", ".values":
                yield altered(node, comparators=[ast.Name(text(container) + view)]), advice
        case ast.Compare(left, [operator], [right]):
            about_zero = isinstance(right, ast.Constant) and right.value == 0
            advice = "A 0 is a value like any other. Only NaN is blank." if about_zero else _NAN
            yield f"pd.isna({text(left)})", advice
            yield f"pd.notna({text(left)})", advice
            yield f"pd.isna({text(left)}) or {text(node)}", _NAN
            if isinstance(operator, ast.Eq):
                yield f"{text(left)} & {text(right)}", "`==` is True where both are False, too."
                yield f"pd.notna({text(left)}) & pd.notna({text(right)})", ""
        case ast.Call(ast.Attribute(values, "fillna"), [ast.Constant(0)]):
            yield text(values), "A blank is not a 0."
        case ast.Call(ast.Name("len"), [values]):
            yield f"{text(values)}.sum()", "`len` counts False as well as True."
            advice = "`len` counts rows, blank or not. `count` skips blanks; `size` counts cells."
            yield from ((f"{text(values)}.{what}", advice) for what in ("count()", "size"))
        case ast.Call(ast.Attribute(values, "count"), []):
            yield f"len({text(values)})", "`count` skips NaN, and `len` does not."
        case ast.Call(ast.Attribute(ast.Name("np"), "sum" | "mean" as name), [_, *_]):
            yield altered(node, func=ast.Name(f"np.nan{name}")), _SKIPS_NAN
        case ast.Call(ast.Attribute(values, "sum" | "mean" as name), args):
            yield altered(node, func=ast.Name(f"np.nan{name}"), args=[values, *args]), _SKIPS_NAN
        case ast.Attribute(values, "size"):
            yield f"len({text(values)})", "`size` counts cells: rows times columns."
        case ast.Call(ast.Name("sum"), [values]):
            yield f"np.nansum(list({text(values)}))", "One NaN turns Python's `sum` into NaN."


def truth_tests(test: ast.expr) -> Rewrites:
    """For a value that stands alone as a condition."""
    if isinstance(test, ast.Name | ast.Subscript):
        advice = "As a condition, 0 counts as false, and NaN counts as true."
        yield f"pd.notna({text(test)})", advice
        yield f"{text(test)} is not None", advice


def quantifiers(node: ast.expr) -> Rewrites:
    field = _NAME_FIELDS.get(type(node), "")
    if other := {"any": "all", "all": "any"}.get(getattr(node, field, "")):
        yield altered(node, **{field: other}), "`any` needs one entry to pass, and `all` every one."


def confusions(node: ast.expr) -> Rewrites:
    field = _NAME_FIELDS.get(type(node), "")
    for names, advice in _CONFUSED.items():
        if getattr(node, field, None) in names.split():
            yield from ((altered(node, **{field: name}), advice) for name in names.split())
    match node:
        case ast.Call(ast.Name("set"), [values]):
            advice = "`set` loops over what it is given: a Series' values, or a string's letters."
            yield f"set({text(values)}.index)", advice
            yield f"{{{text(values)}}}", advice
        case ast.Attribute(row, "item"):
            yield f"{text(row)}['item']", "`.item` is a method of pandas' own, so use brackets."
        case ast.Call(
            ast.Name("min" | "max"), [bound, ast.Call(ast.Name(), [other, value]) as inner]
        ):
            clipped = ast.Name(altered(inner, args=[bound, value]))
            yield altered(node, args=[other, clipped]), "`min` sets a ceiling, and `max` a floor."
        case ast.Call(ast.Attribute(owner, "discard" | "remove"), [member]):
            yield f"{text(owner)} - {{{text(member)}}}", "That method returns None."
        case ast.Call(ast.Attribute(ast.Call(ast.Attribute() as first) as call) as second):
            swapped = altered(node, func=ast.Attribute(first.value, second.attr))
            func = ast.Attribute(ast.Name(swapped), first.attr)
            yield altered(call, func=func), "The two steps are in the wrong order."


def arguments(node: ast.expr) -> Rewrites:
    if not isinstance(node, ast.Call):
        return
    name = getattr(node.func, "attr", getattr(node.func, "id", ""))
    for keyword, names in _KEYWORDS.items():
        if name in names.split():
            key, value = keyword.split("=")
            yield altered(node, keywords=[*node.keywords, ast.keyword(key, ast.Name(value))]), ""
    for unwanted in node.keywords:
        yield (
            altered(node, keywords=[other for other in node.keywords if other is not unwanted]),
            "",
        )
    if name == "get" and len(node.args) == 1:
        yield altered(node, args=[*node.args, ast.Constant(0)]), "Without a default, it gives None."
    if name == "range" and node.args:
        beyond = ast.Name(f"{text(node.args[-1])} + 1")
        yield altered(node, args=[*node.args[:-1], beyond]), "`range` stops short of its end."
    if len(node.args) == 2:
        yield altered(node, args=node.args[::-1]), "The arguments are the wrong way round."
