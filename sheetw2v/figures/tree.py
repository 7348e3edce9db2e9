"""The Huffman tree, or as much of it as leads to the words of a step."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from sheetw2v.base.wording import counted
from sheetw2v.engine.huffman import HuffmanTree
from sheetw2v.engine.model import Axis
from sheetw2v.figures.geometry import INK, MUTED, PAPER, Box, Figure, Item, Lines, Point, Text, box_around
from sheetw2v.figures.selection import select
from sheetw2v.figures.slide import BODY
from sheetw2v.figures.step_view import MOST_ROWS, StepView

_BIT_WIDTH, _WIDEST_LEVEL = 20, 130
_DOTTED_WIDTH = 14  # of a branch, for its dots to be seen
_CODE_EMS = 9


@dataclass
class _Fork:
    """A word, or a node that is drawn. `entry` is numbered as in HuffmanTree."""

    entry: int
    depth: int  # in the whole tree
    children: list["_Fork"] = field(default_factory=list)

    @property
    def levels(self) -> int:
        return 1 + max(child.levels for child in self.children) if self.children else 0

    @property
    def skips_nodes(self) -> bool:
        return any(child.depth > self.depth + 1 or child.skips_nodes for child in self.children)

    @property
    def words(self) -> list[int]:
        return [word for child in self.children for word in child.words] if self.children else [self.entry]


def _forks(tree: HuffmanTree, words: list[int], kept: set[int], depth: int = 0) -> _Fork:
    """Of words whose codes agree up to that depth: the root, the `kept` nodes, and those where the words part."""
    if depth == len(tree.codes[words[0]]):
        return _Fork(words[0], depth)
    node = tree.paths[words[0]][depth]
    sides = [side for bit in (0, 1) if (side := [word for word in words if tree.codes[word][depth] == bit])]
    if depth and len(sides) == 1 and node not in kept:
        return _forks(tree, words, kept, depth + 1)
    return _Fork(tree.size + node, depth, [_forks(tree, side, kept, depth + 1) for side in sides])


class _Drawing:
    def __init__(self, view: StepView, tree: HuffmanTree, words: list[int], kept: set[int]) -> None:
        self._view, self._tree, self._root = view, tree, _forks(tree, words, kept)
        self._size = 16 if len(words) < 12 and self._root.levels < 7 else 14
        self._pitch = min(44, BODY.height / (len(words) + 1))
        top = BODY.centre[1] - self._pitch * (len(words) - 1) / 2 + self._pitch / 2
        self._rows = {word: top + slot * self._pitch for slot, word in enumerate(self._root.words)}
        self._columns = {
            "word": [view.heading(Axis.WORDS, word)._replace(align="left") for word in self._rows],
            "count": [Text((view.number("counts", word),), align="right") for word in self._rows],
            "code": [Text((self._code(word),), align="left", result=True) for word in self._rows],
        }
        self._widths = [
            max(map(view.ruler.room, [Text((name,), bold=True), *texts])) * self._size + 8
            for name, texts in self._columns.items()
        ]
        self._node_width = max(26, view.ruler.room(Text((str(tree.size - 2),))) * self._size + 4)
        self._level = min(_WIDEST_LEVEL, (BODY.width - sum(self._widths)) / self._root.levels)
        self._left = BODY.x + (BODY.width - sum(self._widths) - self._level * self._root.levels) / 2
        self.skips_nodes = self._root.skips_nodes
        self.fits = self._level >= self._node_width + _BIT_WIDTH + _DOTTED_WIDTH * self.skips_nodes

    def _code(self, word: int) -> str:
        return self._view.ruler.word("".join(map(str, self._tree.codes[word])), _CODE_EMS)

    def items(self) -> list[Item]:
        lines: list[Item] = []
        texts: list[Item] = []
        self._draw(self._root, 0, lines, texts)
        x, height = self._left + self._level * self._root.levels, min(28, self._pitch - 2)
        rows = [min(self._rows.values()) - self._pitch, *self._rows.values()]
        for (name, column), width in zip(self._columns.items(), self._widths, strict=True):
            caption = Text((name,), align=column[0].align, bold=True, part="caption")
            for text, y in zip([caption, *column], rows, strict=True):
                texts.append(text._replace(box=Box(x, y - height / 2, width - 6, height), size=self._size))
            x += width
        return lines + texts

    def _draw(self, fork: _Fork, level: int, lines: list[Item], texts: list[Item]) -> Point:
        """Returns where the branch that leads to it ends."""
        if not fork.children:
            return self._left + self._level * self._root.levels, self._rows[fork.entry]
        ends = [self._draw(child, level + 1, lines, texts) for child in fork.children]
        left = self._left + level * self._level
        x, y = left + self._node_width / 2, sum(end[1] for end in ends) / len(ends)
        for child, end in zip(fork.children, ends, strict=True):
            is_taken = not set(child.words).isdisjoint(self._view.predicted)
            skips = child.depth > fork.depth + 1
            bit = box_around((left + self._node_width + _BIT_WIDTH / 2, end[1]), _BIT_WIDTH - 2, 20)
            look = Lines((), "slide_path" if is_taken else MUTED, 2.4 if is_taken else 1)
            lines.append(look._replace(paths=(((x, y), (x, end[1]), (bit.x, end[1])),)))
            lines.append(look._replace(paths=(((bit.right, end[1]), end),), dotted=skips))
            texts.append(Text((str(self._tree.codes[child.words[0]][fork.depth]),), bit, bold=is_taken))
        node = fork.entry - self._tree.size
        box = box_around((x, y), self._node_width, min(26, self._pitch - 2))
        fill = self._view.role(Axis.NODES, node) or PAPER
        texts.append(Text((str(node),), box, self._size, fill=fill, outline=INK, radius=box.height / 2))
        return left, y


def _attempts(view: StepView, tree: HuffmanTree, most: int) -> Iterator[tuple[int, set[int]]]:
    """Ever fewer rows and nodes. Other words go first, then the deepest nodes on the paths, and last true words."""
    paths = [tree.paths[word] for word in view.predicted]
    least = min(most, len(set(view.predicted)) + 1)
    for room in range(most, least, -1):
        yield room, set(view.picks)
    for depth in range(max(map(len, paths)), 0, -1):
        yield least, {node for path in paths for node in path[:depth]}
    for room in range(least - 1, 1, -1):
        yield room, set()


def tree_figure(view: StepView) -> Figure:
    slide, total = view.slide("counts"), view.length(Axis.WORDS)
    tree = HuffmanTree(view.values["counts"][:, 0])
    commonest = int(view.values["counts"].argmax())
    wanted = list(dict.fromkeys([*view.predicted, *view.inputs, commonest]))
    most = MOST_ROWS if total <= MOST_ROWS else min(MOST_ROWS + 1, max(9, len(wanted) + 1))
    for room, kept in _attempts(view, tree, most):
        shown = select(Axis.WORDS, total, room, wanted)
        drawing = _Drawing(view, tree, shown.drawn, kept)
        if drawing.fits:
            break
    slide.items += drawing.items()

    own, word = view.questions_of(0), view.name(view.predicted_axis, 0)
    code = "".join(str(view.labels[question]) for question in own)
    slide.equation(("code = the branches from the root to a word",))
    slide.worked((f"code({word}) = {code}, so {counted(len(own), 'decision')} from the root",))
    if shown.left_out:
        skipped = ", and a dotted branch passes nodes that are not drawn" if drawing.skips_nodes else ""
        slide.finding((f"The tree has {counted(shown.left_out, 'more word')}{skipped}.",), result=False)
    else:
        slide.finding(("Each numbered node has a column in W2. The thick branches lead to a true word.",), result=False)
    return slide.finish("tree")
