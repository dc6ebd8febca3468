import matplotlib.pyplot as plt
from matplotlib.colors import to_rgba

from helpers import plots


def test_ladder_draws_labelled_bars_from_the_top_down():
    figure = plt.Figure()
    scores = {"$5 and $6": 1.1224, "ours": 0.9}
    ax = plots.ratings.ladder(scores, "Title", baseline="$5 and $6", ax=figure.subplots())
    assert [bar.get_width() for bar in ax.patches] == [1.1224, 0.9]
    assert [bar.get_facecolor() for bar in ax.patches] == [to_rgba(plots.GREY), to_rgba(plots.BLUE)]
    assert [text.get_text() for text in ax.texts] == ["1.122", "0.900"]
    assert ax.get_yticklabels()[0].get_text() == r"\$5 and \$6"
    assert ax.yaxis_inverted()
