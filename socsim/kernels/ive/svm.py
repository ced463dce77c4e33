"""Classification by support vector machines, one for each pair of classes."""

from __future__ import annotations

from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from socsim.data.shapes import Array, Shape
from socsim.errors import InputError
from socsim.kernels.declaration import Call, Pass, tensor
from socsim.kernels.ive.declare import check_range, operator
from socsim.kernels.ive.fixed import to_fixed
from socsim.kernels.ive.tables import Lower, OutNorm, Precision, Table, check_table
from socsim.kernels.ive.weights import Weights, clip_samples, load, sample_dims

_MAX_FEATURES = 1024
_MAX_CLASSES, _MAX_VECTORS = 80, 3000


class _Svm(NamedTuple):
    vectors: Array  # SQ8.16, class by class
    members: list[slice]  # each class's vectors
    dual_coef: Array
    intercept: Array
    kernel_type: str
    gamma: float
    coef0: float
    degree: int

    def kernel_values(self, samples: Array, table: Table | None) -> Array:
        """Return the kernel of each sample with each support vector, rounded to the engine's 15 fraction bits."""
        sums = samples @ self.vectors.T
        if self.kernel_type == "rbf":
            sums = (samples**2).sum(axis=1)[:, None] + (self.vectors**2).sum(axis=1) - 2 * sums
        values = sums / 2**32
        if table:
            return table.at(values)
        if self.kernel_type == "rbf":
            values = np.exp(-self.gamma * values)
        elif self.kernel_type == "poly":
            values = (self.gamma * values + self.coef0) ** self.degree
        elif self.kernel_type == "sigmoid":
            values = np.tanh(self.gamma * values + self.coef0)
        return np.rint(values * 2**15) / 2**15


def _build(weights: Weights) -> _Svm:
    vectors, counts = weights.numbers("support_vectors", None, None), weights.numbers("n_support", None)
    classes = len(counts)
    check_range("the number of support vectors", len(vectors), 1, _MAX_VECTORS)
    check_range("the number of features", vectors.shape[1], 1, _MAX_FEATURES)
    check_range("the number of classes", classes, 2, _MAX_CLASSES)
    if counts.min() < 0 or counts.astype(int).sum() != len(vectors):
        raise InputError(
            f"'n_support' does not add up to {len(vectors)}", "Give each class's number of vectors"
        )
    degree = round(weights.number("degree", 3))
    check_range("'degree'", degree, 0, 16)
    sign = -1 if classes == 2 else 1  # scikit-learn negates the decision function of two classes
    ends = counts.astype(int).cumsum().tolist()
    return _Svm(
        clip_samples(to_fixed(vectors, 16)),
        [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)],
        sign * weights.numbers("dual_coef", classes - 1, len(vectors)),
        sign * weights.numbers("intercept", classes * (classes - 1) // 2),
        weights.words("kernel_type", ("linear", "poly", "rbf", "sigmoid"), required=True)[0],
        weights.number("gamma", 1),
        weights.number("coef0", 0),
        degree,
    )


def _shape(call: Call) -> Shape:
    check_table(call, "kernel_tab")
    svm = load(call.params["model"], _build)
    return Shape.tensor((*sample_dims(call.inputs[0], svm.vectors.shape[1]), len(svm.members)), "U16")


def _work(call: Call) -> list[Pass]:
    """Assumed: the model, 4 bytes per number, is fetched again for each sample."""
    svm, src = load(call.params["model"], _build), call.inputs[0]
    macs = src.pixels // src.width * (svm.vectors.size + svm.dual_coef.size)
    return [
        Pass(
            {"mac": macs}, sum(each.size_bytes for each in call.inputs) + 4 * macs, call.outputs[0].size_bytes
        )
    ]


@operator(
    "ive.svm_predict",
    [tensor("src", "S32"), tensor("kernel_tab", "S16", optional=True)],
    [tensor("vote")],
    _shape,
    "same job",
    work=_work,
    files=["model"],
)
def svm_predict(
    src: Array,
    kernel_tab: Array | None = None,
    *,
    model: Path,
    tab_in_lower: Lower = 0,
    tab_in_preci: Precision = 8,
    tab_out_norm: OutNorm = 0,
) -> Array:
    """Each class's votes, from one-versus-one SVMs, for rows of SQ16.16 features."""
    svm = load(model, _build)
    table = None if kernel_tab is None else Table(kernel_tab, tab_in_lower, tab_in_preci, tab_out_norm)
    values = svm.kernel_values(clip_samples(np.atleast_2d(src)), table)
    votes = np.zeros((len(values), len(svm.members)), np.uint16)
    for (first, second), intercept in zip(
        combinations(range(len(svm.members)), 2), svm.intercept, strict=True
    ):
        of_first, of_second = svm.members[first], svm.members[second]
        margin = (
            values[:, of_first] @ svm.dual_coef[second - 1, of_first]
            + values[:, of_second] @ svm.dual_coef[first, of_second]
        )
        votes[np.arange(len(votes)), np.where(margin + intercept > 0, first, second)] += 1
    return votes if src.ndim == 2 else votes[0]
