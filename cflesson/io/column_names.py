"""The usual names of the user, item, rating and time columns, and of columns to pass over."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache


@lru_cache(maxsize=1024)  # The search for a header meets the same few cells over and over.
def key(name: str) -> str:
    """`userId`, `User ID` and `user_id` are one name."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


def _kinds(own: str, nouns: str, *others: str) -> list[set[str]]:
    """Names from the surest to the least sure. An id beats a name, which two things may share."""
    words = nouns.split()
    ids = {f"{word}{suffix}" for word in words for suffix in ("id", "no", "number")}
    named = {f"{word}{suffix}" for word in words for suffix in ("", "s", "name", "title")}
    return [{own}, ids, named, *(set(each.split()) for each in others)]


ROLES = {
    "user": _kinds(
        "user",
        "user customer person member reviewer rater critic viewer reader student client respondent",
        "uid name who people yourname",
        "visitorid playerid listenerid accountid custid profilename",
    ),
    "item": _kinds(
        "item",
        "item movie film product book song track album artist game show anime joke recipe "
        "restaurant business article garment",
        "iid title isbn asin sku",
        "parentasin appid beerid videoid courseid hotelid placeid venueid workid stockcode",
    ),
    "rating": [
        {"rating"},
        {"yourrating", "myrating", "userrating", "myscore", "yourscore", "userscore"},
        {"ratings", "score", "stars", "starrating", "bookrating", "movierating", "overall"},
        {"grade", "mark", "vote", "value", "rate", "points", "plays", "playcount", "clicks"},
    ],
    "timestamp": [
        {"timestamp"},
        {"daterated", "ratedat", "ratingdate", "reviewdate", "unixreviewtime"},
        {"date", "datetime", "createdat"},
        {"time"},
    ],
}
# These are the rating only beside a user and an item. In a wide table they may be anything.
AMOUNTS = {"weight", "count", "listens", "listencount", "views", "quantity", "preference"}
AMOUNTS |= {"relevance", "ratingvalue", "reviewrating", "reviewscore", "reviewoverall"}
NAME_WORD = re.compile(r"(name|\b(nom|nombre|nome|naam|namn|navn))\b", re.IGNORECASE)
FIRST_NAME, LAST_NAME = "firstname|givenname|forename", "lastname|familyname|surname"
# In a wide table, columns of text that are about the row, such as an online form adds.
REMARKS = {"note", "notes", "remark", "remarks", "comment", "comments", "email", "emailaddress"}
# In a wide table, numbers that would pass for ratings and seldom are.
NOT_RATINGS = {"total", "totals", "grandtotal", "sum", "mean", "average", "avg", "count"}
NOT_RATINGS |= {"age", "year", "id", "runtime", "week", "rank", "imdb", "imdbrating"}
_SUFFIX = re.compile(r"\(.*|:(token|float)$")  # As in "Rating (1-5)" and RecBole's "user_id:token".


def columns_for(role: str, header: Sequence[str]) -> list[int]:
    """The columns of `header` that have the best claim to `role`."""
    keys = [key(_SUFFIX.sub("", name)) for name in header]
    claims = ([place for place, k in enumerate(keys) if k in names] for names in ROLES[role])
    return next(filter(None, claims), [])


def is_a(role: str, name: str) -> bool:
    return bool(columns_for(role, [name]))


def is_known(name: str) -> bool:
    """Is it a usual name for a column that is about the row, such as `Comments` or `Date`?"""
    return key(name) in REMARKS or any(is_a(role, name) for role in ROLES)


def is_not_ratings(name: str) -> bool:
    """Is it a usual name for numbers that are not ratings?"""
    return name == "#" or key(name) in NOT_RATINGS or is_a("timestamp", name)
