"""What a count sheet's headings and titles say: which approach, which turn and which class of road user."""

import re
from dataclasses import dataclass, fields, replace
from functools import lru_cache

COMPASS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
ALL, CAR, TRUCK, BUS, PCU, BICYCLE, PEDESTRIAN = "all", "car", "truck", "bus", "pcu", "bicycle", "pedestrian"
ON_RED = "O"
"""Turns on red, which some sheets count apart from the other right turns."""


def _by_word(**words: str) -> dict[str, str]:
    return {word: meaning for meaning, spellings in words.items() for word in spellings.split()}


_TURNS = _by_word(
    L="l lt lft left leftturn",
    T="t th thr thru through straight str ahead",
    R="r rt rgt rght right rightturn",
    U="u ut uturn utrn",
    O="rtor ror",
)
_BENDS = {"hard": "+", "sharp": "+", "bear": "-", "slight": "-", "soft": "-"}
_CLASSES = _by_word(
    car="car auto automobile lights lv pc pv passenger lgv van taxi pickup motorcycle motorbike mc mcl unshifted",
    truck="truck heavies hv ht hgv ogv ogv1 ogv2 lorry lorries mediums semi trailer dual goods",
    bus="bus psv coach",
    pcu="pcu pce",
    bicycle="bicycle bike cycle cyclist pcl scooter",
    pedestrian="ped pedestrian",
)
_SIZES = _by_word(car="light", truck="heavy medium articulated artic single rigid axle commercial")
_CROSSING = _by_word(pedestrian="crosswalk xwalk crossing cw ccw clockwise counterclockwise anticlockwise")
_TOTAL = _by_word(all="total tot ttl all sum subtotal combined")
_DERIVED = _by_word(derived="% percent percentage pct phf rolling hourly average avg entering leaving exiting out")
_FILLER = _by_word(
    filler="turn turning movement vehicle veh motor motorized motorised volume vol count counted flow traffic data no"
    " number of and on in the only road unit per min minute hour hr direction approach appr app leg"
    " pedal school large class classes breakdown summary summaries group printed am pm md midday noon peak"
    " one two three four six twelve raw interval period"
)
_POINT = "(?:north|south)(?:east|west)?|east|west|[ns][ew]?|[ew]"
_THEN_A_TURN = rf"(?=(?:{'|'.join(_TURNS)})?s?\d?\b)"
_LEG = "leg|approach|appr|app|arm|side|entry"
_PLACES = (  # the surest first, since a street may be called "I-5 NB Ramp" or "North Avenue"
    ("heading", rf"\b({_POINT}) ?bound"),
    ("leg", rf"\bfrom ?(?:the )?({_POINT}){_THEN_A_TURN}"),
    ("leg", rf"\b({_POINT})(?:ern)? ?(?:{_LEG}){_THEN_A_TURN}"),
    ("heading", rf"\b({_POINT}) ?b(?:n?d)?{_THEN_A_TURN}"),
    ("heading", r"^([ns][ew]?|[ew])(?=[ltru]\b)"),
    ("leg", rf"\b(?:{_LEG}) ((?=\w{{4}})(?:{_POINT}))$"),
    ("leg", rf"^({_POINT})(?= to\b)"),
)
_STREET = r".*\b(?:st|street|ave?|avenue|rd|blvd|boulevard|dr|drive|hwy|highway|pkwy|parkway|way|ramp)\b"
_RATE = (
    r"\b(?:vph|pcph|(?:veh\w*|pcus?|peds?|v) (?:per )?(?:h|hr|hour)|per hour|(?:hourly )?flow ?rates?|hourly rates?)\b"
)
_SPELLINGS = (
    (r"^([nsew]) ([nsew])$", r"\1 to \2"),
    (r"\b([nsew])x (other)\b", r"\1 leg bicycle"),  # Toronto's other users of a crosswalk
    (r"\b([nsew])x\b", r"\1 leg crossing"),
    (r"\bright (?:turns? )?on red\b", "rtor"),
    (r"\blight (?:goods|trucks?|commercial)\b", "lgv"),
    (r"\b(?:motor|m) (?:c|cycles?|bikes?)\b", "motorcycle"),
    (r"\bp c(?:ycles?)?\b", "bicycle"),
    (r"\bogv (\d)", r"ogv\1"),
    (r"\b(\d) axles?", r"axle\1"),
    (r"\bx walk", "xwalk"),
)


@dataclass(frozen=True)
class Label:
    heading: str = ""
    """The direction of travel on arrival, as a point of the compass."""
    leg: str = ""
    """The side of the junction that traffic comes from, or that a crosswalk is on."""
    point: str = ""
    """A bare "North", which could be either."""
    exit: str = ""
    turn: str = ""
    bend: str = ""
    """`+` for a hard turn and `-` for a slight one, at a junction of five legs or more."""
    classes: frozenset[str] = frozenset()
    """In the sheet's own words, which tell one kind of truck from another."""
    is_total: bool = False
    is_derived: bool = False
    """A percentage or the like, and not a count."""
    is_rate: bool = False
    is_unclear: bool = False
    """Some of its words are not understood."""

    def under(self, wider: "Label") -> "Label":
        """With whatever it leaves open taken from a heading above it."""
        return Label(*(getattr(self, each.name) or getattr(wider, each.name) for each in fields(self)))

    def as_leg(self) -> "Label":
        return replace(self, leg=self.leg or self.point, point="")

    @property
    def approach(self) -> str:
        """`NB` or, as Synchro names a diagonal, `NE`."""
        heading = self.heading or (self.leg and opposite(self.leg))
        return heading and heading.ljust(2, "B")

    @property
    def is_placed(self) -> bool:
        return bool(self.heading or self.leg or self.point or self.turn or self.exit)

    @property
    def kind(self) -> str:
        """Several classes together go by the motor vehicles among them."""
        for words in (_CLASSES, _SIZES, _CROSSING):
            kinds = {words[stem] for word in self.classes if (stem := _stem(word, words))}
            if CAR in kinds and kinds & {TRUCK, BUS}:
                return ALL
            if kinds:
                return next(kind for kind in (PCU, CAR, TRUCK, BUS, PEDESTRIAN, BICYCLE) if kind in kinds)
        return ALL


def opposite(point: str) -> str:
    return COMPASS[COMPASS.index(point) - 4]


def turn_towards(approach: str, exit_leg: str) -> str:
    eighths = (COMPASS.index(exit_leg) - COMPASS.index(approach.removesuffix("B"))) % 8
    return "TRRRULLL"[eighths]


@lru_cache(maxsize=4096)
def read_label(text: str) -> Label:
    """Words before the approach, or up to "St" or "Ave", are a street's name."""
    words = _plain(text)
    words, rates = re.subn(_RATE, lambda rate: "pcu" if "pc" in rate[0] else "", words)
    found: dict[str, str] = {}
    if leaves := re.search(rf"\bto (?:the |.* )?({_POINT})(?: ?(?:{_LEG}|bound|b))?\b", words):
        found["exit"], words = _point(leaves[1]), f"{words[: leaves.start()]}to{words[leaves.end() :]}"
    for field, pattern in _PLACES:
        if field not in found and (matches := list(re.finditer(pattern, words.strip()))):
            before, after = words.strip()[: matches[-1].start()], words.strip()[matches[-1].end() :]
            found[field] = _point(matches[-1][1])
            words = f"{before} {after}" if not _read_words(before).is_unclear or re.search(_LEG, before) else after
    words = re.sub(r"\bto\b.*" if "exit" not in found else r"\bto\b", "", words)
    label = _read_words(re.sub(_STREET, "", words) if found else words)
    if label.is_unclear and not found and re.search(_STREET, words):
        label = Label(is_unclear=True)
    return replace(label, is_rate=bool(rates), **found)  # type: ignore[arg-type]


def _plain(text: str) -> str:
    """Lower-case words with one space between them."""
    text = re.sub(r"(?i)(?:(?<=^north)|(?<=^south)) (?=east|west)|(?<=north|south)-(?=east|west)", "", text[:200])
    text = re.sub(r"(?i)(north|south)(east|west)", lambda diagonal: diagonal[0].capitalize(), text)
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", text).lower()
    text = re.sub(rf"(?<=\w) ?\(({_POINT})\)", r" \1 leg", text)  # High St (N)
    text = " ".join(re.findall(r"[^\W_]+|%", re.sub("-*>|\u2192", " to ", text)))
    for spelling, plain in _SPELLINGS:
        text = re.sub(spelling, plain, text)
    return text


def _read_words(text: str) -> Label:
    turns, classes, points, flags = set(), set(), set(), set()
    bend = ""
    for word in text.split():
        if word in _BENDS:
            bend = _BENDS[word]
        elif stem := _stem(word, _TURNS):
            turns.add(_TURNS[stem])
        elif stem := _stem(word, _CLASSES | _SIZES | _CROSSING):
            classes.add(stem + word[-1] * (word[-1].isdigit() and word != stem))
        elif re.fullmatch(_POINT, word):
            points.add(_point(word))
        elif _stem(word, _TOTAL):
            flags.add("is_total")
        elif _stem(word, _DERIVED):
            flags.add("is_derived")
        elif not _stem(word, _FILLER) and not re.fullmatch(r"\d+(min|h|hr)?", word):
            flags.add("is_unclear")
    if len(turns) > 1 or len(points) > 1:
        flags.add("is_unclear")
    label = Label(point=min(points, default=""), turn=min(turns, default=""), bend=bend, classes=frozenset(classes))
    return replace(label, **dict.fromkeys(flags, True))  # type: ignore[arg-type]


def _stem(word: str, words: dict[str, str]) -> str:
    stems = (word, word.removesuffix("s"), word.removesuffix("es"), word.rstrip("0123456789"))
    return next((stem for stem in stems if stem in words and (stem == word or len(stem) > 1)), "")


def _point(word: str) -> str:
    return re.sub("orth|outh|ast|est", "", word).upper()
