"""The ways in: a password, an invitation, a reset link."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts import browsers, identities, invitations, openid, passwords
from accounts.forms import AddressForm, NewAccountForm, NewPasswordForm, SignInForm, UserNameForm
from accounts.http import posted
from accounts.models import User
from accounts.views.provider import vouched_for
from common.errors import Refused
from common.translation import tr


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    authentication_form = SignInForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        ways = {"provider": openid.provider_name(), "sends_mail": settings.SENDS_MAIL}
        return super().get_context_data(**ways, **kwargs)

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        return browsers.remember(super().form_valid(form), form.get_user())


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = invitations.find(token)
    if invitation is None:
        return render(request, "accounts/link_used.html", status=410)
    known = request.user if isinstance(request.user, User) else None
    claims = None if known else vouched_for(request, invitation)
    form = (
        UserNameForm(posted(request), initial={"username": claims.suggested_name})
        if claims
        else NewAccountForm(None if known else posted(request))
    )
    if invitation.email and not claims:
        form.offer_address(invitation.email)
    if request.method == "POST" and (known or form.is_valid()):
        user = known or form.unsaved_user()
        try:
            if claims:
                destination = identities.join(invitation, user, claims)
            else:
                destination = invitations.accept(invitation, user)
        except Refused as refusal:
            messages.error(request, str(refusal))
        else:
            login(request, user)
            return browsers.remember(redirect(destination), user)
    context = {"invitation": invitation, "form": form, "token": token, "claims": claims}
    return render(request, "accounts/join.html", context | {"provider": openid.provider_name()})


@login_not_required
def forgotten(request: HttpRequest) -> HttpResponse:
    form = AddressForm(posted(request))
    if settings.SENDS_MAIL and form.is_valid():
        passwords.ask_for_reset_link(form.cleaned_data["address"])
        messages.success(request, tr("If an account has this address, a link is on its way."))
        return redirect("sign-in")
    context = {"form": form, "sends_mail": settings.SENDS_MAIL}
    return render(request, "accounts/forgotten.html", context)


@login_not_required
def reset_password(request: HttpRequest, token: str) -> HttpResponse:
    link = passwords.find_reset_link(token)
    if link is None:
        return render(request, "accounts/link_used.html", status=410)
    form = NewPasswordForm(posted(request))
    if not form.is_valid():
        return render(request, "accounts/reset.html", {"form": form, "owner": link.user})
    try:
        passwords.reset(link, form.cleaned_data["new_password"])
    except Refused:
        return render(request, "accounts/link_used.html", status=410)
    login(request, link.user)
    messages.success(request, tr("Your new password is saved."))
    return browsers.remember(redirect("home"), link.user)
