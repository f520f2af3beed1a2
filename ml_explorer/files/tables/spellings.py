"""How people write numbers, gaps and dates. The patterns suit both `re` and polars."""

import math
import re

# Arabic, Persian, Devanagari, Bengali and Thai digits, and those of equation editors.
_ZEROS = (0x660, 0x6F0, 0x966, 0x9E6, 0xE50, *range(0x1D7CE, 0x1D800, 10))
# Not NFKC, which would turn 10² into 102.
PLAIN_CHARACTERS = {
    **{chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},
    **{chr(zero + digit): str(digit) for zero in _ZEROS for digit in range(10)},
    **dict.fromkeys("−‐‑‒–—―﹣˗➖", "-"),
    **dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u200a\u202f\u3000", " "),
    **dict.fromkeys("\u00ad\u200b\u200e\u200f\u202a\u202c\u2060\ufeff", ""),
    "’": "'",
    "\u066b": ".",
    "\u066c": "'",
}

# The marks that a number may carry. Those that stand together are one unit.
UNITS = (
    *("", "%", "$ US$ USD", "¥ ￥ 元 CN¥ CNY RMB", "€ EUR", "£ ￡ GBP", "円 JPY", "NT$ NTD TWD", "HK$ HKD"),
    *("C$ CA$ CAD", "A$ AU$ AUD", "₹ INR", "zł PLN", "kr", "SEK", "NOK", "DKK", "CHF", "NZ$", "R$", "S$"),
    *("Kč", "₩", "₽", "₺", "₪", "₫", "฿"),
)
_MARKS = " ".join(UNITS).split()
_SIGNS = "".join(mark for mark in _MARKS if len(mark) == 1 and mark != "%")
UNIT = rf"(?:[{_SIGNS}%]|{'|'.join(re.escape(mark) for mark in _MARKS if len(mark) > 1)})"
_DIGITS = r"[.,]?[0-9](?:[0-9.,' ]*[0-9])?[.]?(?:[eEdD][+-]?[0-9]+)?"
_AMOUNT = rf"(?:{UNIT} *{_DIGITS}|{_DIGITS}(?: *{UNIT})?)"
_SIGNED = (
    rf"[+-]? *{_AMOUNT}|{UNIT} *[+-] *{_DIGITS}|{_AMOUNT} *-"
    rf"|\( *{_AMOUNT} *\)|{UNIT} *\( *{_DIGITS} *\)|\( *{_DIGITS} *\) *{UNIT}"
)
# Digits with a sign, a currency or the quoting that keeps a spreadsheet from changing them.
DRESSED_NUMBER = rf"""^(?:'?(?:{_SIGNED})|=?"(?:{_SIGNED})"|'(?:{_SIGNED})')$"""
DRESS = "".join(sorted(set("".join(_MARKS) + "+-() '\"=")))
NEGATIVE = r"^[^0-9]*[-(]|-[^0-9]*$"

SUPERSCRIPTS = dict(zip("⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "+-0123456789", strict=True))
_MANTISSA = r"^([^0-9]*[0-9]+)(?:,([0-9]{3}))?(\.[0-9]+)? *"
# Other ways to write a number, each with the dressed number that it stands for.
RESPELLINGS = {
    rf"([0-9][.,])-+( *{UNIT})?$": "${1}00${2}",  # 12,- is a whole amount, not a negative one
    rf"^(?:[{_SIGNS}] *-+|-+ *[{_SIGNS}])$": "0",  # as the accounting format shows it
    r"^([+-]?[0-9.,]+) *[×x*·] *10(?:\^([+-]?[0-9]+)|([⁺⁻]?[⁰¹²³⁴-⁹]+))$": "${1}e${2}${3}",
    r"^([+-]?[0-9]+)[·。]([0-9]+%?)$": "${1}.${2}",
    r"^(-?)(?:kr|Rs|Fr)\. *([0-9])": "${1}${2}",
    r"^([12][0-9]{3}) ?年$": "${1}",
    rf"{_MANTISSA}[万萬]元?$": "${1}${2}${3}e4",
    rf"{_MANTISSA}[亿億]元?$": "${1}${2}${3}e8",
}
RESPELLED = "|".join(RESPELLINGS)


def _undressed(decimal: str, group: str) -> str:
    grouped = "|".join(rf"[1-9][0-9]{{0,2}}(?:[{mark}][0-9]{{3}})+" for mark in (group, " ", "'"))
    lakhs = r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if group == "," else ""
    return rf"^(?:(?:[0-9]+|{grouped}{lakhs})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eEdD][+-]?[0-9]+)?$"


WITH_POINT = _undressed(".", ",")
WITH_COMMA = _undressed(",", ".")
ONE_GROUP = r"^[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}$"
# These currencies go with a decimal point, so the comma of $1,234 groups.
POINT_CURRENCY = r"^[^0-9R]*[$£¥￥￡₹₩]|[元円]"

_ERROR_CELL = r"#n/?a|#nv|#[\w/ ¡¿]+[!?]|#{2,}|err:[0-9]+"
NO_LABEL = rf"(?i)^(?:|[?]|na|n/a|nan|null|<na>|{_ERROR_CELL})$"
NO_NUMBER = (
    r"(?i)^(?:n/?a|n\.a\.?|n\.?d\.?|nat|null|none|nil|missing|<na>|\\n|:?-+:?|[?.…/]+"
    rf"|[+-]?(?:nan|inf|infinity|∞)|无|無|缺失|{_ERROR_CELL})$"
)
CODE = r"^ *(?:(?:[A-Z][^a-z]*|[A-Za-z]+[-_]?)[0-9]|[0-9]+-?[A-Z][A-Z0-9]* *$)"  # K 220, 12B, a7
COMMENT = r"^(?:#|%|//)"
TOTAL = (
    r"(?:.* |sub-?)?totals?|totals?[ (].*|sum|all|overall|world|national|summe|gesamt|insgesamt|totale|totaal"
    r"|somme|suma|итого|.*[合总總小共累] *[计計]|[总總][和数數额額]|全 *[国國省市县縣区區校部体體]"
)
MEAN = "averages?|avg|mean|mittelwert|moyenne|平均[值数數分]?|均值"
STATISTIC = (
    r"median|min|minimum|max|maximum|count|sd|std|std?\.? ?dev"
    r"|中位[数數]|最[小大]值|最[低高]分|[计計][数數]|[标標][准準]差"
)


def label(words: str) -> str:
    return rf"(?i)^(?:{words}) *[:.]?$"


MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = rf"(?:{'|'.join(MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_YEAR = "(?:[0-9]{4}|[0-9]{2})"
_SMALL = "[0-9]{1,2}"
_DAY = (
    rf"[0-9]{{4}}[-/.年] ?{_SMALL}[-/.月] ?{_SMALL}日?|[0-9]{{4}}[-/年]{_SMALL}月?|{_SMALL}/[12][0-9]{{3}}"
    rf"|{_SMALL}[-/]{_SMALL}[-/]{_YEAR}|{_SMALL}\. ?{_SMALL}\. ?[0-9]{{4}}|[0-9]{{2}}\.[0-9]{{2}}\.[0-9]{{2}}"
    rf"|{_SMALL}(?:st|nd|rd|th|\.)?[- /]?{MONTH},?[- /]?{_YEAR}"
    rf"|{MONTH} {_SMALL}(?:st|nd|rd|th)?,? {_YEAR}|{MONTH}[- ][0-9]{{4}}"
)
_CLOCK = r"(?P<hour>[0-9]{1,4}):(?P<minute>[0-9]{2})(?::(?P<second>[0-9]{2}(?:\.[0-9]+)?))? *(?P<half>[ap]m)?"
TIME = (
    rf"(?:^|t|,? +|,? *(?P<noon>[上下]午) *){_CLOCK}"
    r" *(?:z|utc|gmt|(?P<zone>[+-][0-9]{2}):?(?P<zone_minute>[0-9]{2})?)?"
)
_WEEKDAY = "(?:星期|[周週])[一二三四五六日天]"
MONTH_OF_YEAR = rf"({MONTH})[-']([0-9]{{2}})"  # Jan-24, as spreadsheets show a month
# Other ways to write a day, each with the usual one. "{year}" stands for a year that is not written.
DAY_RESPELLINGS = {
    r"([0-9]{4})[-./: ]?q([1-4])": "${1}-q${2}",
    r"([0-9]{4})年?第?([1-4一二三四])季度?": "${1}-q${2}",
    r"([0-9]{4})\.([1-4])/4": "${1}-q${2}",
    r"(?:q([1-4])|([1-4])q)[-/ ]?([0-9]{4})": "${3}-q${1}${2}",
    r"([0-9]{4})m([0-9]{2})": "${1}-${2}",
    MONTH_OF_YEAR: "1 ${1} ${2}",
    rf"({_SMALL})月({_SMALL})[日号號]": "{year}-${1}-${2}",
    rf"({_SMALL})[- ]({MONTH})": "${1} ${2} {year}",
    rf"({MONTH}) ({_SMALL})": "${2} ${1} {year}",
}
QUARTERS = {
    f"-q{name}": f"-{3 * place + 1}" for names in ("1234", "一二三四") for place, name in enumerate(names)
}
RESPELLED_DAY = "|".join(DAY_RESPELLINGS)
DATE = rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?:{_DAY}|{RESPELLED_DAY})(?: ?{_WEEKDAY})?(?:{TIME})?"
# A time of day or a duration: 9:05, 下午 3:30, 26:10:05, 2 days 03:00:00, 4:05.3, 1h 30m.
DURATION = (
    r"(?:[0-9]+ days?,? |[上下]午 *)?[0-9]{1,4}:[0-9]{2}(?::[0-9]{2})?(?:\.[0-9]+)? *(?:[ap]m)?"
    r"|[0-9]+ ?(?:h|小[时時]) ?[0-9]{1,2} ?(?:m|min|分|分[钟鐘])"
)
DATE_OR_TIME = rf"(?i)^(?:{DATE}|{DURATION})$"

_TO_PLAIN = str.maketrans(PLAIN_CHARACTERS)


def parse_number(text: str) -> float | None:
    """One typed value. None if it is no finite number, or could be two, as 1,234 could."""
    text = text.translate(_TO_PLAIN).strip()
    if re.search(RESPELLED, text):
        for pattern, usual in RESPELLINGS.items():
            text = re.sub(pattern, usual.replace("${", r"\g<").replace("}", ">"), text)
        text = text.translate(str.maketrans(SUPERSCRIPTS))
    if not re.match(DRESSED_NUMBER, text):
        return None
    digits = text.strip(DRESS)
    if "," in digits and re.match(ONE_GROUP, digits) and not re.search(POINT_CURRENCY, text):
        return None
    if re.match(WITH_POINT, digits):
        digits = digits.replace(",", "")
    elif re.match(WITH_COMMA, digits):
        digits = digits.replace(".", "").replace(",", ".")
    else:
        return None
    value = float(re.sub("[ ']", "", digits).lower().replace("d", "e"))
    if not math.isfinite(value):
        return None
    return -value if re.search(NEGATIVE, text) else value
