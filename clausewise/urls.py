from django.urls import include, path

from clausewise import health
from clausewise.api import entrance
from clausewise.views import accounts, archives, errors, jobs, server, webhooks

handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error

urlpatterns = [
    path("health/", health.report, name="health"),
    path("api/v1/", entrance.reference, name="api-reference"),
    path("api/v1/<path:route>", entrance.dispatch),
    path("jobs/", jobs.of_server, name="jobs"),
    path("projects/<slug:slug>/jobs/", jobs.of_project, name="project-jobs"),
    path("server/", server.server, name="server"),
    path("projects/<slug:slug>/webhooks/", webhooks.webhooks, name="webhooks"),
    path("projects/<slug:slug>/webhooks/<int:pk>/trial/", webhooks.try_now, name="try-webhook"),
    path("projects/<slug:slug>/webhooks/<int:pk>/removal/", webhooks.remove, name="remove-webhook"),
    path("accounts/", accounts.accounts, name="accounts"),
    path("accounts/<int:pk>/", accounts.account, name="manage-account"),
    path(
        "projects/<slug:slug>/people/<int:pk>/anonymise/",
        accounts.anonymise_member,
        name="anonymise-member",
    ),
    path("open-archive/", archives.open_archive, name="open-archive"),
    path("projects/<slug:slug>/archive.zip", archives.download_archive, name="archive"),
    path("", include("accounts.urls")),
    path("", include("annotation.urls")),
    path("projects/<slug:slug>/", include("agreement.urls")),
]
