"""A server with a little of everything, and a way through it that shows every page."""

from django.test import override_settings

from accounts import invitations, passwords
from accounts.models import User
from agreement import background
from annotation import importing
from annotation.crowd import admission, standing
from annotation.language_models import runs
from annotation.models import Crowd, Item, Member, Project
from annotation.projects import lifecycle, tasks
from annotation.work import assignment
from corpora.formats import SourceFile
from jobs.running import run_pending
from tests.cast import Team, document, open_crowd, user
from tests.chat_server import chat_server, completion
from tests.releases import studies

# The pages of a lead. Those that a scheme changes are seen again with each kind of scheme.
OF_LEAD = {
    "situation-entities": """
        dashboard/ dashboard/diagnosis/ dashboard/items/?field=se_type report/ queue/?status=all
        items/ items/{item}/ items/{item}/history/ texts/ texts/{text}/ people/ people/{ann}/
        assignment/ training/ tie-break/ repeat/ repair/ repair/{item}/ labels/ models/
        gold/?task={task} guideline/ guideline/edit/ guideline/1/ guideline/1/send-back/
        export/ settings/ learner/ suggestions/ doubts/ second-looks/ scheme/ texts/{text}/change/
        clauses/ texts/{text}/clauses/ webhooks/
        labels/merge/?field=se_type&old=REPORT&new=EVENT
    """,
    "coreference": "dashboard/ items/{item}/ items/{item}/differences/",
    "entities-relations": "items/{item}/",
    "entity-class": "items/{item}/",
    "shell-nouns": "dashboard/ items/{item}/ anaphors/ stages/",
    "specificity": "dashboard/ratings/",
    "crowd": "crowd/ crowd/questions/ crowd/workers/ crowd/people/{last_member}/access/",
}
LABELLED = [
    "situation-entities",
    "coreference",
    "discourse-relations",
    "shell-nouns",
    "specificity",
]


def stops():
    """Who visits which address. What a stop needs is set up just before it."""
    studies.build()
    yield from _outside_projects()
    for slug, paths in OF_LEAD.items():
        ids = _ids(Project.objects.get(slug=slug))
        for path in paths.split():
            yield user("lena"), f"/projects/{slug}/{path.format(**ids)}"
    yield from _of_annotators()
    yield from _of_a_new_project()
    yield from _of_a_language_model()
    yield from _of_workers()


def _ids(project):
    item = Item.objects.of(project).earliest("pk")
    members = project.members.order_by("pk")
    ann, last = members.get(name="Ann"), members.last()
    task = tasks.start(
        members.get(user=user("lena")), background.preview_gold, {"method": "majority"}
    )
    run_pending()
    ids = {"item": item.pk, "text": item.document_id, "ann": ann.pk, "last_member": last.pk}
    return ids | {"task": task.pk}


def _outside_projects():
    root, ann = User.objects.create_superuser("root"), user("ann")
    yield None, "/sign-in/"
    yield None, invitations.issue("Join Lions")[1]
    yield None, "/join/used/"
    yield None, passwords.issue_reset_link(ann)
    for path in ["/", "/account/", "/tokens/", "/new-project/", "/open-archive/", "/nowhere/"]:
        yield user("lena"), path
    yield from [(root, "/jobs/"), (root, "/accounts/"), (root, f"/accounts/{ann.pk}/")]
    yield from [(root, "/server/"), (ann, "/account/address/"), (None, "/forgotten/")]
    yield ann, "/jobs/"


def _of_annotators():
    for project in Project.objects.filter(slug__in=LABELLED):
        lifecycle.configure(project, overlap=4, gives_feedback=True)
        member = project.members.create(name="Nia", user=user("nia"), is_annotator=True)
        batch = assignment.next_batch(Member.objects.get(pk=member.pk))
        yield user("nia"), f"/projects/{project.slug}/batches/{batch.pk}/"
    yield user("ann"), "/projects/situation-entities/work/"
    yield user("ann"), "/projects/situation-entities/feedback/"


def _of_a_new_project():
    team = Team.create(name="New")
    lena, project = team.lena.user, team.project
    yield lena, team.url("dashboard/")
    table = SourceFile("owls.csv", b"document,text,annotator,se_type\nowls,Owls hunt.,Ann,STATE\n")
    upload = importing.start_upload(project, [table])
    yield lena, team.url(f"imports/{upload.pk}/preview/")
    importing.start_upload(project, [SourceFile("owls.txt", b"Owls hunt.")], for_training=True)
    run_pending()
    yield lena, team.url(f"imports/{upload.pk}/preview/")
    yield lena, team.url(f"training/answers/{Item.objects.latest('pk').pk}/")


def _of_a_language_model():
    team = Team.create(name="Asked")
    team.add(document("owls", 2))
    with chat_server() as endpoint, override_settings(LANGUAGE_MODELS=endpoint.endpoints()):
        endpoint.script = [completion("No idea.")]
        run = runs.create(team.project, team.lena, endpoint="lab")
        runs.try_out(run, team.lena)
        run_pending()
        yield team.lena.user, team.url("models/runs/")
        yield team.lena.user, team.url(f"models/runs/{run.pk}/")


def _of_workers():
    team = Team.create(name="Open")
    team.add(document("owls", 2))
    crowd = open_crowd(team.project, quiz_size=0, question_share=0)
    worker, link = admission.admit(crowd, "first").member, f"/study/{crowd.token}/"
    newcomer = f"?{crowd.id_parameter}=second"
    for path in ["", newcomer, f"?{crowd.id_parameter}=first", "declined/"]:
        yield None, link + path
    yield worker.user, link + "guideline/"
    yield worker.user, link + "work/"
    for state in (Member.State.PAUSED, Member.State.STOPPED):
        Member.objects.filter(pk=worker.pk).update(state=state)
        yield worker.user, link + "work/"
    late = admission.admit(crowd, "late")
    standing.finish(worker.worker)
    lifecycle.configure(team.project, assigns_automatically=False)
    yield late.member.user, link + "work/"
    done = admission.admit(crowd, "third")
    standing.finish(done)
    yield done.member.user, link + "work/"
    Crowd.objects.filter(pk=crowd.pk).update(is_open=False)
    yield None, link + newcomer
