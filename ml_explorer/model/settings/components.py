"""What PCA works on and how it is shown."""

from typing import Annotated, Literal

from msgspec import Meta

from ml_explorer.model.settings.base import Finite, Index, Settings

Share = Annotated[float, Meta(ge=0, le=1)]


class Pca(Settings, frozen=True):
    """Components count from 0. Angles are in degrees, anticlockwise from the x axis."""

    columns: tuple[str, ...] = ()  # none named: every numeric column
    standardize: bool = True
    components: Annotated[int, Meta(ge=1)] = 2  # K, capped at what the data has
    variance: Annotated[float, Meta(gt=0, le=1)] | None = None  # when set, it picks K
    plane: tuple[Index, Index] = (0, 1)  # the components on the projection's axes
    colour: str = ""  # the column that colours the points
    flipped: tuple[Index, ...] = ()  # signs kept from a drag, so that letting go flips nothing

    # Two columns and the axis u
    pair: tuple[str, str] = ("", "")  # unless both are usable: the regression's x and y
    centre: bool = True  # off, and not standardised: the pair is drawn in its raw place
    angle: Annotated[float, Meta(ge=-360, le=360)] = 80.0  # of u, in degrees
    snap: bool = False  # u stays on the first eigenvector, whatever `angle` says
    axis: bool = True  # off: no u, nor anything that depends on it
    projections: bool = True
    sigma_u: bool = True
    pull: bool = False  # Σu is split into its part along u and the sideways pull
    ellipse: bool = True
    eigenvectors: bool = True
    regression: bool = False  # the least-squares line, with its vertical errors
    caption: bool = True  # off: no figures above the plot, where they would give an answer away
    products: bool = False  # each point's product of deviations, as a signed rectangle
    entry: Literal["xx", "xy", "yx", "yy"] | None = None  # of the pair's Σ, lit and drawn; None draws "yx"

    # Change of basis
    turn: Share = 0.0  # how far the cloud has turned towards having its components as axes
    drop: Share = 0.0  # how far the points have fallen onto the first component

    # Many columns
    of_scores: bool = False  # the heat map shows the covariance of the scores, not of the columns
    arrows: bool = False  # loadings in the projection
    means: bool = False  # each class's mean in the projection

    # Rebuilding and classifying
    noise: Annotated[float, Meta(ge=0, le=10)] = 0.0  # 1 is as strong as the average column's spread
    row: Index = 0  # the row that is rebuilt while none is hovered or selected
    point: tuple[Finite, Finite] = (0.0, 0.0)  # in the plane, where a new row is made up
    examples: Annotated[int, Meta(ge=2, le=2**31)] | None = None  # rows the classifier learns from; None: all
