"""Every route below /api/v1/. Scripts rely on them: add to them, and change none."""

from django.urls import path

from clausewise.api.openapi import SchemaView
from clausewise.api.resources import (
    anaphors,
    archives,
    batches,
    documents,
    exports,
    gold,
    imports,
    items,
    jobs,
    judgments,
    language_models,
    learner,
    members,
    projects,
    reports,
    suggestions,
    webhooks,
)
from clausewise.api.routing import route

PROJECT = "projects/<slug:project>"
RUNS = f"{PROJECT}/model-runs"

urlpatterns = [
    path("api/v1/openapi.json", SchemaView.as_view()),
    route("projects/", get=projects.list_projects, post=projects.create_project),
    route(f"{PROJECT}/", get=projects.get_project, patch=projects.update_project),
    route(f"{PROJECT}/scheme/", get=projects.get_scheme),
    route(f"{PROJECT}/members/", get=members.list_members, post=members.invite_member),
    route(f"{PROJECT}/members/<int:id>/", get=members.get_member, patch=members.update_member),
    route(f"{PROJECT}/members/<int:id>/invitation/", post=members.renew_invitation),
    route(f"{PROJECT}/imports/", get=imports.list_imports, post=imports.start_import),
    route(f"{PROJECT}/imports/<int:id>/", get=imports.get_import),
    route(f"{PROJECT}/documents/", get=documents.list_documents),
    route(
        f"{PROJECT}/documents/<int:id>/",
        get=documents.get_document,
        patch=documents.update_document,
    ),
    route(f"{PROJECT}/anaphors/", get=anaphors.find_anaphors, post=anaphors.decide_anaphors),
    route(f"{PROJECT}/items/", get=items.list_items),
    route(f"{PROJECT}/items/<int:id>/", get=items.get_item),
    route(f"{PROJECT}/batches/", get=batches.list_batches, post=batches.take_batch),
    route(f"{PROJECT}/batches/<int:id>/", get=batches.get_batch),
    route(f"{PROJECT}/batches/<int:id>/judgments/", post=batches.save_judgments),
    route(f"{PROJECT}/batches/<int:id>/submit/", post=batches.submit_batch),
    route(f"{PROJECT}/batches/<int:id>/take-back/", post=batches.take_batch_back),
    route(f"{PROJECT}/batches/<int:id>/reopen/", post=batches.reopen_batch),
    route(f"{PROJECT}/judgments/", get=judgments.list_judgments),
    route(f"{PROJECT}/model-judgments/", post=judgments.store_model_judgments),
    route(f"{PROJECT}/learner/", get=learner.get_learner, patch=learner.update_learner),
    route(f"{PROJECT}/learner/labels/", post=learner.store_learner_labels),
    route(
        f"{PROJECT}/second-looks/", get=learner.get_second_looks, patch=learner.update_second_looks
    ),
    route(
        f"{PROJECT}/suggestions/",
        get=suggestions.get_suggestions,
        patch=suggestions.update_suggestions,
    ),
    route(f"{PROJECT}/doubts/", get=learner.list_doubts),
    route(f"{PROJECT}/model-endpoints/", get=language_models.list_endpoints),
    route(f"{RUNS}/", get=language_models.list_model_runs, post=language_models.create_model_run),
    route(f"{RUNS}/<int:id>/", get=language_models.get_model_run),
    route(f"{RUNS}/<int:id>/trial/", post=language_models.try_model_run),
    route(f"{RUNS}/<int:id>/start/", post=language_models.start_model_run),
    route(f"{RUNS}/<int:id>/cancel/", post=language_models.cancel_model_run),
    route(f"{RUNS}/<int:id>/answers/", get=language_models.list_model_answers),
    route(f"{PROJECT}/gold/", get=gold.list_gold),
    route(f"{PROJECT}/items/<int:id>/comparison/", get=gold.get_comparison),
    route(f"{PROJECT}/rulings/", post=gold.rule),
    route(f"{PROJECT}/items/<int:id>/ruling/", delete=gold.undo_ruling),
    route(f"{PROJECT}/report/", get=reports.get_report),
    route(f"{PROJECT}/report/file/", get=reports.download_report),
    route(f"{PROJECT}/exports/", get=exports.list_exports, post=exports.start_export),
    route(f"{PROJECT}/exports/<int:id>/", get=exports.get_export),
    route(f"{PROJECT}/exports/<int:id>/file/", get=exports.download_export),
    route(f"{PROJECT}/archive/", get=archives.download_archive),
    route("archives/", post=archives.open_archive),
    route(f"{PROJECT}/webhooks/", get=webhooks.list_webhooks, post=webhooks.add_webhook),
    route(f"{PROJECT}/webhooks/<int:id>/", delete=webhooks.remove_webhook),
    route(f"{PROJECT}/webhooks/<int:id>/trial/", post=webhooks.try_webhook),
    route(f"{PROJECT}/webhooks/<int:id>/deliveries/", get=webhooks.list_deliveries),
    route(f"{PROJECT}/jobs/", get=jobs.list_jobs),
    route(f"{PROJECT}/jobs/<int:id>/", get=jobs.get_job),
]
