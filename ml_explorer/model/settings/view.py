"""What the window shows of a scene."""

from typing import Annotated, Literal, Self

from msgspec import Meta

from ml_explorer.common.text import check_among
from ml_explorer.maths.objectives.landscapes import LANDSCAPES
from ml_explorer.model.settings.base import Finite, Index, Settings

Formula = Literal["hypothesis", "cost", "update", "normal"]
Turn = Annotated[float, Meta(ge=-360, le=360)]


class View(Settings, frozen=True):
    workspace: str = "regression"  # a topic's name
    panels: tuple[str, ...] = ("fit", "contour", "cost", "pca")
    controls: tuple[str, ...] | None = None  # None: the workspace's own
    x: str = ""  # the input on the fit panel's axis; by default the first
    colour: str = ""  # the text column that colours the fit panel's points; by default the model's categories
    original_axes: bool = False  # the fit panel undoes the transforms of its two columns
    residuals: Literal["none", "lines", "squares"] = "lines"
    best_fit: bool = True  # the exact line, and the minimum in the other panels
    path: bool = True  # off: no descent; θ stays where the hand puts it
    exact: bool = False  # with `path` off: θ follows the exact fit instead of the hand
    line: bool = True  # off: the fit panel shows the points alone
    cost_caption: bool = True  # off: the fit panel does not quote J
    fit_heights: tuple[Finite, ...] = ()  # values of y that the fit panel keeps in view, besides its points
    cost_heights: tuple[Annotated[float, Meta(gt=0, le=1e300)], ...] = ()  # likewise of J, on its curves
    cost_steps: Index = 0  # the cost curve has room for at least this many
    map_corners: tuple[tuple[Finite, Finite], ...] = ()  # the map is framed on these spots, not on the run
    slice_corners: tuple[tuple[Finite, Finite], ...] = ()  # likewise the slice, on these (θⱼ, J)
    limit_mark: bool = True  # off: the slider of α does not say where descent diverges
    normal_stage: Annotated[int, Meta(ge=1, le=4)] = 4  # how far the normal equation is worked out
    headline: bool = True  # the sentence under the panels
    pair: tuple[Index, Index] | None = None  # the θⱼ on the contour's axes; None: chosen to suit
    slice: Index = 1  # the θⱼ of the one-parameter panel
    formulas: tuple[Formula, ...] = ()  # those of the mathematics panel; none named: all
    log_cost: bool = False
    predict: tuple[Finite, ...] = ()  # inputs to predict for
    all_losses: bool = False  # the fit panel shows every cost's best line
    bands: bool = False  # the 95 % bands for the best line and for a new point
    samples: Index = 0  # how many other samples were drawn; the newest fifty make the fan
    pulls: bool = False  # the fit panel shows each point's pull on the line
    line_marks: bool = False  # and the intercept and the slope
    gradient_field: bool = False  # the cost map shows −∇J all over
    step_parts: bool = False  # and the next step as its two components
    bowl_axes: bool = False  # and the eigenvectors of XᵀX/m
    straight_fit: bool = True  # beside the curve of a classifier with one feature, the least-squares line
    landscape: str = "valleys"  # the made-up cost of the panel `valleys`
    basins: bool = False  # the landscape is coloured by where each start ends

    # The panel `space`. Angles are in degrees, as in `maths.viewpoint`.
    space_columns: tuple[str, ...] = ()  # on its axes; by default the first that are in use
    turn: Turn = -35.0
    tilt: Annotated[float, Meta(ge=-90, le=90)] = 20.0
    best_view: bool = False  # in PCA: look along the last component, whatever `turn` and `tilt` say
    flatten: Annotated[float, Meta(ge=0, le=2)] = 0.0  # in PCA: at 1 onto the plane, at 2 onto the line

    # The cost surfaces
    surface_turn: Turn | None = None  # None: chosen to suit
    surface_tilt: Annotated[float, Meta(ge=5, le=90)] = 35.0
    from_above: bool = False  # as the map, whatever the two angles say

    def __post_init__(self) -> None:
        check_among([self.landscape], LANDSCAPES)

    @property
    def in_lesson(self) -> bool:
        """A lesson's step has chosen the controls."""
        return self.controls is not None

    def shows(self, *panels: str) -> bool:
        """Whether any of these is on show."""
        return any(name in self.panels for name in panels)

    def freed(self) -> Self:
        """Without what a lesson has hidden and no control would bring back."""
        return self.but(
            controls=None,
            line=True,
            cost_caption=True,
            normal_stage=4,
            fit_heights=(),
            cost_heights=(),
            cost_steps=0,
            map_corners=(),
            slice_corners=(),
            limit_mark=True,
            headline=True,
            formulas=(),
            exact=False,
            path=self.path or self.exact,
        )
