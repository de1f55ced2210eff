"""The figures that every format of a report is written from."""

from dataclasses import dataclass
from functools import cached_property

from agreement.analysis.repeats_and_models import MODELS
from agreement.appraisal import Appraisal, appraise
from agreement.figures.figure import Figure
from agreement.figures.shapes import Contents, Group, figures_in
from agreement.kinds import AnyKind, in_scheme
from agreement.ratings import catalogue
from agreement.ratings.analysis import Analysis
from agreement.reports import stages
from agreement.snapshots import grouping, taking
from annotation.models import Project
from annotation.schemes.measures import is_pairwise


@dataclass(frozen=True)
class Report:
    project: Project
    by: str | None
    drop_problems: bool
    content: Contents

    @property
    def whole(self) -> Group:
        return self.content["groups"][0]

    @property
    def parts(self) -> list[Group]:
        """The groups of the `by` key in which anyone gave a label."""
        return [group for group in self.content["groups"][1:] if group["fields"]]

    @property
    def heading(self) -> str:
        """What stands above a column of the groups' names."""
        return (self.by or "group").capitalize()

    @property
    def kinds(self) -> list[AnyKind]:
        return in_scheme(self.project.scheme)

    @property
    def figures(self) -> list[Figure]:
        groups = self.content["groups"]
        main = [figure for group in groups for figure in figures_in(group)]
        details = [detail for group in groups for detail in group["fields"].values()]
        main += [f for detail in details for f in detail.get("label_figures", {}).values()]
        marked = [f for group in groups for kind in self.kinds for f in kind.figures(group)]
        gold = [figure for kind in self.kinds for figure in kind.gold_figures(self.whole)]
        staged = [figure for group in groups for figure in stages.figures(group)]
        tested = (each for each in self.appraisal.verdicts if each.result.contests)
        models = [*self.content["models"], *(f for each in tested for f in each.figures(MODELS))]
        return [*main, *marked, *staged, *gold, *self.content["repeat"], *models]

    @cached_property
    def appraisal(self) -> Appraisal:
        return appraise(self.project)

    @property
    def overall(self) -> list[Figure]:
        """The figures that speak for all annotators and all documents at once."""
        return [
            each
            for field in self.whole["fields"].values()
            for each in field["figures"]
            if each["n"] and (field["is_pair"] or not is_pairwise(each["measure"]))
        ]

    @cached_property
    def analyses(self) -> list[Analysis]:
        """Those of ratings, over all documents. A scheme without a scale has none."""
        return catalogue.analyse(self.project, drop_problems=self.drop_problems)

    @property
    def left_out(self) -> list[dict[str, str | int]]:
        return [
            {"group": group["name"], "field": name, **field["left_out"]}
            for group in self.content["groups"]
            for name, field in group["fields"].items()
        ]


def build(project: Project, *, by: str | None = None, drop_problems: bool = False) -> Report:
    """Figures from the stored tallies. `drop_problems` leaves out any item with a problem mark."""
    if by:
        grouping.check(project, by)
    content = taking.summarize(
        project,
        lambda study: grouping.studies(project, study, by) if by else {},
        drop_problems=drop_problems,
    )
    return Report(project, by, drop_problems, content)


def metadata_keys(project: Project) -> list[str]:
    return grouping.keys(project)


def usual_key(project: Project) -> str:
    return usual_among(metadata_keys(project))


def usual_among(keys: list[str]) -> str:
    return "genre" if "genre" in keys else ""
