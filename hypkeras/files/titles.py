"""What a column's title says. Values decide wherever they can, and titles settle the rest."""

import re

_FILLERS = {"id", "ids", "name", "node", "vertex", "code", "key", "index", "idx", "no", "number"}
_ID_ENDINGS = {"id", "barcode", "code", "key", "no", "nr", "number", "zip"}
_PARENTS = {"parent", "hypernym", "ancestor", "broader", "superclass"}
_CHILDREN = {"child", "hyponym", "descendant", "narrower", "subclass"}
# Pairs of words that name an edge's ends and nothing else, and pairs that may also bound a span.
_ENDS = (
    ({"source", "src", "origin", "quelle"}, {"target", "dst", "dest", "destination", "ziel"}),
    ({"sender", "citing", "follower"}, {"receiver", "recipient", "cited", "followee", "followed"}),
    ({"head", "subject"}, {"tail", "object"}),
    (_CHILDREN, _PARENTS),
)
_PAIRS = "from to", "start end", "von nach", "1 2", "a b", "u v", "i j", "left right"
_PEOPLE = {
    *("user", "person", "customer", "author", "actor", "member", "student", "player", "employee"),
    *("manager", "boss", "supervisor", "advisor", "mentor", "mentee", "friend", "follower"),
    *("neighbor", "neighbour", "predator", "prey"),
}
_THINGS = {
    *("item", "movie", "film", "product", "book", "song", "track", "artist", "album", "game"),
    *("paper", "article", "page", "topic", "tag", "group", "venue", "course", "event", "project"),
    *("business", "package", "drug", "disease", "gene", "protein"),
}
_LABELS = {"label", "labels", "class", "classes", "group", "community", "category", "cluster"}
_LABELS |= {"type", "celltype", "target", "species"}
_WEIGHTS = (
    "weight|weights|gewicht|poids|peso|waga|вес",
    "combined score",
    "rating|ratings|stars",
    "strength|score|value|count|w|freq|frequency",
)
_TIMES = {"year", "date", "time", "timestamp", "datetime", "jahr", "datum"}
_KNOWN = _FILLERS | _PEOPLE | _THINGS | _LABELS | _TIMES | {"from", "to", "country", "word"}
_KNOWN |= {word for pair in _ENDS for side in pair for word in side} | {"description", "relation"}


def words(title: str) -> list[str]:
    """`fromNode_ID2` gives from, node, id and 2."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title).lower()
    return [part for word in re.findall(r"[^\W\d_]+|\d+", spaced) for part in _parts(word)]


def _parts(word: str) -> tuple[str, ...]:
    """As of `userid`."""
    joined = re.fullmatch("(.+)(id|name|node)", word)
    return joined.groups() if joined and joined[1] in _KNOWN else (word,)


def stem(title: str) -> list[str]:
    return [word for word in words(title) if word not in _FILLERS]


def is_known(title: str) -> bool:
    """Whether it is made of words that titles often have."""
    found = [word for word in words(title) if not word.isdecimal() and len(word) > 1]
    return bool(found) and 2 * sum(word in _KNOWN for word in found) >= len(found)


def name_ends(first: str, second: str) -> bool:
    """As source and target do."""
    return any(_differ_by(first, second, *pair) for pair in _ENDS)


def are_paired(first: str, second: str) -> bool:
    """As source and target are, but also from and to, or gene1 and gene2."""
    pairs = (pair.split() for pair in _PAIRS)
    return name_ends(first, second) or any(_differ_by(first, second, {a}, {b}) for a, b in pairs)


def _differ_by(first: str, second: str, own: set[str], other: set[str]) -> bool:
    ours, theirs = set(stem(first)), set(stem(second))
    only_ours, only_theirs = ours - theirs, theirs - ours
    return len(only_ours) == len(only_theirs) == 1 and only_ours <= own and only_theirs <= other


def name_two_kinds(first: str, second: str) -> bool | None:
    """True of user and item, false of user and friend, and `None` if there is no telling."""
    ours, theirs = set(stem(first)), set(stem(second))
    if are_paired(first, second) or ours & theirs or not (ours and theirs):
        return False
    if ours <= _PEOPLE and theirs <= _PEOPLE:
        return False
    return True if ours | theirs <= _PEOPLE | _THINGS else None


def is_parent(title: str) -> bool:
    return bool(_PARENTS & set(words(title)))


def is_index(title: str) -> bool:
    """As pandas and R write it."""
    return words(title) in ([], ["unnamed", "0"], ["index"], ["rowid"], ["rownames"])


def is_id(title: str) -> bool:
    found = words(title)
    return is_index(title) or found[-1] in _ID_ENDINGS or not stem(title)


def is_label(title: str) -> bool:
    found = stem(title)
    return bool(found) and (found[-1] in _LABELS if len(found) == 1 else found == ["cell", "type"])


def is_time(title: str) -> bool:
    return len(found := words(title)) == 1 and found[0] in _TIMES


def weight_rank(title: str) -> int | None:
    """Lower for a title that more surely means an edge's weight."""
    plain = " ".join(word for word in words(title) if word != "edge")
    return next((at for at, pattern in enumerate(_WEIGHTS) if re.fullmatch(pattern, plain)), None)
