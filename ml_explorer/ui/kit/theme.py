"""Colour roles and sizes. One colour means one thing in every panel and formula."""

from dataclasses import dataclass, replace
from functools import lru_cache

from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF, QPalette

from ml_explorer.common.assets import ASSETS
from ml_explorer.common.text import language, later

TOUCH_TARGET = 44  # pixels across, of anything that a finger has to hit

_CLUSTER_ORDER = (4, 5, 3, 8, 6, 7, 9, 0, 1, 2)  # places in a theme's series


@dataclass(frozen=True)
class Theme:
    title: str
    window: str  # behind the sidebar and dialogs
    paper: str  # behind the plots
    ink: str
    muted: str
    rule: str  # borders and faint lines
    accent: str  # what can be pressed or slid
    data: str
    current: str  # the θ of the current step, and its path
    best: str
    residual: str
    selection: str
    warning: str
    bowl: tuple[str, str]  # at the minimum, and far from it
    series: tuple[str, ...]  # pinned runs and groups of points
    weight: float = 1.0  # of lines and handles
    scale: float = 1.0  # of everything
    touch: bool = False  # controls are sized for a finger

    def px(self, size: float) -> int:
        """A length that was designed at scale 1, in pixels."""
        return round(size * self.scale)

    def target(self, size: float) -> int:
        """Like `px`, for something that is pressed."""
        return max(self.px(size), TOUCH_TARGET) if self.touch else self.px(size)

    def font(self, size: float = 13, bold: bool = False) -> QFont:
        return _font(max(self.px(size), 1), bold, language())

    def text_width(self, text: str, size: float = 13, bold: bool = False) -> float:
        """Of one line in `font`, in pixels."""
        return _text_width(text, max(self.px(size), 1), bold, language())

    def serial(self, place: int) -> str:
        return self.series[place % len(self.series)]

    def cluster(self, place: int) -> str:
        """Not in the order of `serial`, or a cluster would pass for one of the table's own groups."""
        return self.serial(_CLUSTER_ORDER[place % len(_CLUSTER_ORDER)])


_LIGHT = Theme(
    later("Light"),
    window="#f4f6f9",
    paper="#ffffff",
    ink="#1b2430",
    muted="#566170",
    rule="#d3d9e1",
    accent="#1d5fbf",
    data="#2a6aa8",
    current="#c2410c",
    best="#04785a",
    residual="#8e44ad",
    selection="#e8a200",
    warning="#b42318",
    bowl=("#ffffff", "#c9dcf0"),
    series=(
        "#0067a8",
        "#9a6400",
        "#b03a82",
        "#00747d",
        "#5b4bc4",
        "#56700f",
        "#8a4a2b",
        "#4b5563",
        "#c22f3d",
        "#111827",
    ),
)
THEMES = {
    "light": _LIGHT,
    "dark": Theme(
        later("Dark"),
        window="#1f252e",
        paper="#15191f",
        ink="#e8ecf1",
        muted="#a5b0be",
        rule="#39424f",
        accent="#7db4ff",
        data="#6db1ee",
        current="#ff9558",
        best="#3fd6a4",
        residual="#d49bf0",
        selection="#ffd54a",
        warning="#ff8f85",
        bowl=("#15191f", "#233850"),
        series=(
            "#56b4e9",
            "#f0c245",
            "#f08fc4",
            "#4fd1d9",
            "#a99cff",
            "#b5d65a",
            "#d9a183",
            "#aab4c2",
            "#ff8791",
            "#ffffff",
        ),
    ),
    "projector": replace(
        _LIGHT,
        title=later("Projector"),
        ink="#000000",
        muted="#2e3642",
        rule="#aab3bf",
        accent="#0b47a1",
        data="#0d4f91",
        current="#b33400",
        best="#00634a",
        residual="#7b2a9e",
        weight=1.3,
    ),
}
_current = _LIGHT
_HAN_FAMILIES = {
    "zh_CN": ["Microsoft YaHei UI", "PingFang SC", "Noto Sans CJK SC"],
    "zh_TW": ["Microsoft JhengHei UI", "PingFang TC", "Noto Sans CJK TC"],
}


def look() -> Theme:
    return _current


def set_look(theme: Theme) -> None:
    global _current
    _current = theme


@lru_cache(64)  # a font that is kept also keeps its glyphs, and often a copy of its file
def _font(pixels: int, bold: bool, code: str) -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
    if code in _HAN_FAMILIES:  # the same character has different shapes in the two regions
        font.setFamilies([font.family(), *filter(QFontDatabase.hasFamily, _HAN_FAMILIES[code])])
    font.setPixelSize(pixels)
    font.setBold(bold)
    return font


@lru_cache(1024)  # most of the words of one frame are in the next
def _text_width(text: str, pixels: int, bold: bool, code: str) -> float:
    return QFontMetricsF(_font(pixels, bold, code)).horizontalAdvance(text)


def faded(colour: str, opacity: float) -> str:
    """As #aarrggbb."""
    return f"#{round(255 * opacity):02x}{colour[-6:]}"


def mixed(first: str, second: str, share: float) -> str:
    """`share` of the way from the first colour to the second."""
    channels = ((int(first[i : i + 2], 16), int(second[i : i + 2], 16)) for i in (1, 3, 5))
    return "#" + "".join(f"{round(a + (b - a) * share):02x}" for a, b in channels)


def palette() -> QPalette:
    theme = look()
    role = QPalette.ColorRole
    colours = QPalette(QColor(theme.paper), QColor(theme.window))
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), theme.ink),
        ((role.Base, role.ToolTipBase, role.HighlightedText), theme.paper),
        ((role.AlternateBase,), theme.window),
        ((role.Highlight, role.Accent, role.Link), theme.accent),
        ((role.PlaceholderText,), theme.muted),
    ):
        for each in roles:
            colours.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        colours.setColor(QPalette.ColorGroup.Disabled, each, QColor(mixed(theme.muted, theme.window, 0.4)))
    return colours


def picture(name: str) -> str:
    """The path of a small drawing. Unlike a character, it does not depend on the system's fonts."""
    return (ASSETS / f"{name}.svg").as_posix()


def _button_styles(t: Theme) -> str:
    tint = mixed(t.paper, t.accent, 0.12)
    return f"""
    QToolButton, QPushButton {{ border: 1px solid {t.rule}; border-radius: {t.px(6)}px;
        padding: {t.px(4)}px {t.px(10)}px; background: {t.paper}; color: {t.ink}; }}
    QToolButton[quiet="true"], QToolButton[tool="true"] {{ border-color: transparent;
        background: transparent; padding: {t.px(3)}px {t.px(5)}px; }}
    QToolButton[tool="true"] {{ padding: 0 {t.px(2)}px; color: {t.muted}; }}
    QToolButton:hover, QPushButton:hover {{ background: {tint}; }}
    QToolButton:checked, QPushButton:checked {{ background: {tint}; border-color: {tint};
        color: {t.accent}; }}
    QToolButton[tab="true"] {{ border: none; border-bottom: {t.px(2)}px solid transparent; border-radius: 0;
        background: transparent; color: {t.muted}; padding: {t.px(4)}px {t.px(6)}px; }}
    QToolButton[tab="true"]:hover {{ color: {t.ink}; }}
    QToolButton[tab="true"]:checked {{ border-color: {t.accent}; color: {t.accent}; }}
    QToolButton[primary="true"], QPushButton:default {{ background: {t.accent}; border-color: {t.accent};
        color: {t.paper}; }}
    QToolButton:focus, QPushButton:focus {{ border-color: {t.ink}; }}
    QToolButton:disabled, QPushButton:disabled {{ background: transparent; border-color: {t.rule};
        color: {mixed(t.muted, t.window, 0.4)}; }}
    QToolButton[quiet="true"]:disabled, QToolButton[tool="true"]:disabled {{ border-color: transparent; }}
    QFileDialog QToolButton {{ padding: 2px; }}
    QToolButton::menu-indicator {{ image: none; }}
    QToolButton[dropdown="true"] {{ padding-right: {t.px(20)}px; }}
    QToolButton[dropdown="true"]::menu-indicator {{ image: url("{picture("chevron-down")}");
        width: {t.px(10)}px; subcontrol-position: right center; right: {t.px(6)}px; }}
    """


def _input_styles(t: Theme) -> str:
    groove = t.px(4)
    overhang = t.px(6)
    down, up, tick = map(picture, ("chevron-down", "chevron-up", "tick"))
    return f"""
    QComboBox, QSpinBox, QLineEdit {{ border: 1px solid {t.rule}; border-radius: {t.px(5)}px;
        padding: {t.px(3)}px {t.px(5)}px; background: {t.paper}; }}
    QComboBox:focus, QSpinBox:focus, QLineEdit:focus {{ border-color: {t.accent}; }}
    QAbstractItemView QLineEdit {{ border-radius: 0; padding: 0; }}
    QComboBox::drop-down, QSpinBox::up-button, QSpinBox::down-button {{ border: none; width: {t.px(18)}px; }}
    QComboBox::down-arrow, QSpinBox::down-arrow {{ image: url("{down}"); width: {t.px(10)}px; }}
    QSpinBox::up-arrow {{ image: url("{up}"); width: {t.px(10)}px; }}
    QComboBox QAbstractItemView {{ background: {t.paper}; selection-background-color: {t.accent};
        selection-color: {t.paper}; }}
    QSlider {{ min-height: {t.px(20)}px; }}
    QSlider::groove:horizontal {{ height: {groove}px; border-radius: {groove // 2}px; background: {t.rule}; }}
    QSlider::sub-page:horizontal {{ border-radius: {groove // 2}px; background: {t.accent}; }}
    QSlider::handle:horizontal {{ width: {2 * overhang + groove}px; margin: -{overhang}px 0;
        border-radius: {overhang + groove // 2}px; background: {t.accent}; }}
    QSlider::handle:horizontal:focus {{ background: {t.ink}; }}
    QCheckBox::indicator {{ width: {t.px(14)}px; height: {t.px(14)}px; border: 1px solid {t.muted};
        border-radius: {t.px(3)}px; background: {t.paper}; }}
    QCheckBox::indicator:checked {{ border-color: {t.accent}; image: url("{tick}"); }}
    """


def style_sheet() -> str:
    return _button_styles(look()) + _input_styles(look())
