from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from annotation.models import Role
from clausewise.api.operations import Call, operation
from clausewise.api.paging import PageQuery
from clausewise.api.parsing import Shape
from clausewise.models import Delivery, Webhook
from clausewise.webhooks import hooks


class NewWebhookShape(Shape):
    url = serializers.CharField(max_length=2000)
    events = serializers.ListField(
        child=serializers.ChoiceField(Webhook.Event.values),
        min_length=1,
        max_length=len(Webhook.Event),
        default=Webhook.Event.values,
    )


class WebhookShape(NewWebhookShape):
    id = serializers.IntegerField()


class SecretShape(WebhookShape):
    secret = serializers.CharField(help_text="It signs the messages, and is shown only now.")


class DeliveryShape(Shape):
    event = serializers.CharField()
    happened_at = serializers.DateTimeField()
    attempts = serializers.IntegerField()
    error = serializers.CharField(help_text="Of the last attempt.")
    ended_at = serializers.DateTimeField(allow_null=True, help_text="Null while it waits.")


@operation(Role.LEAD, query=PageQuery, reply=WebhookShape)
def list_webhooks(call: Call) -> QuerySet[Webhook]:
    """List the project’s webhooks."""
    return call.project.webhooks.order_by("pk")


@operation(Role.LEAD, body=NewWebhookShape, reply=SecretShape, status=201)
def add_webhook(call: Call) -> Webhook:
    """Add a webhook, at a host that the administrator has listed."""
    return hooks.add(call.project, **call.data)


@operation(Role.LEAD, reply=NewWebhookShape)
def remove_webhook(call: Call, id: int) -> Webhook:
    """Remove a webhook, and the messages that wait for it."""
    hooks.remove(webhook := get_object_or_404(call.project.webhooks, pk=id))
    return webhook


@operation(Role.LEAD, reply=WebhookShape, status=202)
def try_webhook(call: Call, id: int) -> Webhook:
    """Send the messages that wait at once, or else a test."""
    hooks.try_now(webhook := get_object_or_404(call.project.webhooks, pk=id))
    return webhook


@operation(Role.LEAD, query=PageQuery, reply=DeliveryShape)
def list_deliveries(call: Call, id: int) -> QuerySet[Delivery]:
    """List a webhook’s messages of the last week, the latest first."""
    return get_object_or_404(call.project.webhooks, pk=id).deliveries.order_by("-pk")
