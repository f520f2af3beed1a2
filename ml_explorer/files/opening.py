"""A file of any kind that holds data."""

from pathlib import Path

from ml_explorer.files import scene_file, tables
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.data.dataset import Dataset


def is_scene_file(path: Path) -> bool:
    return path.suffix.lower() == scene_file.SUFFIX


def read_file(path: Path, options: tables.ImportOptions) -> Scene | Dataset:
    path = path.expanduser()
    return scene_file.open_scene(path) if is_scene_file(path) else tables.read_table(path, options)
