"""However a product is worked out, it gives the sums of the dense definition, to the last bit."""

import numpy as np
import pandas as pd
import pytest

import cflesson as cf
from cflesson.recsys._engine.sparse_products import Similarity
from cflesson.recsys._engine.sparse_ratings import SparseRatings
from cflesson.recsys._engine.vectors import SharedSums

POWERS = [(0, 0), (1, 1), (1, 0), (0, 1), (2, 0), (0, 2)]
RATINGS = cf.datasets.synthetic(90, 60, 1500)
SCALES = {"half stars": 0.5, "tenths": 0.1, "too large for float32": 4099, "negative": -1}


@pytest.mark.parametrize("scale", SCALES.values(), ids=SCALES)
def test_every_kind_of_product_gives_the_same_sums(scale):
    ratings = RATINGS.assign(rating=(RATINGS["rating"] - 2) * scale)
    table, cells = SparseRatings(ratings), cf.rating_matrix(ratings).to_numpy()
    vectors, everyone = Similarity("cosine").vectors(table, table.users), np.arange(len(cells))
    whole, kinds = SharedSums(vectors, everyone, vectors), set()
    for rows in (np.array([3]), np.array([7, 2, 40]), everyone):
        for wanted in (np.array([5]), everyone[::3], everyone):
            sums = SharedSums(vectors, rows, vectors, wanted)
            kinds.add((sums._transposed, sums._kept is None))
            found = sums.cells(np.arange(len(rows)), wanted[:, None])
            for p, q in POWERS:
                x, y = (np.where(np.isnan(cells), 0, cells**power) for power in (p, q))
                np.testing.assert_allclose(whole(p, q), y @ x.T, rtol=1e-13, atol=1e-13)
                np.testing.assert_array_equal(sums(p, q).take(found), whole(p, q)[wanted][:, rows])
    assert kinds >= {(True, False), (False, False), (False, True)}


@pytest.mark.parametrize("count", [255, 256, 65_536])
def test_a_count_does_not_overflow_its_type(count):
    items = np.tile(np.arange(count), 2)
    ratings = pd.DataFrame({"user": np.repeat([1, 2], count), "item": items, "rating": items % 5})
    model = cf.UserKNN(shrinkage=count - 1).fit(ratings)
    assert model.similarities(1).loc[2].tolist() == pytest.approx([0.5, count])
    assert cf.similarity_matrix(ratings, "jaccard").loc[1, 2] == 1
