"""The Huffman tree of hierarchical softmax."""

import heapq

import numpy as np

from sheetw2v.base.arrays import Array


class HuffmanTree:
    """Joins the two rarest entries until one is left; the rarer becomes branch 0.

    A tie goes to the older entry: words in vocabulary order, then inner nodes in the order made.
    Entries below `size` are words, and entry `size + n` is inner node n, which owns column n of W2.
    """

    def __init__(self, counts: Array) -> None:
        self.size = len(counts)
        self.children: list[tuple[int, int]] = []
        self.totals: list[int] = []
        heap = sorted((int(count), word) for word, count in enumerate(counts))
        while len(heap) > 1:
            (zero_count, zero), (one_count, one) = heapq.heappop(heap), heapq.heappop(heap)
            heapq.heappush(heap, (zero_count + one_count, self.size + len(self.children)))
            self.children.append((zero, one))
            self.totals.append(zero_count + one_count)

        entries = self.size + len(self.children)
        self.codes: list[list[int]] = [[] for _ in range(entries)]
        self.paths: list[list[int]] = [[] for _ in range(entries)]
        for node in reversed(range(len(self.children))):
            for bit, child in enumerate(self.children[node]):
                self.codes[child] = [*self.codes[self.size + node], bit]
                self.paths[child] = [*self.paths[self.size + node], node]

    def questions(self, words: Array) -> tuple[Array, Array, Array]:
        """For each decision on the words' paths: whose it is, its node, and the branch taken."""
        ids = words.tolist()
        return (
            np.array([owner for owner, word in enumerate(ids, 1) for _ in self.paths[word]]),
            np.array([node for word in ids for node in self.paths[word]]),
            np.array([bit for word in ids for bit in self.codes[word]], dtype=float),
        )
