"""The ids that a step would start from if its window held other words."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.compare.methods import Method, fixed
from sheetw2v.compare.recompute import Route
from sheetw2v.engine.huffman import HuffmanTree
from sheetw2v.engine.lazy import OneHots

QUESTION_IDS = ("owners", "picks", "labels")


class Window:
    def __init__(self, method: Method) -> None:
        self._method = method
        (self.target,), self.context = method.ids("target"), method.ids("context")
        self.vocabulary = len(method.value("target"))

    def of(self, target: int, context: Sequence[int], draws_of: Sequence[int] = ()) -> dict[str, Route]:
        """Routes for another window. `draws_of` says whose negatives each context word takes, by place from 0."""
        ids = {"target": [target], "context": list(context)}
        values = {name: np.asarray(OneHots(np.array(words), self.vocabulary)) for name, words in ids.items()}
        variant = self._method.variant
        if variant.objective != "softmax":
            predicted = ids[variant.predicted]
            places = draws_of if draws_of and variant.predicted == "context" else range(len(predicted))
            values.update(zip(QUESTION_IDS, self._questions(predicted, places), strict=True))
        return {name: fixed(value) for name, value in values.items()}

    def keeping(self, places: Sequence[int]) -> dict[str, Route]:
        """Routes for this window with only some of its context words."""
        return self.of(self.target, [self.context[place] for place in places], places)

    def _questions(self, predicted: list[int], places: Sequence[int]) -> tuple[Array, Array, Array]:
        if self._method.variant.objective == "hierarchical":
            return self.tree.questions(np.array(predicted))
        negatives = self._negatives
        groups = [[word, *negatives[place % len(negatives)]] for word, place in zip(predicted, places, strict=True)]
        return (
            np.array([owner for owner, group in enumerate(groups, 1) for _ in group]),
            np.array([pick for group in groups for pick in group]),
            np.array([place == 0 for group in groups for place in range(len(group))], dtype=float),
        )

    @cached_property
    def _negatives(self) -> list[Array]:
        owners, picks = self._method.value("owners"), self._method.value("picks")
        return [picks[owners == owner][1:] for owner in np.unique(owners)]

    @cached_property
    def tree(self) -> HuffmanTree:
        return HuffmanTree(self._method.value("counts"))
