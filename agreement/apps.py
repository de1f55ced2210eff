from importlib import import_module

from django.apps import AppConfig


class AgreementConfig(AppConfig):
    name = "agreement"

    def ready(self) -> None:
        import_module("agreement.adjudication.unsettled")  # listens for exports
        import_module("agreement.snapshots.refreshing")  # listens for changes, and handles jobs
        import_module("agreement.adjudication.claims")
        import_module("agreement.background")  # names its tasks, and describes exported datasets
        import_module("agreement.preparations")  # and what its pages wait for
        import_module("annotation.example")  # handles the job that fills its Models page
