"""No page or round depends on which scheme a project has."""

import pytest

from agreement import estimates
from annotation import schemes
from annotation.gold import rulings
from annotation.models import Gold
from annotation.projects import lifecycle
from annotation.work import repeats, tiebreak
from jobs.running import run_pending
from tests.cast import EVENT, STATE, Team, document
from tests.gold_page import previewed
from tests.routes import everything_seen_by

OWL = {"begin": 0, "end": 4}
HUNT = {"begin": 5, "end": 9}
LINK = {"from": OWL, "to": HUNT}
NAMES = [OWL | {"type": "person"}, HUNT | {"type": "person"}]
TWO_READINGS = {
    "coreference": ({"chains": {"mentions": [OWL | {"entity": 1}]}}, {"chains": {}}),
    "discourse-modes": ({"mode": "narrative"}, {"mode": "report"}),
    "discourse-relations": ({"relations": [LINK | {"label": "cause"}]}, {"relations": []}),
    "entities-relations": (
        {"entities": NAMES, "relations": [LINK | {"label": "family"}]},
        {"entities": []},
    ),
    "entity-class": ({"mentions": [OWL | {"entity_class": "GEN"}]}, {"mentions": []}),
    "genericity": ({"subject": "generic", "clause": "generic"}, {"subject": "non-generic"}),
    "situation-entities": (STATE, EVENT),
    "specificity": (
        {"rating": 6, "underspecified": [OWL | {"question": "Which?", "answer": "nowhere"}]},
        {"rating": 0, "no_question": "very_specific"},
    ),
}


# A scheme with stages has its own study, in test_staged_project.py.
IN_ONE_STAGE = [name for name in schemes.builtin_names() if not schemes.builtin(name).stages]


@pytest.mark.parametrize("name", IN_ONE_STAGE)
def test_a_study_runs_and_every_page_opens(db, visit, name):
    team, (one, other) = Team.create(name), TWO_READINGS[name]
    scheme, lena = team.project.scheme, visit(team.lena)
    lifecycle.configure(team.project, gives_feedback=True, passage_size=2)
    tiebreak.configure(team.project, is_on=True, fields=[scheme.headline.name])
    owls = document("owls", ["Owls hunt.", "Mice hide."], genre="birds")
    owls.linked = {kind: [(0, 4), (5, 9)] for kind in scheme.linked_segments}
    team.add(owls)
    team.label(team.ann, [one, other])
    team.label(team.ben, [other, other])
    team.label(team.join("Cleo"), [one])
    assert Gold.objects.filter(item=team.item(2)).exists()

    readings = [scheme.assess(values).values for values in (one, other)]
    rulings.rule(team.item(1), team.judith, readings, revision=0, basis="", reason="Both")
    repeats.configure(team.project, team.project.documents.all(), wait_days=0)
    for member in (team.ann, team.ben):
        team.label(member, [one, other])
    run_pending()

    assert "Ann1:Ann2" in everything_seen_by(lena, team.project)
    assert "Owls hunt." in everything_seen_by(visit(team.ben), team.project)
    for method in estimates.methods_for(scheme):
        assert previewed(lena, team, method).context["preview"]
    disputed = lena.get(team.url("items/"), {"agreement": "disputed"})
    assert disputed.text.count("<mark>") == 1
