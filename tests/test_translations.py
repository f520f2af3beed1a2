import re
from functools import cache
from string import Formatter

import pytest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QMenu, QWidget

from ml_explorer.common.text import LANGUAGES, listed, set_language
from ml_explorer.model.topics import TOPICS
from ml_explorer.ui.panels import WORKSPACES
from tests.catalogues import TRANSLATED, catalogue, source_strings

pytestmark = pytest.mark.parametrize("code", TRANSLATED)

# A pattern in the English, then the Simplified and the Traditional term.
TERMS = (
    (r"(?<!not )(?<!@)\bdata\b(?!\.$)", "数据", "資料"),
    ("regress", "回归", "迴歸"),
    ("hypothesis", "假设函数", "假設函數"),
    ("^cost$", "代价函数", "代價函數"),
    ("gradient descent", "梯度下降", "梯度下降"),
    ("learning rate", "学习率", "學習率"),
    ("^scaling$", "特征缩放", "特徵縮放"),
    ("normal equation", "正规方程", "正規方程"),
    ("scalar", "标量", "純量"),
    ("inverse", "逆矩阵", "反矩陣"),
    (r"\bvariance", "方差", "變異"),
    ("covariance", "协方差", "共變異數"),
    ("eigenvalue", "特征值", "特徵值"),
    ("eigenvector", "特征向量", "特徵向量"),
    (r"(?-i:PCA)", "主成分分析", "主成分分析"),
    ("^undo$", "撤销", "復原"),
    ("^export", "导出", "匯出"),
    (r"^save\b(?! as)", "保存", "儲存"),
    (r"\bwindow\b", "窗口", "視窗"),
    ("default", "默认", "預設"),
)
# The other region's words, in both scripts: a conversion letter by letter would leave the second kind.
FOREIGN = {
    "zh_CN": "資料 资料 變數 变数 迴歸 純量 纯量 反矩 變異 变异数 "
    "檔案 档案 儲存 储存 匯出 汇出 視窗 视窗 預設 预设 欄 「 」",
    "zh_TW": "数据 數據 变量 變量 回归 回歸 标量 標量 逆矩 方差 "
    "文件 保存 导出 導出 撤销 撤銷 窗口 默认 默認 “ ”",
}
NAMES = {"CSV", "ML", "Explorer", "numpy", "Octave", "GIF", "PC", "RMSE", "det", "log"}
NAMES |= {"AdaGrad", "Adam", "RMSProp", "Huber", "means"}
SYMBOLS = {"AB", "BA", "BC", "Av", "kA", "AI", "IA", "AA"}


@cache
def translations(code):
    return {entry.id: entry.string for entry in catalogue(code) if entry.id}


@cache
def in_the_source():
    return set(source_strings())


def fields(text):
    return {parts[1:] for parts in Formatter().parse(text) if parts[1] is not None}


def without_fields(text):
    return re.sub(r"\{.*?\}", "", text)


def menu_texts(menu):
    if isinstance(menu, QMenu):
        menu.aboutToShow.emit()
    for action in menu.actions():
        if LANGUAGES["en"] != action.text() and not action.text().startswith("Language /"):
            yield action.text()
        if action.menu():
            yield from menu_texts(action.menu())


def widget_texts(window):
    for widget in window.findChildren(QWidget):
        if not widget.isVisible():
            continue
        yield widget.accessibleName()
        if isinstance(widget, QLabel | QAbstractButton):
            yield re.sub("<.*?>|&\\w+;", " ", widget.text())
        elif isinstance(widget, QComboBox):
            yield from map(widget.itemText, range(widget.count()))


def english_in(texts, driver):
    allowed = NAMES | SYMBOLS | set(driver.scene.data.names)
    return {text for text in texts if set(re.findall("[A-Za-z]{2,}", text)) - allowed}


def test_every_string_is_translated_and_none_is_stale(code):
    translated = {english for english, chinese in translations(code).items() if chinese}
    assert not in_the_source() - translated, "run python -m tests.catalogues and translate these"
    assert not translations(code).keys() - in_the_source(), "run python -m tests.catalogues"


def test_placeholders_and_flags_are_kept(code):
    for english, chinese in translations(code).items():
        assert fields(chinese) == fields(english), english
        assert re.findall("--[a-z-]+", chinese) == re.findall("--[a-z-]+", english), english


def test_the_regions_own_terms_are_used(code):
    for pattern, *terms in TERMS:
        term = terms[TRANSLATED.index(code)]
        found = [
            chinese
            for english, chinese in translations(code).items()
            if re.search(pattern, without_fields(english), re.IGNORECASE)
        ]
        assert found, pattern
        assert not [chinese for chinese in found if term not in chinese], term


def test_the_other_regions_terms_are_absent(code):
    for chinese in translations(code).values():
        assert not [word for word in FOREIGN[code].split() if word in chinese], chinese


def test_each_catalogue_keeps_to_its_script(code):
    """GB 2312 has no Traditional forms and Big5 no Simplified ones."""
    characters = set(re.findall("[一-鿿]", "".join(translations(code).values())))
    encoding = {"zh_CN": "gb2312", "zh_TW": "big5"}[code]
    assert not [character for character in characters if not character.encode(encoding, "ignore")]


def test_punctuation_is_full_width(code):
    assert not [text for text in translations(code).values() if re.search("[一-鿿][,.:;?!()]", text)]
    set_language(code)
    assert listed("ab") == {"zh_CN": "“a”、“b”", "zh_TW": "「a」、「b」"}[code]


def test_rows_and_columns_swap_names(code):
    row, matrix_column, table_column = {"zh_CN": "行列列", "zh_TW": "列行欄"}[code]
    texts = translations(code)
    assert texts["Rows × columns"][0] == row
    assert texts["row {row}, column {column} of {left}"].endswith(
        f"{{row}} {row}第 {{column}} {matrix_column}"
    )
    assert texts["{rows:,} rows, {columns:,} columns."].endswith(f"{row}，{{columns:,}} {table_column}。")


def test_switching_language_keeps_the_scene_and_its_history(show, code):
    driver = show()
    first = driver.scene
    driver.do("add")
    edited = driver.scene
    assert edited != first
    driver.window.appearance.change(language=code)
    driver.settle()
    assert driver.scene == edited
    assert not english_in(menu_texts(driver.window.menus.bar), driver)
    driver.do("undo")
    assert driver.scene == first
    driver.do("redo")
    assert driver.scene == edited


@pytest.mark.parametrize("workspace", [name for name in WORKSPACES if TOPICS[name].has_tab])
def test_a_switched_window_shows_no_english(show, code, workspace):
    driver = show()
    window = driver.window
    driver.do(workspace)
    window.appearance.change(language=code)
    driver.settle()
    driver.open_sidebar()
    texts = {*menu_texts(window.menus.bar), *widget_texts(window)}
    assert {translations(code)["File"] + "(&F)", translations(code)["Present"]} <= texts
    assert not english_in(texts, driver)
