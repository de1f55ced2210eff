"""A user's own account: the password, the address, the OpenID link, and API tokens."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts import addresses, browsers, identities, once, openid, passwords, tokens
from accounts.forms import ChangePasswordForm, NewAddressForm, TokenForm
from accounts.http import SignedInRequest, posted
from common.errors import Refused
from common.translation import tr


def account(request: SignedInRequest) -> HttpResponse:
    form = ChangePasswordForm(request.user, posted(request))
    if form.is_valid():
        passwords.change(request.user, form.cleaned_data["new_password"])
        update_session_auth_hash(request, request.user)
        messages.success(
            request, tr("Your new password is saved, and other browsers are signed out.")
        )
        return browsers.remember(redirect("account"), request.user)
    context = {
        "form": form,
        "provider": openid.provider_name(),
        "sends_mail": settings.SENDS_MAIL,
        "token_count": request.user.tokens.count(),
    }
    return render(request, "accounts/account.html", context)


def address(request: SignedInRequest) -> HttpResponse:
    if "remove" in request.POST:
        addresses.store(request.user, "")
        return redirect("account")
    form = NewAddressForm(request.user, posted(request))
    if form.is_valid():
        try:
            addresses.propose(request.user, form.cleaned_data["address"])
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, tr("Open the link that we have sent to that address."))
            return redirect("account")
    return render(request, "accounts/address.html", {"form": form, "proposed": ""})


def confirm_address(request: SignedInRequest, token: str) -> HttpResponse:
    try:
        proposed = addresses.proposed(request.user, token)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("account")
    if request.method == "POST":
        addresses.store(request.user, proposed)
        return redirect("account")
    return render(request, "accounts/address.html", {"proposed": proposed})


@require_POST
def unlink(request: SignedInRequest) -> HttpResponse:
    try:
        identities.unlink(request.user)
    except Refused as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, tr("Only your password signs you in now."))
    return redirect("account")


def own_tokens(request: SignedInRequest) -> HttpResponse:
    form, secret = TokenForm(posted(request)), ""
    if form.is_valid():
        # Shown in this very response, because a redirect would leave it in the stored session.
        secret = tokens.issue(request.user, form.cleaned_data["name"])
        form = TokenForm()
    context = {"form": form, "secret": secret, "tokens": request.user.tokens.order_by("-pk")}
    page = render(request, "accounts/tokens.html", context)
    return once.shows_secret(page) if secret else page


@require_POST
def revoke_token(request: SignedInRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(request.user.tokens, pk=pk)
    tokens.revoke(token)
    messages.success(request, tr("The token “%(name)s” no longer works.", name=token.name))
    return redirect("tokens")
