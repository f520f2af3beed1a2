"""Model-written digits as pointer paths. `python -m tests.handwriting` draws them in a window and counts.

A shape is strokes between bars. A stroke runs smoothly through points "xy" of a 10 × 10 grid with y down,
and turns a corner at a point that ends in a full stop.
"""

import itertools
import os
import tempfile
from collections import Counter

import numpy as np
from scipy.interpolate import make_interp_spline

# The reader's settings were chosen on these.
TUNING = {
    0: ["50 12 05 28 59 88 95 82 50", "60 21 06 39 78 94 70 31", "40 81 95 68 29 06 12 50"],
    1: ["50 59", "23 60. 69", "22 50. 59|19 99", "60 55 49"],
    2: ["12 40 81 74 09. 99", "12 50 82 56 19 07 36 69 98", "01 50 81 55 19. 58 99"],
    3: ["11 50 82 44. 86 68 39 08", "10 80. 34. 75 87 49 08", "21 60 72 34. 74 97 59 19"],
    4: ["70 06. 96|70 79", "10 05. 95|70 79", "69 60. 06. 96", "40 16. 96|63 69", "10 14 45 84|80 79"],
    5: ["90 20. 14. 53 86 58 29 08", "20 14. 64 87 49 08|20 90", "80 30 12 34 76 68 19"],
    6: ["70 32 06 39 78 86 55 16", "81 50 13 17 49 87 64 26", "40 14 17 49 87 65 37 39"],
    7: ["00 90. 39", "00 90. 49|25 85", "02 00. 90. 54 49", "11 50 90. 65 59"],
    8: ["81 50 12 44 87 59 17 54 81", "50 22 54 82 50|54 17 59 97 54", "70 30 22 66 59 28 45 81"],
    9: ["81 40 12 34 73 80. 79", "81 40 12 44 82. 86 59 18", "71 30 02 34 81. 39", "83 44 12 50 82 86 69"],
}
# These were written before any tuning, and read only after it.
UNSEEN = {
    0: [
        "30 03 07 49 97 93 60 20",
        "71 40 13 18 49 87 82 51 33",
        "50 24 28 49 76 71 50",
        "59 17 12 50 92 97 59",
    ],
    1: ["40 45 59", "31 50. 59", "14 70. 59", "32 60. 49|29 79", "59 50"],
    2: ["10 80. 19. 99", "23 21 50 82 65 28 09. 49 89", "11 40 62 47 19 18 47 99", "02 30 70 83 46 19. 98"],
    3: [
        "10 60 82 54 34. 65 87 69 19",
        "02 30 71 53. 95 88 49 07",
        "20 71 43. 76 58 09",
        "11 40 71 44 34 75 78 39 18",
    ],
    4: ["20 16. 95|61 69", "50 05. 95|60 59", "00 04. 84. 80. 89", "30 23 06 46 96|72 59", "60 17. 97|60 69"],
    5: [
        "80 10. 14. 74 97 69 09",
        "30 24. 53 85 78 39 17|30 91",
        "90 30. 23. 65 67 39 08",
        "10 15. 43 85 88 49 18|10 70",
    ],
    6: [
        "60 23 17 49 88 75 45 17",
        "80 41 15 18 59 97 66 28",
        "20 05 28 69 97 75 46 48",
        "71 40 12 06 39 79 96 54 06",
    ],
    7: ["10 80. 59", "01 91. 55 29", "10 90. 64 59|34 94", "13 10. 80. 79", "01 20 51 90. 39|15 75"],
    8: [
        "50 21 33 76 78 39 17 44 72 50",
        "20 70 72 26 29 79 76 32 20",
        "50 32 53 72 50|53 06 49 96 53",
        "82 60 21 34 77 49 17 45 90",
    ],
    9: [
        "80 30 02 34 83|80 89",
        "72 50 11 14 54 81. 69",
        "82 50 12 35 84 82. 87 49 07",
        "91 50 23 44 91. 65 49",
        "70 21 13 54 71. 76 79",
    ],
}


def _stroke(text, chance):
    words = text.split()
    spots = {word[:2]: np.array([int(word[0]), int(word[1])]) + chance.normal(0, 0.25, 2) for word in words}
    corners = [0, *(place for place, word in enumerate(words) if word.endswith(".")), len(words) - 1]
    pieces = []
    for first, last in itertools.pairwise(corners):
        points = np.array([spots[word[:2]] for word in words[first : last + 1]])
        along = np.append(0, np.cumsum(np.hypot(*np.diff(points, axis=0).T) ** 0.5))
        curve = make_interp_spline(along, points, k=min(len(points) - 1, 2))
        pieces.append(curve(np.linspace(0, along[-1], 4 * len(points))))
    return np.vstack(pieces)


def written(shape, chance, middle=150):
    """Strokes on the pad, with a size, width, slant, tilt and tremor of their own."""
    height = chance.uniform(45, 80)
    width, slant, tilt = (
        height * chance.uniform(0.45, 0.8),
        chance.uniform(-0.3, 0.12),
        chance.normal(0, 0.07),
    )
    shape_of = np.array([[width, width * tilt], [height * slant, height]]) / 9
    strokes = [(_stroke(text, chance) - 4.5) @ shape_of + (middle, 50) for text in shape.split("|")]
    return [stroke + chance.normal(0, 0.4, stroke.shape) for stroke in strokes]


def samples(styles, each, seed=0):
    """(digit, strokes), `each` times for each shape."""
    chance = np.random.default_rng(seed)
    shapes = [(digit, shape) for digit in styles for shape in styles[digit]]
    return [(digit, written(shape, chance)) for digit, shape in shapes for _ in range(each)]


def draw(app, strokes):
    """With mouse events, as a hand would."""
    from PySide6.QtCore import QEvent

    from tests.driver import NO_BUTTON

    for stroke in strokes:
        points = app.panel("transcription").pad.pixels(stroke)
        app.send(QEvent.Type.MouseButtonPress, "transcription", points[0])
        for point in points[1:]:
            app.send(QEvent.Type.MouseMove, "transcription", point, NO_BUTTON)
        app.release("transcription", points[-1])


def read_by_window(app, strokes):
    from ml_explorer.model.tasks.transcription import transcript

    app.change(tasks={"strokes": ()})
    draw(app, strokes)
    return transcript(app.solution).text


def main(home):
    from ml_explorer.model.core.defaults import demo_scene
    from ml_explorer.ui.shell.app import application
    from ml_explorer.ui.shell.window import MainWindow
    from tests.driver import Driver

    os.environ["ML_EXPLORER_HOME"] = home
    application(headless=True)
    app = Driver(MainWindow(demo_scene().but(view={"panels": ("transcription",)}), language="en"))
    readings = [(str(digit), read_by_window(app, strokes)) for digit, strokes in samples(UNSEEN, 10)]
    wrong = Counter(pair for pair in readings if pair[0] != pair[1])
    print(f"{len(readings) - wrong.total()} of {len(readings)} read right. Written and read:", dict(wrong))
    app.window.close_now()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder)
