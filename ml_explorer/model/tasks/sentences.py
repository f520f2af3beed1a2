"""Model-written sentence pairs in a tiny vocabulary. Spaces part the Chinese words."""

from ml_explorer.common.text import language

# Some sentences have no subject or no object. If each had one of both, least squares could not tell
# what belongs to the subjects as a whole from what belongs to the verbs.
PAIRS = (
    ("I drink tea", "我 喝 茶"),
    ("I drink water", "我 喝 水"),
    ("you drink tea", "你 喝 茶"),
    ("cats eat fish", "猫 吃 鱼"),
    ("I eat fish", "我 吃 鱼"),
    ("I like tea", "我 喜欢 茶"),
    ("I like cats", "我 喜欢 猫"),
    ("we eat rice", "我们 吃 米饭"),
    ("you eat rice", "你 吃 米饭"),
    ("dogs drink water", "狗 喝 水"),
    ("cats like fish", "猫 喜欢 鱼"),
    ("we have tea", "我们 有 茶"),
    ("you have dogs", "你 有 狗"),
    ("we eat fish today", "我们 今天 吃 鱼"),
    ("I like you", "我 喜欢 你"),
    ("drink water", "喝 水"),
    ("cats drink water", "猫 喝 水"),
    ("dogs eat fish", "狗 吃 鱼"),
    ("I have rice", "我 有 米饭"),
    ("you drink water today", "你 今天 喝 水"),
    ("we like dogs", "我们 喜欢 狗"),
    ("eat rice", "吃 米饭"),
    ("dogs like you", "狗 喜欢 你"),
    ("we have water", "我们 有 水"),
    ("I eat rice today", "我 今天 吃 米饭"),
    ("you like fish", "你 喜欢 鱼"),
    ("we drink tea", "我们 喝 茶"),
    ("I have cats", "我 有 猫"),
    ("you like fish and rice", "你 喜欢 鱼 和 米饭"),
    ("we have cats and dogs", "我们 有 猫 和 狗"),
)

# Never learned from. In Chinese the time comes before the verb, which defeats the last two.
UNSEEN = (
    ("dogs like rice", "狗 喜欢 米饭"),
    ("we drink water", "我们 喝 水"),
    ("you have tea and fish", "你 有 茶 和 鱼"),
    ("I drink tea today", "我 今天 喝 茶"),
    ("cats eat fish today", "猫 今天 吃 鱼"),
)

_TRADITIONAL = str.maketrans("猫鱼欢们饭", "貓魚歡們飯")


def in_script(chinese: str) -> str:
    """In the characters that the user reads."""
    return chinese.translate(_TRADITIONAL) if language() == "zh_TW" else chinese
