from annotation.models.crowd import Crowd, Worker
from annotation.models.exports import ExportFile, ExportPiece
from annotation.models.gold import Gold, Ruling
from annotation.models.language_models import ModelAnswer, ModelRun
from annotation.models.learner import Learner, Prediction
from annotation.models.projects import Guideline, Member, Project, Role
from annotation.models.segmenter import Segmenter
from annotation.models.suggestions import Suggestion
from annotation.models.tasks import Prepared, Task
from annotation.models.texts import DismissedProposal, Import, Item, ProjectDocument, UploadedFile
from annotation.models.work import Assignment, Batch, Edit, Judgment, Passage, Round

__all__ = [
    "Assignment",
    "Batch",
    "Crowd",
    "DismissedProposal",
    "Edit",
    "ExportFile",
    "ExportPiece",
    "Gold",
    "Guideline",
    "Import",
    "Item",
    "Judgment",
    "Learner",
    "Member",
    "ModelAnswer",
    "ModelRun",
    "Passage",
    "Prediction",
    "Prepared",
    "Project",
    "ProjectDocument",
    "Role",
    "Round",
    "Ruling",
    "Segmenter",
    "Suggestion",
    "Task",
    "UploadedFile",
    "Worker",
]
