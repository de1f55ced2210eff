from django.urls import include, path

from clausewise import account_pages, health, job_pages, views
from clausewise.api import entrance

urlpatterns = [
    path("health/", health.report, name="health"),
    path("api/v1/", entrance.reference, name="api-reference"),
    path("api/v1/<path:route>", entrance.dispatch),
    path("jobs/", job_pages.of_server, name="jobs"),
    path("projects/<slug:slug>/jobs/", job_pages.of_project, name="project-jobs"),
    path("accounts/", account_pages.accounts, name="accounts"),
    path("accounts/<int:pk>/", account_pages.account, name="manage-account"),
    path(
        "projects/<slug:slug>/people/<int:pk>/anonymise/",
        account_pages.anonymise_member,
        name="anonymise-member",
    ),
    path("open-archive/", views.open_archive, name="open-archive"),
    path("projects/<slug:slug>/archive.zip", views.download_archive, name="archive"),
    path("", include("accounts.urls")),
    path("", include("annotation.urls")),
    path("projects/<slug:slug>/", include("agreement.urls")),
]
