"""Who may use each route. This is written by hand, and reads nothing from the views.

A route that is missing here fails `test_rules.py`, and so does one that keeps another rule.
"""

from enum import Enum


class Answer(Enum):
    IN = "admitted"
    SIGN_IN = "asked to sign in, or for a token"
    DENIED = "403"
    HIDDEN = "404"
    TO_LINK = "sent to the study link"


IN, SIGN_IN, DENIED, HIDDEN, TO_LINK = Answer

# An outsider has an account and no project. A rival leads another project.
VISITORS = "signed-out worker outsider rival annotator adjudicator lead administrator".split()  # noqa: SIM905
# fmt: off
ANSWERS = {
    #                 signed-out worker  outsider rival    annotator adjudic. lead    administrator
    "anyone":          (IN,      IN,      IN,      IN,      IN,      IN,      IN,      IN),
    "any session":     (SIGN_IN, IN,      IN,      IN,      IN,      IN,      IN,      IN),
    "any account":     (SIGN_IN, SIGN_IN, IN,      IN,      IN,      IN,      IN,      IN),
    "any lead":        (SIGN_IN, SIGN_IN, DENIED,  IN,      DENIED,  DENIED,  IN,      IN),
    "administrator":   (SIGN_IN, SIGN_IN, DENIED,  DENIED,  DENIED,  DENIED,  DENIED,  IN),
    "token's owner":   (SIGN_IN, SIGN_IN, HIDDEN,  HIDDEN,  HIDDEN,  HIDDEN,  IN,      HIDDEN),
    "former lead":     (SIGN_IN, SIGN_IN, HIDDEN,  HIDDEN,  HIDDEN,  HIDDEN,  IN,      IN),
    "team":            (SIGN_IN, SIGN_IN, HIDDEN,  HIDDEN,  IN,      IN,      IN,      IN),
    "lead":            (SIGN_IN, SIGN_IN, HIDDEN,  HIDDEN,  DENIED,  DENIED,  IN,      IN),
    "reviewer":        (SIGN_IN, SIGN_IN, HIDDEN,  HIDDEN,  DENIED,  IN,      IN,      IN),
    "annotator":       (SIGN_IN, SIGN_IN, HIDDEN,  HIDDEN,  IN,      DENIED,  DENIED,  DENIED),
    "annotator, lead": (SIGN_IN, SIGN_IN, HIDDEN,  HIDDEN,  IN,      DENIED,  IN,      IN),
    "worker":          (TO_LINK, IN,      TO_LINK, TO_LINK, TO_LINK, TO_LINK, TO_LINK, TO_LINK),
}
# fmt: on

# Below each prefix, a rule and its routes. `*` is any parameter, and `.` the prefix itself.
# A page has one rule for all methods.
PAGES = {
    "/": {
        "anyone": "health/ sign-in/ forgotten/ join/*/ reset/*/ openid/ openid/return/",
        "any session": "outbox/",
        "any account": """
            . sign-out/ account/ account/unlink/ account/address/ account/address/*/ tokens/ api/v1/
        """,
        "token's owner": "tokens/*/revoke/",
        "any lead": "new-project/ new-example/ open-archive/",
        "former lead": "deleted/*/restore/",
        "administrator": "server/ jobs/ accounts/ accounts/*/",
    },
    "/study/*/": {
        "anyone": ". declined/",
        "worker": "guideline/ work/ finish/ batches/*/warnings/",
    },
    "/projects/*/": {
        "team": ". guideline/ guideline/*/ items/ items/*/history/",
        "annotator": "work/ batches/*/ batches/*/warnings/ batches/*/take-back/ feedback/",
        "reviewer": """
            dashboard/ dashboard/diagnosis/ dashboard/diagnosis/words/ dashboard/items/
            dashboard/groups/ dashboard/suggestions/ dashboard/ratings/
            report/ report.* report/charts/* report/frozen/*/*
            queue/ doubts/ items/*/ items/*/ruling/ items/*/example/
            items/*/differences/ items/*/differences/step/
        """,
        "lead": """
            tasks/*/
            settings/ delete/ jobs/ scheme/ scheme/preview/ labels/ labels/rename/ labels/add/
            labels/merge/ texts/*/change/ texts/*/removal/ texts/*/restoration/ people/*/reclaim/
            texts/ texts/*/ texts/parse/ imports/*/ imports/*/preview/ imports/*/discard/
            people/ people/*/ people/*/link/ people/*/state/ people/*/anonymise/ lift-blindness/
            assignment/ assignment/genre/ texts/*/assignment/ batches/*/reopen/ batches/*/reassign/
            texts/language/ texts/*/clauses/ clauses/ clauses/segmenter.json
            training/ training/texts/ training/answers/*/ training/people/*/
            crowd/ crowd/link/ crowd/questions/ crowd/questions/choice/
            crowd/workers/ crowd/workers.csv crowd/people/*/ crowd/people/*/access/
            guideline/edit/ guideline/preview/ guideline/*/send-back/
            anaphors/ anaphors/dropped/ items/*/withdrawal/
            repair/ repair/*/ repair/*/split/ repair/*/merge/ repair/*/correction/
            repair/*/dismissal/
            second-looks/ suggestions/ webhooks/ webhooks/*/trial/ webhooks/*/removal/
            tie-break/ repeat/ gold/ stages/ models/ learner/ dashboard/ratings/frequencies/
            models/runs/ models/runs/*/ models/runs/*/trial/ models/runs/*/cancel/
            report/frozen/ export/ export/*.* exports/*/ exports/*/file/ archive.zip
        """,
    },
}

# The API has a rule for each method. Any other method is refused to everyone.
API = {
    "/api/v1/": {
        "any account": "GET:openapi.json GET:projects/",
        "any lead": "POST:projects/ POST:archives/ POST:example-project/",
        "former lead": "POST:deleted/*/restore/",
    },
    "/api/v1/projects/*/": {
        "team": """
            GET:. GET:scheme/ GET:items/ GET:items/*/ GET:judgments/
            GET:guidelines/ GET:guidelines/*/ POST:guidelines/*/seen/
        """,
        "annotator": """
            POST:batches/ POST:batches/*/judgments/ POST:batches/*/submit/ POST:batches/*/take-back/
        """,
        "annotator, lead": "GET:batches/ GET:batches/*/",
        "reviewer": """
            GET:gold/ GET:items/*/comparison/ POST:rulings/ DELETE:items/*/ruling/
            GET:report/ GET:report/file/ GET:jobs/ GET:jobs/*/ GET:doubts/
            POST:items/*/example/ GET:queue/ GET:items/*/differences/ POST:items/*/differences/
            GET:frozen-reports/ GET:frozen-reports/*/file/
        """,
        "lead": """
            PATCH:. POST:batches/*/reopen/ POST:model-judgments/ GET:archive/
            GET:members/ POST:members/ GET:members/*/ PATCH:members/*/ POST:members/*/invitation/
            GET:imports/ POST:imports/ GET:imports/*/ GET:documents/ GET:documents/*/
            PATCH:documents/*/
            GET:anaphors/ POST:anaphors/ GET:learner/ PATCH:learner/ POST:learner/labels/
            GET:second-looks/ PATCH:second-looks/
            GET:suggestions/ PATCH:suggestions/
            GET:model-endpoints/ GET:model-runs/ POST:model-runs/ GET:model-runs/*/
            POST:model-runs/*/trial/ POST:model-runs/*/start/ POST:model-runs/*/cancel/
            GET:model-runs/*/answers/
            GET:webhooks/ POST:webhooks/ DELETE:webhooks/*/ POST:webhooks/*/trial/
            GET:webhooks/*/deliveries/
            GET:exports/ POST:exports/ GET:exports/*/ GET:exports/*/file/
            GET:training/items/ PUT:training/items/*/
            DELETE:. PUT:scheme/ DELETE:imports/*/ DELETE:documents/*/ GET:tasks/ GET:tasks/*/
            POST:jobs/*/retry/ POST:labels/ POST:labels/rename/ GET:labels/merge/ POST:labels/merge/
            POST:guidelines/ GET:guidelines/*/send-back/ POST:guidelines/*/send-back/
            POST:members/*/reclaim/ POST:members/*/anonymise/ POST:lift-blindness/
            POST:documents/language/ POST:documents/*/restore/ GET:documents/*/clauses/
            PUT:documents/*/clauses/ GET:segmenter/ POST:segmenter/ DELETE:segmenter/
            GET:segmenter/file/ POST:segmenter/file/ POST:parse/ DELETE:anaphors/dropped/
            POST:items/*/withdraw/ GET:assignment/ POST:assignment/genre/
            PUT:documents/*/assignment/ POST:batches/*/reassign/ GET:progress/ GET:training/
            PATCH:training/ POST:members/*/admit/ POST:members/*/retrain/ GET:tie-break/
            PATCH:tie-break/ GET:repeat/ PATCH:repeat/ GET:stages/ PATCH:stages/ GET:crowd/
            PATCH:crowd/ POST:crowd/link/ GET:crowd/questions/ POST:crowd/questions/ GET:workers/
            GET:workers/file/ POST:workers/*/stop/ POST:workers/*/reinstate/ POST:workers/*/link/
            GET:proposals/ POST:items/*/dismiss/ POST:items/*/split/ POST:items/*/merge/
            POST:items/*/correct/ GET:gold-method/ POST:gold-method/ POST:gold-method/preview/
            POST:model-labels/ POST:frozen-reports/ POST:frequencies/ DELETE:frequencies/
        """,
    },
}

# No other GET writes, except to note that a session or a token was used.
WRITTEN_BY_GET = {
    # The version of the guideline that the annotator has now been shown.
    "/projects/*/batches/*/": {"annotation_member"},
    "/projects/*/guideline/*/": {"annotation_member"},
    # A worker's page is their next batch, so opening it takes one.
    "/study/*/work/": {
        *("annotation_member", "annotation_worker", "annotation_passage"),
        *("annotation_batch", "annotation_judgment"),
        "annotation_project",  # only locked, while the completion code is given
    },
}


def stated():
    """The rule for each route and method. A page's method is None."""
    rules = {}
    for prefix, groups in (PAGES | API).items():
        for rule, entries in groups.items():
            for entry in entries.split():
                method, _, path = entry.rpartition(":")
                key = (prefix + path.removesuffix("."), method or None)
                assert key not in rules, f"{key} has two rules"
                rules[key] = rule
    return rules
