import pytest

from corpora.segmenter import Span, segment
from corpora.segmenter.clauses import SHIPPED_MODEL
from corpora.segmenter.evaluation import Example, Score, evaluate, hold_out
from corpora.segmenter.train import main, read_examples, train
from tests.prerequisites import shared


@pytest.fixture
def corpus(tmp_path):
    """Five documents that break before "and", which the shipped model would not do here."""
    for name in "abcde":
        (tmp_path / f"{name}.txt").write_text("We like cats and dogs.")
        (tmp_path / f"{name}.xml").write_text(
            '<document><segment begin="0" end="12"/><segment begin="13" end="22"/></document>'
        )
    return tmp_path


def test_the_shipped_model_is_at_most_three_megabytes():
    assert SHIPPED_MODEL.stat().st_size <= 3_000_000


def test_clause_starts_in_unseen_documents_reach_an_f1_of_085(tmp_path):
    examples = read_examples(shared("data/sitent"))
    assert len(examples) == 285
    training, unseen = hold_out(examples)
    train(training[::3], tmp_path / "model")  # a third is enough for that, and much quicker
    assert evaluate(unseen, tmp_path / "model").overall.f1 >= 0.85


def test_every_fifth_document_is_kept_out_of_training():
    assert hold_out(range(7)) == ([1, 2, 3, 4, 6], [0, 5])


def test_the_score_leaves_out_the_first_start_and_the_unannotated_tail():
    text = "Red cats. Big dogs. Old hens. No label."
    example = Example(text, [Span(0, 3), Span(4, 9), Span(10, 29)])
    score = evaluate([example], SHIPPED_MODEL).overall
    assert (score.correct, score.found, score.expected) == (1, 2, 2)
    assert score.f1 == pytest.approx(0.5)


def test_errors_are_counted_by_place_and_by_genre():
    cats = Example("We like cats and dogs.", [Span(0, 12), Span(13, 21), Span(21, 22)], "blog")
    keepers = Example("Keepers said that it would come back.", [Span(0, 37)], "news")
    evaluation = evaluate([cats, keepers], SHIPPED_MODEL)
    assert evaluation.by_place == {
        "before and, or, but": Score(expected=1),
        "no possible start": Score(expected=1),
        "before that, a relative or a wh-word": Score(found=1),
    }
    assert evaluation.by_genre == {"blog": Score(expected=2), "news": Score(found=1)}


def test_the_script_writes_a_model_that_follows_its_corpus(corpus):
    model = corpus / "own.crfsuite"
    main([str(corpus), "--output", str(model)])
    assert segment("We like cats and dogs.", model=model).clauses == [(0, 12), (13, 22)]


@pytest.mark.parametrize("split", ["test", "development"])
def test_the_script_reports_a_score(corpus, split, capsys):
    main([str(corpus), "--evaluate", split])
    assert "F1" in capsys.readouterr().out


def test_the_script_refuses_a_corpus_without_clauses(tmp_path):
    (tmp_path / "plain.txt").write_text("Lions sleep.")
    with pytest.raises(SystemExit, match="segmented documents"):
        main([str(tmp_path), "--evaluate", "test"])
