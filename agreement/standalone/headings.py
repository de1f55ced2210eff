"""What columns are usually called, as keys and in order of preference."""

import re


def _names(words: str) -> tuple[str, ...]:
    return tuple(words.split())


ITEM = _names(
    "item item_id itemid id unit unit_id segment_id segmentid clause_id sentence_id sent_id "
    "instance_id instance example_id sample_id task_id task text_id tweet_id subject_id uid "
    "number no nr index idx row"
)
TEXT = _names("text sentence clause segment utterance content tweet")
DOCUMENT = _names("document document_id doc doc_id docid document_name filename file_name file")
ANNOTATOR = _names(
    "annotator annotator_id annotator_name coder coder_id rater rater_id worker worker_id workerid "
    "judge judge_id labeler labeller reviewer user user_id username"
)
LABEL = _names(
    "label labels annotation rating category class code tag answer judgment judgement response "
    "score value choice decision"
)
METADATA = _names(
    "genre source domain language lang split batch url begin start end parts round submitted "
    "flagged comment comments note notes remark remarks seconds duration time date timestamp "
    "created_at updated_at confidence guideline_version annotator_kind set_aside unnamed_0"
)
DERIVED = re.compile(r"(gold|majority|consensus|adjudicated|final|agree|agreement|total)(_.*)?")
EXPORT = frozenset({"document", "item", "annotator", "round", "submitted", "guideline_version"})
