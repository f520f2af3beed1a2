"""What the window calls the columns and labels of the built-in tables. Files keep the stable names."""

import re

from ml_explorer.common.text import Message, _, later, verbatim

_QUOTED = re.compile(r"“[^”]*”|「[^」]*」")
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_MILLIMETRES = later("mm")
_METRES = later("m")
_THOUSANDS = later("thousands")
_PRICE = (later("price"), later("$1,000s"))
_YEAR = (later("year"), "")

# For each table, each column's words and unit. A column that is not listed goes by its name.
_COLUMNS: dict[str, dict[str, tuple[str, str]]] = {
    "city-profit": {
        "population": (later("population"), later("10,000s")),
        "profit": (later("profit"), later("$10,000s")),
    },
    "house-prices": {
        "area": (later("area"), later("ft²")),
        "bedrooms": (later("bedrooms"), ""),
        "price": _PRICE,
    },
    "exam": {"hours": (later("hours of study"), ""), "passed": (later("passed"), "")},
    "plots": {"frontage": (later("frontage"), _METRES), "depth": (later("depth"), _METRES), "price": _PRICE},
    "penguins": {
        "species": (later("species"), ""),
        "island": (later("island"), ""),
        "bill_length_mm": (later("bill length"), _MILLIMETRES),
        "bill_depth_mm": (later("bill depth"), _MILLIMETRES),
        "flipper_length_mm": (later("flipper length"), _MILLIMETRES),
        "body_mass_g": (later("body mass"), later("g")),
        "sex": (later("sex"), ""),
        "year": _YEAR,
    },
    "wine": {  # its source states no units
        "cultivar": (later("cultivar"), ""),
        "alcohol": (later("alcohol"), ""),
        "malic_acid": (later("malic acid"), ""),
        "ash": (later("ash"), ""),
        "ash_alkalinity": (later("alkalinity of ash"), ""),
        "magnesium": (later("magnesium"), ""),
        "total_phenols": (later("total phenols"), ""),
        "flavanoids": (later("flavanoids"), ""),
        "nonflavanoid_phenols": (later("nonflavanoids"), ""),
        "proanthocyanins": (later("proanthocyanins"), ""),
        "colour_intensity": (later("colour intensity"), ""),
        "hue": (later("hue"), ""),
        "od280_od315": ("OD280/OD315", ""),
        "proline": (later("proline"), ""),
    },
    "digits": {"digit": (later("digit"), "")},
    "longley": {
        "gnp_deflator": (later("GNP deflator"), ""),
        "gnp": (later("GNP"), later("$ millions")),
        "unemployed": (later("unemployed"), _THOUSANDS),
        "armed_forces": (later("armed forces"), _THOUSANDS),
        "population": (later("population"), _THOUSANDS),
        "year": _YEAR,
        "employed": (later("employed"), _THOUSANDS),
    },
    "hubble": {
        "distance": (later("distance"), later("Mpc")),
        "velocity": (later("velocity"), later("km/s")),
    },
    "engel": {
        "income": (later("income"), later("francs")),
        "food_spending": (later("food spending"), later("francs")),
    },
    "taipei-homes": {
        "sale_date": (later("date of sale"), later("year")),
        "age_years": (later("age of the home"), later("years")),
        "metro_distance_m": (later("distance to metro"), _METRES),
        "shops": (later("convenience stores"), ""),
        "latitude": (later("latitude"), "°"),
        "longitude": (later("longitude"), "°"),
        "unit_price": (later("unit price"), later("NT$10,000/ping")),
    },
    "cars": {
        "name": (later("car"), ""),
        "origin": (later("region"), ""),
        "year": _YEAR,
        "cylinders": (later("cylinders"), ""),
        "displacement": (later("engine size"), later("in³")),
        "horsepower": (later("horsepower"), ""),
        "weight": (later("car weight"), later("lb")),
        "acceleration": (later("0–60 mph time"), later("seconds")),
        "mpg": (later("fuel economy"), later("miles/gallon")),
    },
    "anscombe": {"dataset": (later("set"), "")},
}

# By table and column: the labels that are words of English.
_LABELS = {
    ("penguins", "species"): (later("Adelie"), later("Chinstrap"), later("Gentoo")),
    ("penguins", "island"): (later("Biscoe"), later("Dream"), later("Torgersen")),
    ("penguins", "sex"): (later("female"), later("male")),
    ("cars", "origin"): (later("Europe"), later("Japan"), later("USA")),
}


def column_title(sample: str, name: str) -> tuple[str, str]:
    """The words and the unit, which may be empty, in the interface's language."""
    known = _COLUMNS.get(sample, {}).get(name)
    return (_(known[0]), _(known[1])) if known else (name, "")


def label_title(sample: str, name: str, label: str) -> Message:
    return Message(label) if label in _LABELS.get((sample, name), ()) else verbatim(label)


def retitled(sample: str, sentence: str) -> str:
    """With titles in place of the stable names and labels that the sentence quotes."""
    labels = {label for (table, _name), known in _LABELS.items() if table == sample for label in known}

    def title(name: re.Match[str]) -> str:
        return _(name[0]) if name[0] in labels else column_title(sample, name[0])[0]

    return _QUOTED.sub(lambda quoted: _NAME.sub(title, quoted[0]), sentence)


def with_unit(words: str, unit: str) -> str:
    return _("{name} ({unit})").format(name=words, unit=unit) if unit else words


def within_brackets(words: str, unit: str) -> str:
    """For the inside of a transform."""
    return _("{name}, in {unit}").format(name=words, unit=unit) if unit else words
