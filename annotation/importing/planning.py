"""Decide what an import will do, and find all its problems, before anything is stored."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from itertools import count

from annotation.importing import linking
from annotation.importing.chains import ChainFiles
from annotation.importing.joining import Join, is_labelled
from annotation.importing.labels import Labels
from annotation.importing.options import read_options
from annotation.importing.resolving import Resolver
from annotation.items import segmenters
from annotation.models import Gold, Import, Judgment, Member, ProjectDocument
from corpora import documents
from corpora.clauses import Model
from corpora.formats import BadInput, Problem, Reading, SourceDocument, SourceSegment, parts
from corpora.formats.any_table.entries import RowValues

# Labelled segments that cover less of a document are a sample with a mistake, not a new cut.
COVERAGE_OF_A_CUT = 0.8
NAMED = 5  # so many doubled texts, and the rest are counted


class Plan:
    """`new` sources become documents, in place of the `recut` ones. The `known` join theirs."""

    def __init__(self, upload: Import, reading: Reading, segmenter: Model | None = None) -> None:
        self.upload = upload
        project = upload.project
        self.new_segmenter, self._segmenter = segmenter, segmenter or segmenters.of(project)
        self.notes = list(reading.notes)
        self.new: list[SourceDocument] = []
        self.known: list[tuple[ProjectDocument, SourceDocument]] = []
        self.recut: list[ProjectDocument] = []
        self.in_sentences: list[str] = []  # The documents for which nothing finds clauses.
        options = read_options(upload.options, project.scheme, project)
        names = project.members.values_list("name", flat=True)
        self.resolver = Resolver(project.scheme, options, names)
        self.model = options.annotator if upload.options.get("model") else ""
        self.predicted: dict[str, list[SourceDocument]] = defaultdict(list)  # By model.
        chains = ChainFiles(project, options.annotator)
        self.sources = chains.placed(_wanted(self._with_ends(reading.documents), upload))
        self._check_labels_fit()
        self._sort(self.sources)
        self.notes += [*chains.notes, *self.resolver.notes]
        if self.model and len(self.predicted) == 1:  # The lead's name for it beats the file's.
            self.predicted = {self.model: self.predicted.popitem()[1]}
        self.labels = Labels(project, self.new, [source for _, source in self.known])
        self.problems = [*self.resolver.problems, *self.labels.problems, *self._check_kinds()]
        self.problems += [*chains.problems, *self._check_parts()]
        comparable = [] if self.labels.problems else self.known
        self.joins = [Join(document, source, self.labels) for document, source in comparable]
        self.problems += [problem for join in self.joins for problem in join.problems]
        self.problems.sort(key=lambda problem: (problem.file, problem.line or 0))

    def segmenter_for(self, source: SourceDocument) -> Model | None:
        """One that was chosen for this import is used whatever the language."""
        return self.new_segmenter or segmenters.fitting(self._segmenter, source.language)

    def raise_problems(self, *more: Problem) -> None:
        if self.problems or more:
            raise BadInput([*self.problems, *more])

    def _with_ends(self, given: list[SourceDocument]) -> list[SourceDocument]:
        scheme = self.upload.project.scheme
        sources = [linking.with_ends(source, scheme) for source in given]
        if cut := [old for old, new in zip(given, sources, strict=True) if old is not new]:
            segments = [each for source in cut for each in source.segments or ()]
            kind, labelled = scheme.linked_segments[0], sum(map(is_labelled, segments))
            self.notes.append(f"The files' {len(segments):,} segments are the {kind}s to link.")
            if labelled:
                self.notes.append(
                    f"The scheme has no place for the labels on {labelled:,} of them."
                )
        return sources

    def _check_labels_fit(self) -> None:
        """A file's label says neither which stage it is of, nor what that stage was given."""
        scheme = self.upload.project.scheme
        if not (scheme.stages or scheme.anaphors):
            return
        if not any(is_labelled(each) for source in self.sources for each in source.segments or ()):
            return
        if self.model or not scheme.anaphors:
            cause = "a project with stages or anaphors takes texts from files, but no labels"
            raise BadInput.at(self.upload.title, cause)
        self.notes.append("Only the texts are taken. The files' segments and labels are left out.")

    def _sort(self, sources: list[SourceDocument]) -> None:
        """A text that the project has is not added again. Another of the same name is renamed."""
        live = self.upload.project.documents.live()
        checksums = dict(live.values_list("name", "version__checksum"))
        present = {document.name: document for document in live}
        removed = self.upload.project.documents.removed().values_list("version__checksum", "name")
        twins = {checksum: f"the removed {name}" for checksum, name in removed}
        twins |= {checksum: name for name, checksum in checksums.items()}
        doubles: list[str] = []
        for source in sources:
            checksum = documents.checksum(source.text)
            names = (f"{source.name} ({n})" if n > 1 else source.name for n in count(1))
            name = next(name for name in names if checksums.get(name, checksum) == checksum)
            named = self._prepared(replace(source, name=name))
            if name in present:
                self._meet(present.pop(name), named)
            elif name not in checksums:
                if name != source.name:
                    self.notes.append(
                        f"Another text is called {source.name}, so this one is {name}."
                    )
                if twin := twins.get(checksum):
                    doubles.append(f"{name} has the same text as {twin}.")
                checksums[name] = checksum
                twins.setdefault(checksum, name)
                genre = {"genre": self.upload.genre} if self.upload.genre else {}
                self.new.append(replace(named, metadata=genre | named.metadata))
        self.notes += [
            f"{each} If that is a mistake, open it and remove it." for each in doubles[:NAMED]
        ]
        if doubles[NAMED:]:
            self.notes.append(f"With the same text as another: {len(doubles):,} documents in all.")

    def _prepared(self, source: SourceDocument) -> SourceDocument:
        """The source with the scheme's values, and only those judgments that are people's."""
        if self.upload.project.scheme.anaphors:  # They are found in the text, after the import.
            return replace(source, segments=None)
        models = {
            judgment.annotator
            for judgment in source.judgments
            if self.model or (isinstance(judgment.values, RowValues) and judgment.values.is_models)
        }
        self.resolver.resolve(source)
        if self.upload.for_training:  # Its gold is the answer key; other labels have no use.
            return _only(source, lambda name: False)
        models = set(map(self.resolver.name, models))
        for model in models:
            self.predicted[model].append(_only(source, model.__eq__))
        return _only(source, lambda name: name not in models) if models else source

    def _meet(self, document: ProjectDocument, source: SourceDocument) -> None:
        if self._cuts_anew(document, source):
            self.recut.append(document)
            metadata = document.metadata | source.metadata
            syntax = source.syntax or documents.stored_syntax(document.version)
            chosen = self.upload.options.get("language")
            language = source.language if chosen else document.version.language or source.language
            self.new.append(replace(source, metadata=metadata, syntax=syntax, language=language))
            self.notes.append(f"{source.name}: the given segments replace the earlier ones.")
        else:
            self.known.append((document, source))
            if self.upload.options.get("language") and source.language != document.version.language:
                note = "Texts that were here keep their language. The Texts page changes it."
                self.notes += [note] * (note not in self.notes)

    def _cuts_anew(self, document: ProjectDocument, source: SourceDocument) -> bool:
        if not source.segments or self.model or document.for_training != self.upload.for_training:
            return False
        present = set(document.items.current().values_list("begin", "end"))
        given = {(segment.begin, segment.end) for segment in source.segments}
        if given <= present or not is_untouched(document):
            return False
        covered, whole = (sum(end - begin for begin, end in spans) for spans in (given, present))
        return covered >= COVERAGE_OF_A_CUT * whole or not any(map(is_labelled, source.segments))

    def _check_parts(self) -> list[Problem]:
        names = [part.name for part in self.upload.project.scheme.parts]
        cause = (
            f"a text does not have the parts {', '.join(names)}; give each a column of a table, "
            f"and keep lines with only {parts.SEPARATOR} out of them"
        )
        wrong: dict[str, Problem] = {}
        for source in self.new if names else ():
            for each in source.segments or [SourceSegment(0, len(source.text))]:
                if len(parts.split(source.text[each.begin : each.end])) != len(names):
                    wrong.setdefault(
                        source.file, Problem(source.file, f"{source.name}: {cause}", each.line)
                    )
        return list(wrong.values())

    def _check_kinds(self) -> list[Problem]:
        models = self.upload.project.members.filter(kind=Member.Kind.MODEL)
        causes = [
            f"{name} is a model in this project; import its labels as a model's (--model)"
            for name in models.values_list("name", flat=True)
            if name in self.labels.annotators
        ]
        if self.model and len(self.predicted) != 1:
            causes.append(f"a model's labels are by one annotator, not by {len(self.predicted)}")
        people = self.upload.project.members.filter(kind=Member.Kind.PERSON)
        causes += [
            f"{name} is a person in this project; give the model another name"
            for name in people.filter(name__in=self.predicted).values_list("name", flat=True)
        ]
        return [Problem(self.upload.title, cause) for cause in causes]


def _wanted(sources: list[SourceDocument], upload: Import) -> list[SourceDocument]:
    if not upload.options.get("texts_only"):
        return sources
    return [replace(source, segments=None, chains=[], linked={}) for source in sources]


def _only(source: SourceDocument, is_wanted: Callable[[str], bool]) -> SourceDocument:
    segments = source.segments and [
        replace(segment, judgments=[j for j in segment.judgments if is_wanted(j.annotator)])
        for segment in source.segments
    ]
    return replace(source, segments=segments)


def is_untouched(document: ProjectDocument) -> bool:
    worked_on = Judgment.objects.filter(item__document=document).exists()
    return not worked_on and not Gold.objects.filter(item__document=document).exists()
