import pandas as pd

import explorer


def test_a_group_beside_a_bar_is_named_by_its_largest_category():
    sizes = {"Abbey Fields": 2, "Bridge Street": 5, "Market Square": 60, "Old Harbour": 9}
    dear = [name for name, size in sizes.items() for _ in range(size)]
    cheap = [f"Outer district {n % 6}" for n in range(120)]
    frame = pd.DataFrame({"area": dear + cheap, "price": [300.0] * len(dear) + [100.0] * len(cheap)})
    model = explorer.fit(frame, "price", task="regression", pruning="none")
    assert model.split_scores(0)["split"].item() == "is Market Square +3"
