"""What the comparison of two PDFs takes for the same page, and what for another."""

import pytest

from addreport.output.bundle.comparing import first_difference
from tests.support import article, typeset

PAGE = r"""\noindent\raisebox{%spt}[10pt][2pt]{setosa versicolor virginica}\par\hrule height 1pt
\noindent\textcolor[gray]{%s}{\rule{20pt}{20pt}}\hspace{%spt}\rule{3pt}{3pt}"""


def page(folder, lift=0.0, grey=0.5, gap=20):
    typeset(folder, article(PAGE % (lift, grey, gap), r"\usepackage{xcolor}"))
    return (folder / "host.pdf").read_bytes()


def test_words_may_fall_on_the_next_pixel(tmp_path):
    assert first_difference(page(tmp_path), page(tmp_path, lift=0.5)) is None


@pytest.mark.parametrize("change", [{"lift": 3}, {"grey": 0.55}, {"gap": 23}], ids=str)
def test_a_move_or_another_shade_is_seen(change, tmp_path):
    assert first_difference(page(tmp_path), page(tmp_path, **change)).what == "the ink differs"
