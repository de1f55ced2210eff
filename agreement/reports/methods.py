"""The methods paragraph. A sentence appears only where it is true of this report."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from agreement.figures.figure import Figure
from agreement.figures.shapes import figures_in
from agreement.figures.wording import CAUSES, counted, listed
from agreement.kinds import AnyKind
from agreement.measures.seats import MOST_PAIRS
from agreement.reports import label_sets, language_models, models, procedure, provenance, stages
from agreement.reports.report import Report
from annotation.schemes.measures import MASI, MEASURES
from annotation.suggestions import sample
from corpora.segmenter import language
from corpora.segmenter.tokenizer import BY_LETTER

FOR_RATINGS = {
    "cohen_kappa_linear": "for ratings, Cohen’s κ with linear weights (Cohen, 1968)",
    "krippendorff_alpha_ordinal": "for ratings, ordinal α (Krippendorff, 2004)",
}
# Fleiss defined his κ for equally many labels on every item.
FOR_UNEVEN = replace(
    MEASURES["fleiss_kappa"],
    title="Fleiss’ κ in Gwet’s form for unequal numbers of labels",
    citation="Gwet, 2014",
    reference="Gwet, K. L. (2014). Handbook of Inter-Rater Reliability (4th ed.). Advanced "
    "Analytics.",
)
REFERENCES = {
    **{measure.citation: measure.reference for measure in [*MEASURES.values(), FOR_UNEVEN]},
    **models.REFERENCES,
    "Bagga and Baldwin, 1998": "Bagga, A., and Baldwin, B. (1998). Algorithms for scoring "
    "coreference chains. In Proceedings of the LREC Workshop on Linguistic Coreference, 563–566.",
    "Cohen, 1968": "Cohen, J. (1968). Weighted kappa: Nominal scale agreement with provision for "
    "scaled disagreement or partial credit. Psychological Bulletin, 70(4), 213–220.",
    "Efron and Tibshirani, 1993": "Efron, B., and Tibshirani, R. J. (1993). An Introduction to the "
    "Bootstrap. Chapman & Hall.",
    "Dawid and Skene, 1979": "Dawid, A. P., and Skene, A. M. (1979). Maximum likelihood estimation "
    "of observer error-rates using the EM algorithm. Applied Statistics, 28(1), 20–28.",
    "Hovy et al., 2013": "Hovy, D., Berg-Kirkpatrick, T., Vaswani, A., and Hovy, E. (2013). "
    "Learning whom to trust with MACE. In Proceedings of NAACL-HLT, 1120–1130.",
    "Luo, 2005": "Luo, X. (2005). On coreference resolution performance metrics. In Proceedings "
    "of HLT-EMNLP, 25–32.",
    "Luo et al., 2014": "Luo, X., Pradhan, S., Recasens, M., and Hovy, E. (2014). An extension of "
    "BLANC to system mentions. In Proceedings of ACL (Short Papers), 24–29.",
    "Moosavi and Strube, 2016": "Moosavi, N. S., and Strube, M. (2016). Which coreference "
    "evaluation metric do you trust? A proposal for a link-based entity aware metric. In "
    "Proceedings of ACL, 632–642.",
    "Passonneau, 2006": "Passonneau, R. (2006). Measuring agreement on set-valued items (MASI) "
    "for semantic and pragmatic annotation. In Proceedings of LREC, 831–836.",
    "Pradhan et al., 2014": "Pradhan, S., Luo, X., Recasens, M., Hovy, E., Ng, V., and Strube, M. "
    "(2014). Scoring coreference partitions of predicted mentions: A reference implementation. "
    "In Proceedings of ACL (Short Papers), 30–35.",
    "Vilain et al., 1995": "Vilain, M., Burger, J., Aberdeen, J., Connolly, D., and Hirschman, L. "
    "(1995). A model-theoretic coreference scoring scheme. In Proceedings of MUC-6, 45–52.",
}


def paragraph(report: Report) -> str:
    parts = (
        _material,
        _procedure,
        _pairs,
        _exclusions,
        _categories,
        _coefficients,
        label_sets.methods,
        _marked,
        _intervals,
        _beside,
    )
    return " ".join(sentence for part in parts for sentence in part(report))


def references(text: str) -> list[str]:
    return sorted(entry for citation, entry in REFERENCES.items() if f"({citation})" in text)


def causes_in_words(left_out: dict[str, int]) -> list[str]:
    return [f"{left_out[cause]:,} {words}" for cause, words in CAUSES.items() if left_out[cause]]


def _material(report: Report) -> Iterator[str]:
    whole, scheme = report.whole, report.project.scheme
    within = f" in {counted(whole['documents'], 'document')}" * (scheme.unit != "document")
    yield f"The corpus has {counted(whole['items'], scheme.unit)}{within}."
    yield from _languages(report)
    if people := [f"{each['judged']:,} by {each['name']}" for each in whole["annotators"]]:
        team, workers = len(people) - bool(whole["workers"]), whole["workers"]
        who = [counted(team, "annotator")] * bool(team)
        if workers:
            who.append(counted(workers, "crowd worker"))
            people[-1] = f"{whole['annotators'][-1]['judged']:,} by the crowd"
        kept = " after exclusions" if report.drop_problems else ""
        within = " of a sample (see below)" * sample.is_drawn(report.project)
        yield (
            f"Using the scheme “{scheme.title}”, {listed(who)} judged "
            f"{counted(whole['judged'], scheme.unit)}{within} in the main round "
            f"(judgments{kept}: {listed(people)})."
        )


def _languages(report: Report) -> Iterator[str]:
    """English goes without saying only where no text is known to be in anything else."""
    texts = report.project.documents.in_corpus()
    counts = Counter(texts.values_list("version__language", flat=True))
    if {language.primary(tag) for tag in counts} <= {"", "en"}:
        return
    names = {tag: language.name(tag) or "an unknown language" for tag in counts}
    each = [f"{names[tag]} ({count:,})" for tag, count in sorted(counts.items())]
    yield f"The project’s texts are in {listed(each if each[1:] else list(names.values()))}."
    by_letter = [names[tag] for tag in sorted(counts) if language.primary(tag) in BY_LETTER]
    if by_letter and report.project.scheme.marking_fields:
        yield f"In {listed(by_letter)}, each character counts as a token."


def _procedure(report: Report) -> Iterator[str]:
    project = report.project
    yield from procedure.plan(project)
    if project.scheme.stages:
        yield from stages.methods(project, report.whole)
    for part in (
        procedure.trained,
        procedure.conditions,
        procedure.crowd,
        procedure.second_looks,
        procedure.tie_breaks,
    ):
        yield from part(project)
    yield from provenance.gold(project)


def _pairs(report: Report) -> Iterator[str]:
    if report.whole["workers"]:
        yield "Workers are pooled, and are part of no figure on a pair of annotators."
    if not report.whole["has_all_pairs"]:
        yield (
            "Figures on pairs of annotators are given only for pairs with items in common, "
            f"and for at most the {MOST_PAIRS} that have most."
        )


def _exclusions(report: Report) -> Iterator[str]:
    scheme = report.project.scheme
    yield "Agreement between annotators counts only submitted judgments of the main round."
    if scheme.problem:
        whom = "all annotators" if report.drop_problems else "that annotator only"
        yield (
            f"A {scheme.unit} on which an annotator marked a segmentation problem was left out "
            f"for {whom}."
        )
        if report.drop_problems and (labels := [f"“{kind.field.label}”" for kind in report.kinds]):
            yield f"In the coefficients on {listed(labels)}, it was left out for that one only."
    if scheme.measured:
        yield "A required field that was left empty or undecided counts as missing."
    detail = report.whole["fields"].get(scheme.headline.name)
    if detail and (causes := causes_in_words(detail["left_out"])):
        short = counted(sum(detail["left_out"].values()), f"judged {scheme.unit}")
        yield f"For “{scheme.headline.label}”, {short} lacked someone’s label: {listed(causes)}."


def _categories(report: Report) -> Iterator[str]:
    details = report.whole["fields"]
    fields = [field for field in report.project.scheme.measured if field.name in details]
    if not all(field.required for field in fields):
        yield "Leaving an optional field unset counts as a label."
    choices = [field for field in fields if field.options and not field.by_label]
    if any(len(details[each.name]["categories"]) > len(each.categories()) for each in choices):
        yield "Where several values were given, each set of values is a category of its own."


def _coefficients(report: Report) -> Iterator[str]:
    unit = report.project.scheme.unit
    used = {figure["measure"] for figure in figures_in(report.whole) if figure["n"]}
    is_uneven = any(field["is_uneven"] for field in report.whole["fields"].values())
    measures = MEASURES | ({FOR_UNEVEN.name: FOR_UNEVEN} if is_uneven else {})
    named = [measure.method(unit) for name, measure in measures.items() if name in used]
    named += [words for name, words in FOR_RATINGS.items() if name in used]
    if named:
        yield f"From counts pooled over documents, we report {'; '.join(named)}."
    elif not any(figure["n"] for figure in report.figures):
        yield f"No {unit} has two labels yet, so there is no agreement to report."


def _marked(report: Report) -> Iterator[str]:
    beside = [*report.content["repeat"], *report.content["models"]]
    for kind in report.kinds:
        own = [figure for figure in beside if figure["field"] == kind.field.name]
        if any(figure["n"] for figure in [*_on_whole(report, kind), *own]):
            yield from kind.methods(report.whole, report.project.scheme.unit)


def _on_whole(report: Report, kind: AnyKind) -> list[Figure]:
    return [*kind.figures(report.whole), *kind.gold_figures(report.whole)]


def _intervals(report: Report) -> Iterator[str]:
    marked = [figure for kind in report.kinds for figure in _on_whole(report, kind)]
    shown = [*report.overall, *marked]  # no other table has intervals
    methods = {figure["interval"] for figure in shown}
    units = f"{report.project.scheme.unit}s"
    if "jackknife" in methods:
        yield (
            "The 95% intervals take documents as the sampling unit: they use the standard error of "
            "a jackknife that leaves out one document at a time (Efron and Tibshirani, 1993), and "
            "Student’s t with degrees of freedom reduced for unequal document sizes."
        )
        if report.overall:
            yield f"On labels, none is narrower than independent {units} would make it."
    if "formula" in methods:
        yield f"The 95% intervals come from standard errors that take {units} as independent."
    if any(methods):
        yield (
            "An interval is widened where the sample is too small to rule out unseen kinds of item "
            "(the rule of three), and is cut to the range of its measure."
        )
    if any(figure["interval_reason"] == "one_document" for figure in shown):
        yield "A figure from one document has no interval, since it cannot show how documents vary."


def _beside(report: Report) -> Iterator[str]:
    if report.content["repeat"]:
        yield from procedure.repeats(report.project)
    if report.content["models"]:
        yield "Models are scored apart, and never count as annotators."
    yield from procedure.learner(report.project)
    yield from language_models.methods(report.project)
    beside = [*report.content["repeat"], *report.content["models"]]
    sets = {field.name for field in report.project.scheme.measured if field.by_label}
    if any(figure["measure"] == "cohen_kappa" for figure in beside):
        yield "For categories, those comparisons use unweighted Cohen’s κ (Cohen, 1960)."
    if any(figure["measure"] == MASI for figure in beside if figure["field"] in sets):
        yield "For sets of labels, they use α with the MASI distance."
    if report.drop_problems and (report.content["repeat"] or report.content["models"]):
        yield "There, a segmentation problem is missing only for whoever marked it."
    yield from models.methods(report.project, report.appraisal)
