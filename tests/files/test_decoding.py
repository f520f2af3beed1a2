import pytest

from ml_explorer.files.decoding import decode

SIMPLIFIED = "年份 价格 面积 成绩 身高 体重 收入 温度 销量 人口 时间 分数 月份 年龄 工资 产量 房价 利润"
TRADITIONAL = "年份 價格 面積 成績 身高 體重 收入 溫度 銷量 人口 時間 分數 月份 年齡 工資 產量"
ANYTHING = SIMPLIFIED + " x −θ Größe 上下"


@pytest.mark.parametrize("rows", [3, 3000])
@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (SIMPLIFIED, "gbk"),
        (TRADITIONAL, "cp950"),
        ("coût año Höhe température m² °C", "cp1252"),
        (ANYTHING, "utf-8"),
        (ANYTHING, "utf-8-sig"),
        (ANYTHING, "utf-16"),
    ],
    ids=lambda value: value if value.isascii() else "",
)
def test_one_name_is_enough_however_many_rows_follow(names, encoding, rows):
    body = "".join(f"{row},{row * 0.37:.2f}\r\n" for row in range(rows))
    texts = {name: f"{name},GDP\r\n{body}" for name in names.split()}
    assert [name for name, text in texts.items() if decode(text.encode(encoding)) != text] == []


@pytest.mark.parametrize("encoding", ["gbk", "utf-8", "utf-16"])
def test_words_far_down_decide(encoding):
    text = "1,2\n" * 200_000 + "最后的建筑面积,3\n合计,5\n"
    assert decode(text.encode(encoding)) == text


def test_any_bytes_give_text():
    assert decode(b"") == ""
    assert decode(b"\0\1\xff" * 9).startswith("\0\1")
