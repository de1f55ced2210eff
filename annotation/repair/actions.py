"""A lead's changes to a whole project, as tasks."""

from typing import Any

from annotation.crowd import questions, terms
from annotation.importing import predictions
from annotation.models import Member
from annotation.projects import guidelines, lifecycle
from annotation.projects.tasks import Result, action
from annotation.repair import languages, merging, relabelling, rescheming
from annotation.suggestions import offering
from annotation.work import second_looks


@action("Renaming the label", "The label is now “{label}” ({name}) everywhere.", "labels")
def rename_label(lead: Member, **names: str) -> Result:
    relabelling.rename(lead.project, **names)
    return {}


@action(
    "Merging the labels",
    "The labels are merged. The guideline’s text is yours to update.",
    "labels",
)
def merge_labels(lead: Member, **names: str) -> Result:
    merging.merge(lead.project, **names)
    return {}


@action(
    "Setting the language",
    "The language is saved. Texts that were cut again: {cut_again:,}.",
    "texts",
)
def change_languages(lead: Member, language: str, only_unknown: bool) -> Result:
    chosen = lead.project.documents.live().order_by("pk")
    chosen = chosen.filter(version__language="") if only_unknown else chosen
    return {"cut_again": languages.change(lead.project, chosen, language)}


@action("Saving the scheme", "The scheme is saved.", "scheme")
def replace_scheme(lead: Member, source: str, builds_on: str) -> Result:
    rescheming.replace(lead.project, source, builds_on)
    return {}


@action("Sending judgments back", "{judgments:,} judgment{s} went back.", "guideline")
def send_back(lead: Member, version: int, annotator: int | None, imported: bool) -> Result:
    only = lead.project.members.get(pk=annotator) if annotator else None
    count = guidelines.send_back_older(lead.project, version, annotator=only, imported=imported)
    return {"judgments": count, "s": "" if count == 1 else "s"}


@action("Saving the settings", "The settings are saved.", "settings")
def save_settings(lead: Member, **settings: Any) -> Result:
    lifecycle.configure_beside_work(lead.project, **settings)
    return {}


@action("Saving the assignment", "The assignment is saved.", "assignment")
def save_assignment(lead: Member, **settings: Any) -> Result:
    return save_settings(lead, **settings)


@action("Storing the labels", "Its labels are stored as those of the model “{name}”.", "models")
def store_learner_labels(lead: Member) -> Result:
    return {"name": predictions.store_learner(lead.project).name}


@action("Turning suggestions on", "New batches come with suggestions.", "suggestions")
def start_suggestions(lead: Member, model: str, share: int) -> Result:
    offering.turn_on(lead.project, model, share)
    return {}


@action("Drawing gold questions", "Questions added: {added}.", "crowd-questions")
def draw_questions(lead: Member, had: int, count: int) -> Result:
    """`had` is how many there were, so that running it again adds no more."""
    asked = questions.chosen(lead.project)
    if (lacking := had + count - asked.count()) > 0:
        terms.draw_questions(lead, lacking)
    return {"added": max(asked.count() - had, 0)}


@action("Saving second looks", "{said}", "second-looks")
def save_second_looks(lead: Member, single_judgments_are_gold: bool, **data: Any) -> Result:
    project = lead.project
    # Saving the proposed values with the box unticked must not change how work is shared out.
    if data["is_on"] or second_looks.round_of(project).is_on:
        lifecycle.configure_second_looks(project, **data)
        lifecycle.configure(project, single_judgments_are_gold=single_judgments_are_gold)
    said = f"Second looks are {'on' if data['is_on'] else 'off'}."
    if not data["is_on"] and project.sample_share < 100:
        said += (
            f" Only {project.sample_share}% of the passages get the full overlap. "
            "You can change that under Assignment."
        )
    return {"said": said}


@action("Saving the genre", "The genre {genre} is saved.", "assignment")
def save_genre(lead: Member, genre: str, overlap: int | None, people: list[int]) -> Result:
    chosen = list(lead.project.members.filter(pk__in=people))
    lifecycle.configure_genre(lead.project, genre, overlap, chosen)
    return {}
