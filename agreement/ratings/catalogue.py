"""Which analyses apply. That follows from the kinds of the scheme's fields."""

from collections.abc import Iterator

from agreement.ratings import histograms, questions, scales, simulation, terms
from agreement.ratings.analysis import Analysis
from agreement.ratings.sample import Sample, collect, scales_of
from annotation.models import Project
from annotation.schemes.kinds import SpansField


def analyse(project: Project, *, drop_problems: bool = False) -> list[Analysis]:
    """In the paper's order, without those that have nothing to count."""
    if not scales_of(project.scheme):
        return []
    sample = collect(project, drop_problems=drop_problems)
    return [each for each in (*_of_ratings(sample), *_of_spans(sample)) if each and each.rows]


def _of_ratings(sample: Sample) -> Iterator[Analysis | None]:
    scheme = sample.project.scheme
    counts = histograms.count(scheme, sample.items)
    for scale in scales_of(scheme):
        yield from histograms.of(scheme, scale, counts)
        yield scales.pairs(sample, scale)
        yield scales.against_the_others(sample, scale)
        yield simulation.differences(sample, scale)


def _of_spans(sample: Sample) -> Iterator[Analysis | None]:
    scheme = sample.project.scheme
    for field in scheme.of_kind(SpansField):
        yield questions.overlaps(sample, field)
        texts = [each for each in field.attributes if each.is_prose]
        for scale in scales_of(scheme):
            yield from (questions.interrogatives(sample, scale, field, text) for text in texts)
            yield questions.count_and_rating(sample, scale, field)
        yield terms.tf_idf(sample, field)
        yield terms.parts_of_speech(sample, field)
