"""The figures, a module to a topic. Each function draws; `plots.show(alt)` then displays."""

from helpers.plots import clusters, ratings, rules
from helpers.plots.canvas import BLUE, COLOURS, GREEN, GREY, ORANGE, RED, show, slider, use_style
