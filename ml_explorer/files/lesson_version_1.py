"""Reads a step of a version 1 lesson as the version 2 step that shows the same."""

from typing import Any

from ml_explorer.common.text import InputError
from ml_explorer.model.lessons.text import without_markup

Table = dict[str, Any]  # as TOML gives it, not yet checked
_NEWER_KEYS = ("more", "notes", "defines", "everyday", "lines", "recap", "problem")


def _escaped(text: Any) -> Any:
    """Whatever is not a text is left for the usual checks to refuse."""
    if isinstance(text, dict):
        return {code: _escaped(each) for code, each in text.items()}
    return without_markup(text) if isinstance(text, str) else text


def _with_texts_escaped(table: Table, *keys: str) -> Table:
    return table | {key: _escaped(table[key]) for key in keys if key in table}


def _counts_examples(patch: Any) -> bool:
    model = patch.get("model") if isinstance(patch, dict) else None
    return isinstance(model, dict) and bool(model.get("examples"))


def _with_first_rows(patch: Table) -> Table:
    model = patch.get("model", {})
    return patch | {"model": model | {"first_rows": True}} if isinstance(model, dict) else patch


def upgraded_patch(patch: Any) -> Any:
    """In version 1, `model.examples` takes the table's first rows."""
    return _with_first_rows(patch) if _counts_examples(patch) else patch


def upgraded_step(table: Table) -> Table:
    for key in _NEWER_KEYS:
        if key in table:
            raise InputError("“{key}” needs “version = 2” at the top of the file.", key=key)
    step: Table = upgraded_patch(_with_texts_escaped(table, "title", "text"))
    if isinstance(task := step.get("task"), dict):
        step["task"] = _with_texts_escaped(task, "text", "done")
    if isinstance(question := step.get("question"), dict):
        step["question"] = _with_texts_escaped(question, "text", "explain")
        if isinstance(choices := question.get("choices"), list):
            step["question"]["choices"] = [{"text": _escaped(choice)} for choice in choices]
    for part, key in (("task", "solution"), ("question", "reveal")):
        if isinstance(asked := step.get(part), dict) and _counts_examples(asked.get(key)):
            # The step too, so that its slider leads to the same rows as its answer.
            step = _with_first_rows(step) | {part: asked | {key: upgraded_patch(asked[key])}}
    return step
