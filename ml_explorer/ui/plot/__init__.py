"""What plots are made of: a pyqtgraph view, a pen that draws in it, clouds of points and gestures."""

from ml_explorer.ui.plot.loading import load_pyqtgraph

load_pyqtgraph()
