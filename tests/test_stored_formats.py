"""Files written by released versions, a folder for each format, must stay usable."""

import pytest
from support import ROOT, every_variant, with_draws

from sheetw2v import diff, mark, train

pytestmark = pytest.mark.parametrize(
    "stored", sorted((ROOT / "tests" / "stored").glob("[0-9]*")), ids=lambda path: path.name
)


@every_variant
def test_a_stored_workbook_and_theme_open_whole(stored, variant):
    old = stored / f"{variant['model']}-{variant['objective']}.xlsx"
    run = train("b a c a", vector_size=2, epochs=1, weights=old, **with_draws(variant, 2))
    run.to_excel("new.xlsx", [1, 2], theme=stored / "theme.toml")
    result = diff(old, "new.xlsx")
    assert result.agree and result.cells.empty
    assert not any(old.name in line for line in result.not_compared)


def test_a_stored_handout_is_marked_by_its_stored_key(stored):
    (result,) = mark(stored / "answered.xlsx", stored / "keys").results
    assert result["score"] == result["out_of"] == 46 and not result["changed_givens"]
