"""A way to work through a step: the right one, or one that departs from it at a few stages."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.compare.recompute import Route, own_route
from sheetw2v.engine.frames import Axes
from sheetw2v.engine.model import Axis, stages

_SHAPE_THE_AXES = {"target", "context", "picks"}


class Cause(NamedTuple):
    """Why somebody's numbers differ from ours."""

    name: str
    mend: str
    is_convention: bool = False

    def __str__(self) -> str:
        sentence = f"{self.name}: {self.mend}"
        return f"another convention, {sentence}" if self.is_convention else sentence


class Departure(NamedTuple):
    """One form that a cause takes."""

    cause: Cause
    routes: Mapping[str, Route]  # by stage, in place of the right ones


def fixed(value: Any) -> Route:
    return Route(lambda: value, ())


class Method:
    """Works out each stage when it is first asked for, and without regard to rounding, which makes it quick."""

    def __init__(self, axes: Axes, values: Mapping[str, Any], routes: Mapping[str, Route] | None = None) -> None:
        """`values` has the givens and ids, and any stage that is to be taken as it stands."""
        self.variant, self.stages = axes.variant, stages(axes.variant)
        self.routes = dict(routes or {})
        self._usual_axes, self._values = axes, dict(values)
        self._parent: Method | None = None
        self._changed: dict[str, bool] = {}

    def departing(self, routes: Mapping[str, Route]) -> "Method":
        method = Method(self._usual_axes, {}, {**self.routes, **routes})
        method._parent, method._changed = self, dict.fromkeys(routes, True)
        return method

    def route(self, name: str) -> Route | None:
        """None for a given."""
        return self.routes.get(name) or own_route(self.stages[name])

    def changes(self, name: str) -> bool:
        """Whether the last departure reaches a stage."""
        if name not in self._changed:
            route = self.route(name)
            self._changed[name] = route is not None and any(map(self.changes, route.operands))
        return self._changed[name]

    def value(self, name: str) -> Any:
        """A number, a vector or a matrix. NaN where it cannot be worked out."""
        if self._parent and not self.changes(name):
            return self._parent.value(name)
        if name not in self._values:
            route = self.route(name)
            self._values[name] = self._apply(route) if route else np.array(np.nan)
        return self._values[name]

    def _apply(self, route: Route) -> Array:
        arguments = [self.value(operand) for operand in route.operands]
        try:
            with np.errstate(all="ignore"):
                for index in route.id_operands:
                    arguments[index] = arguments[index].astype(int)
                return np.asarray(route.value(*arguments))
        except (IndexError, ValueError):  # a mistyped id points at nothing
            return np.array(np.nan)

    def ids(self, one_hots: str) -> list[int]:
        """The words of "target" or "context"."""
        ids: list[int] = self.value(one_hots).argmax(axis=0).tolist()
        return ids

    def word(self, number: int) -> str:
        return str(self._usual_axes[Axis.WORDS][number])

    @cached_property
    def axes(self) -> Axes:
        """A departure may change the window or the questions, and with them some stages' shapes."""
        usual = self._usual_axes
        if _SHAPE_THE_AXES.isdisjoint(self.routes):
            return usual
        window = [self.word(number) for number in self.ids("target") + self.ids("context")]
        picks = self.value("picks").astype(int).tolist() if "picks" in self.stages else []
        return Axes(self.variant, usual[Axis.WORDS].tolist(), len(usual[Axis.DIMENSIONS]), window, picks)

    def scaled(self, factor: float, *names: str) -> dict[str, Route]:
        """Routes that multiply some stages by a number."""
        return {name: _times(factor, self.route(name) or fixed(self.value(name))) for name in names}


def _times(factor: float, route: Route) -> Route:
    return route._replace(value=lambda *operands: factor * np.asarray(route.value(*operands)))
