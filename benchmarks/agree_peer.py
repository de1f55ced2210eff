"""What someone would write in place of `agree`: the same coefficients, but without intervals."""

import json
import sys
from itertools import combinations

import krippendorff  # type: ignore[import-not-found]
import pandas as pd  # type: ignore[import-untyped]
from statsmodels.stats import inter_rater  # type: ignore[import-untyped]


def main(path: str) -> None:
    long = pd.read_csv(path)
    long["code"] = pd.factorize(long["label"])[0]
    wide = long.pivot(index="item", columns="annotator", values="code")
    codes = wide.to_numpy()
    values = [
        inter_rater.fleiss_kappa(inter_rater.aggregate_raters(codes)[0]),
        krippendorff.alpha(codes.T, level_of_measurement="nominal"),
    ]
    for a, b in combinations(wide, 2):
        values.append(inter_rater.cohens_kappa(pd.crosstab(wide[a], wide[b]).to_numpy()).kappa)
    json.dump(values, sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1])
