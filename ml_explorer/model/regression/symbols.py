"""Which parameters a scene has, for writing them in the teacher's notation."""

from ml_explorer.common.notation import Form
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.regression.landscape import landscape_of, only_landscape
from ml_explorer.model.regression.terms import form_of


def landscape_form(scene: Scene) -> Form:
    """Its parameters are w, or b and w."""
    return Form(intercept=len(landscape_of(scene).box) > 1, one_slope=True)


def shown_form(scene: Scene) -> Form:
    return landscape_form(scene) if only_landscape(scene) else form_of(scene.model)
