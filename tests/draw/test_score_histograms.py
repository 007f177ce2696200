"""Bins for scores."""

import numpy as np
import pytest

from explorer.draw.score_histograms import bin_edges


@pytest.mark.parametrize("n_test", [4, 38, 328, 1_250])
def test_every_bin_holds_the_same_number_of_possible_accuracies(n_test):
    possible = np.arange(n_test // 2, n_test + 1) / n_test
    counts = np.histogram(possible, bin_edges(possible))[0]
    assert counts.sum() == len(possible) and len(counts) <= 51
    assert len(set(counts[:-1])) == 1


@pytest.mark.parametrize("scores", [[0.0, 0.0], [0.62] * 3, [1e-9, 3e-9, 3.1e-9], [5.0, 4e12]])
def test_equal_and_extreme_scores_are_all_counted(scores):
    assert np.histogram(scores, bin_edges(np.array(scores)))[0].sum() == len(scores)
