from importlib import import_module

from django.apps import AppConfig


class AnnotationConfig(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        import_module("annotation.projects.members")  # receives accepted invitations
        import_module("annotation.importing")  # handles import jobs
        import_module("annotation.exporting")  # handles export jobs
        import_module("annotation.learner.upkeep")  # queues and handles its training
        import_module("annotation.work.priorities")  # follows the learner
        import_module("annotation.work.second_looks")  # likewise
        import_module("annotation.language_models.asking")  # handles their runs
        import_module("annotation.items.parsing")  # queues and handles parse jobs
        import_module("annotation.repair.segmenting")  # handles the training of segmenters
        import_module("annotation.repair.actions")  # names and handles tasks
        import_module("annotation.preparations")  # likewise the lists that pages wait for
        import_module("annotation.projects.deletion")  # queues and handles the erasing of projects
