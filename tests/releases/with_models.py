"""A project with what models, webhooks and second thoughts leave behind. Labels are simulated."""

from django.test import override_settings

from agreement.reports import freezing
from annotation.items import segmenters
from annotation.language_models import runs
from annotation.learner import upkeep
from annotation.projects import lifecycle
from annotation.repair import texts
from annotation.suggestions import offering
from clausewise.webhooks import hooks
from corpora.clauses import training
from jobs.running import run_pending
from tests import german
from tests.cast import EVENT, STATE, Team, document
from tests.chat_server import chat_server

HOST = "https://hooks.example.org"


def build():
    """Returns the secrets that must go on working."""
    team = Team.create(name="models")
    project = team.project
    lifecycle.configure(project, passage_size=6)
    team.add(document("owls", 6), document("wrens", 6))
    with chat_server() as endpoint, override_settings(LANGUAGE_MODELS=endpoint.endpoints()):
        run = runs.create(project, team.lena, endpoint="lab")
        runs.start(run, token_cap=10**6)
        run_pending()
    offering.turn_on(project, project.members.get(run=run).name, 50)
    upkeep.start(project)
    for member, states in [(team.ann, 3), (team.ben, 4)] * 2:
        member.refresh_from_db()
        team.label(member, [STATE] * states + [EVENT] * (6 - states))
    texts.remove(project.documents.get(name="wrens"))
    run_pending()
    freezing.freeze(project, "For the paper", team.lena)
    cut = [german.document(number, is_cut=True) for number in range(3)]
    segmenters.store(project, training.train(training.examples_in(cut)))
    with override_settings(WEBHOOK_ORIGINS=[HOST]):
        webhook = hooks.add(project, f"{HOST}/told", ["ruling.made"])
    return {"webhooks": {webhook.url: webhook.secret}}
