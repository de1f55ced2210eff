"""The administrator's pages of accounts, and the lead's way to anonymise someone without one."""

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Prefetch, Q, QuerySet
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts import activation, once, passwords
from accounts.access import for_administrators
from accounts.http import SignedInRequest, public_url
from accounts.models import User
from annotation.models import Member, Role
from annotation.projects.access import back, for_roles
from clausewise import anonymising
from common.errors import Refused

ACCOUNTS_PER_PAGE = 50


@for_administrators
def accounts(request: SignedInRequest) -> HttpResponse:
    sought = request.GET.get("q", "").replace("\0", "").strip()
    named = Q(username__icontains=sought) | Q(memberships__name__icontains=sought)
    found = _accounts().filter(pk__in=User.objects.filter(named)).order_by(Lower("username"))
    page = Paginator(found, ACCOUNTS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "accounts/accounts.html", {"page": page, "sought": sought})


@for_administrators
def account(request: SignedInRequest, pk: int) -> HttpResponse:
    shown, link = get_object_or_404(_accounts(), pk=pk), ""
    can_mail = settings.SENDS_MAIL and shown.email and shown.is_active
    try:
        match request.POST.get("action"):
            case "reset":
                # Shown in this very response: a redirect would leave it in the stored session.
                link = public_url(request, passwords.issue_reset_link(shown))
            case "mail" if can_mail:
                passwords.mail_reset_link(shown)
                messages.success(request, f"A reset link is on its way to {shown.email}.")
                return redirect("manage-account", pk)
            case "deactivate":
                activation.deactivate(shown)
                return redirect("manage-account", pk)
            case "activate":
                activation.activate(shown)
                return redirect("manage-account", pk)
            case "anonymise":
                return _anonymise(request, shown)
    except Refused as refusal:
        messages.error(request, str(refusal))
    context = {"shown": shown, "link": link, "can_mail": can_mail}
    page = render(request, "accounts/manage.html", context)
    return once.shows_secret(page) if link else page


@for_roles(Role.LEAD)
@require_POST
def anonymise_member(request: HttpRequest, member: Member, pk: int) -> HttpResponseBase:
    name = anonymising.anonymise_member(get_object_or_404(member.project.members, pk=pk))
    messages.success(request, f"The person is anonymised. Their labels stay, as those of {name}.")
    return back(request)


def _anonymise(request: SignedInRequest, user: User) -> HttpResponse:
    if request.POST.get("username", "").strip() != user.username:
        raise Refused(f"To anonymise this person, type their user name: {user.username}")
    anonymising.anonymise_account(user)
    messages.success(request, "The account is deleted. Its labels stay, under a pseudonym.")
    return redirect("accounts")


def _accounts() -> QuerySet[User]:
    # Prefetching the projects would name each in one condition, and SQLite takes 1,000.
    memberships = Prefetch("memberships", Member.objects.select_related("project"))
    return User.objects.filter(is_guest=False).prefetch_related(memberships)
