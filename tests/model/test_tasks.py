import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from ml_explorer.common.text import InputError, set_language
from ml_explorer.files.lessons import parse_lesson
from ml_explorer.files.staging import faults, stage_step
from ml_explorer.model.core.defaults import demo_scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.lessons.facts import figures
from ml_explorer.model.settings.tasks import PAIR_COUNT
from ml_explorer.model.tasks import sentences
from ml_explorer.model.tasks.topic import FACTS
from ml_explorer.model.tasks.transcription import Reader, digits_table, transcript
from ml_explorer.model.tasks.translation import CHINESE, ENGLISH, learned
from tests.handwriting import TUNING, UNSEEN, samples, written

SCENE = demo_scene()


def read(strokes):
    on_pad = [np.clip(stroke, 0, (300, 100)).tolist() for stroke in strokes]
    return transcript(solve(SCENE.but(tasks={"strokes": on_pad}))).text


def facts(**settings):
    return figures(solve(SCENE.but(tasks=settings)), FACTS)


def test_the_reader_reads_rows_of_the_table_that_it_did_not_learn_from():
    digits, pictures = digits_table()
    reader = Reader.learn(digits[:900], pictures[:900])
    assert (reader.scores(pictures[900:]).argmax(axis=1) == digits[900:]).mean() > 0.96


def test_most_digits_in_styles_that_it_was_not_tuned_on_are_read():
    assert np.mean([read(strokes) == str(digit) for digit, strokes in samples(UNSEEN, 3)]) > 0.92


@pytest.mark.parametrize("seed", range(5))
def test_a_row_is_read_from_the_left_whatever_the_order_of_its_strokes(seed):
    chance = np.random.default_rng(seed)
    shapes = TUNING[4][1], TUNING[5][1], TUNING[1][0], TUNING[7][1]
    strokes = [each for k, shape in enumerate(shapes) for each in written(shape, chance, 40 + 73 * k)]
    assert read([strokes[k] for k in chance.permutation(len(strokes))]) == "4517"


def test_specks_and_dashes_are_not_digits():
    one = [(100, 20), (100, 80)]
    assert [read(strokes) for strokes in ([], [[(5, 5)]], [[(5, 5), (90, 6)]])] == ["", "", ""]
    assert read([one, [(112, 80), (113, 81)], [(200, 50), (260, 50)]]) == "1"
    with pytest.raises(InputError, match="strokes"):
        SCENE.but(tasks={"strokes": [[(5, 101)]]})


@pytest.mark.parametrize("count", [1, 2, 8, 14, PAIR_COUNT])
def test_the_word_matrix_is_the_least_squares_fit(count):
    x, y = (
        [[pair[side].split().count(word) for word in vocabulary] for pair in sentences.PAIRS[:count]]
        for side, vocabulary in enumerate((ENGLISH, CHINESE))
    )
    theirs = LinearRegression(fit_intercept=False).fit(x, y).coef_.T
    np.testing.assert_allclose(learned(count).weights, theirs, atol=1e-8)


def test_the_matrix_fills_in_as_pairs_are_added():
    assert len(sentences.PAIRS) == PAIR_COUNT
    decided = [learned(count).decided for count in range(PAIR_COUNT + 1)]
    assert (decided[:3], decided[-1], sorted(decided)) == ([0, 0, 2], len(ENGLISH), decided)
    assert np.unique(learned(PAIR_COUNT).weights).tolist() == [0, 1]


def test_unseen_sentences_are_translated_until_word_order_defeats_it():
    found = [facts(sentence=english) for english, _chinese in sentences.UNSEEN]
    assert [each["translation_outcome"] for each in found] == ["right"] * 3 + ["order"] * 2
    assert not any(each["sentence_seen"] for each in found)
    assert (found[0]["translated"], found[3]["translated"]) == ("狗喜欢米饭", "我喝茶今天")
    set_language("zh_TW")
    assert facts(sentence="Cats like fish!")["translated"] == "貓喜歡魚"


@pytest.mark.parametrize(
    ("settings", "outcome"),
    [
        ({"sentence": "fish eat cats"}, "unchecked"),
        ({"sentence": "i like <b>coffee"}, "incomplete"),
        ({"pairs": 0}, "incomplete"),
        ({"sentence": " ? "}, None),
    ],
)
def test_it_claims_only_what_it_can_check(settings, outcome):
    assert facts(**settings)["translation_outcome"] == outcome


def test_a_lesson_can_write_on_the_pad_and_test_what_is_read():
    text = """title = "t"
[[steps]]
text = "It reads {text_read}."
view.panels = ["transcription"]
topics.tasks.strokes = [[[40, 20], [80, 20], [55, 80]], [[130, 20], [130, 80]]]
claims = ["number_read == 71", "digits_read == 2"]
"""
    lesson = parse_lesson("t", text.encode())
    assert faults(lesson.steps[0], stage_step(lesson, 0)) == []
