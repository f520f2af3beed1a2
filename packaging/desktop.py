"""A virtual screen worked from outside, with keys, a pointer and screenshots."""

import itertools
import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image, ImageGrab

T = TypeVar("T")
_PATIENCE = 240  # seconds
_DOT_CORE = 5  # pixels: the side of a square that fits inside a dot, but not inside a letter or a line
_DOT_ROOM = 31  # and of one around it, in which a dot covers little
_BLINK = 60  # pixels that may change on a screen at rest, for the text cursor


class Desktop:
    def __init__(self, display: str, pictures: Path) -> None:
        self._display = display
        self._pictures = pictures
        self._numbers = itertools.count(1)
        self.environment = os.environ | {"DISPLAY": display, "LC_ALL": "C.UTF-8"}

    def _do(self, *words: object) -> str:
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env=self.environment, capture_output=True, encoding="utf-8").stdout

    def _screen(self) -> Image.Image:
        return ImageGrab.grab(xdisplay=self._display).convert("RGB")

    def settle(self) -> None:
        """Until the screen has been still for a second, or for a while if something keeps moving."""
        before = self._screen()
        for _ in range(15):
            time.sleep(1)
            now = self._screen()
            if np.count_nonzero((np.asarray(before) != np.asarray(now)).any(axis=2)) < _BLINK:
                return
            before = now

    def shoot(self, name: str) -> None:
        self.settle()
        self._screen().save(self._pictures / f"{next(self._numbers):02}-{name}.png")

    def until(self, what: str, found: Callable[[], T]) -> T:
        deadline = time.monotonic() + _PATIENCE
        while not (result := found()):
            if time.monotonic() > deadline:
                self.shoot("FAILED")
                raise SystemExit(f"FAILED: {what}. The windows are {self.titles()}.")
            time.sleep(0.3)
        return result

    def titles(self) -> list[str]:
        windows = self._do("search", "--onlyvisible", "--name", ".").split()
        return [self._do("getwindowname", window).strip() for window in windows]

    def front(self) -> str:
        """The title of the window that has the keyboard."""
        return self._do("getactivewindow", "getwindowname").strip()

    def wait_for(self, title: str) -> None:
        """Until it is the only window. It gets the keyboard, which Wine drops after a file dialog."""
        self.until(f"a window named {title}", lambda: [title in each for each in self.titles()] == [True])
        self._do("search", "--onlyvisible", "--name", ".", "windowactivate")
        self.settle()

    def keys(self, *keys: str) -> None:
        self._do("key", "--delay", 300, *keys)

    def dialog(self, *keys: str) -> None:
        """Presses keys that open a dialog, and waits for it."""
        before = self._do("getactivewindow")
        self.keys(*keys)
        self.until(f"a dialog after {keys}", lambda: self._do("getactivewindow") not in ("", before))
        self.settle()

    def enter(self, text: str) -> None:
        """Pasted, since typing Chinese would need an input method."""
        copy = ["xclip", "-selection", "clipboard"]
        quiet = subprocess.DEVNULL
        subprocess.run(
            copy, input=text.encode(), env=self.environment, stdout=quiet, stderr=quiet, check=True
        )
        time.sleep(2.5)  # Wine looks at the clipboard every two seconds
        self.keys("Home", "shift+End", "ctrl+v", "Return")

    def dot(self, colour: str) -> tuple[int, int] | None:
        """The dot of this colour that is nearest to the middle of the screen."""
        wanted = np.array(list(bytes.fromhex(colour.lstrip("#"))))
        alike = np.abs(np.asarray(self._screen(), int) - wanted).max(axis=2) < 40
        corners = np.argwhere(sliding_window_view(alike, (_DOT_CORE, _DOT_CORE)).all(axis=(2, 3)))
        middles = corners + _DOT_CORE // 2
        half = _DOT_ROOM // 2
        for y, x in sorted(middles.tolist(), key=lambda at: np.hypot(*(at - np.array(alike.shape) / 2))):
            if alike[y - half : y + half, x - half : x + half].mean() < 0.25:
                return x, y
        return None

    def drag(self, start: tuple[int, int], by: tuple[int, int]) -> None:
        self._do("mousemove", *start, "sleep", 0.5, "mousedown", 1)
        for _ in range(5):
            self._do("sleep", 0.2, "mousemove_relative", "--", by[0] // 5, by[1] // 5)
        self.settle()
        self._do("mouseup", 1)
