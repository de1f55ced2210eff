"""A lead's page of the project's webhooks."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts import once
from accounts.http import posted
from annotation.forms import PlainForm
from annotation.models import Member, Role
from annotation.projects.access import for_roles
from clausewise.models import Webhook
from clausewise.webhooks import hooks
from common.errors import Refused

SHOWN = 10


class WebhookForm(PlainForm):
    url = forms.CharField(label="Address", max_length=2000)
    events = forms.MultipleChoiceField(
        label="Call it when",
        choices=Webhook.Event.choices,
        initial=Webhook.Event.values,
        widget=forms.CheckboxSelectMultiple,
    )


@for_roles(Role.LEAD)
def webhooks(request: HttpRequest, member: Member) -> HttpResponse:
    form, secret = WebhookForm(posted(request)), ""
    if form.is_valid():
        try:
            secret, form = hooks.add(member.project, **form.cleaned_data).secret, WebhookForm()
        except Refused as refusal:
            form.add_error("url", str(refusal))
    # What holds up the others first, and then the latest.
    order = F("ended_at").desc(nulls_first=True), "pk"
    listed = [
        (each, each.deliveries.order_by(*order)[:SHOWN])
        for each in member.project.webhooks.order_by("pk")
    ]
    context = {"tab": "settings", "form": form, "secret": secret, "webhooks": listed}
    page = render(request, "webhooks.html", context | {"origins": settings.WEBHOOK_ORIGINS})
    return once.shows_secret(page) if secret else page


@for_roles(Role.LEAD)
@require_POST
def remove(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    hooks.remove(get_object_or_404(member.project.webhooks, pk=pk))
    messages.success(request, "The webhook is removed.")
    return redirect("webhooks", member.project.slug)


@for_roles(Role.LEAD)
@require_POST
def try_now(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    hooks.try_now(get_object_or_404(member.project.webhooks, pk=pk))
    return redirect("webhooks", member.project.slug)
