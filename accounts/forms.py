from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from django import forms
from django.contrib.auth import password_validation
from django.contrib.auth.forms import AuthenticationForm
from django.utils.translation import gettext_lazy

from accounts import browsers, throttle
from accounts.models import User
from common.errors import Refused
from common.translation import tr

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


def _new_password(label: "StrOrPromise") -> forms.CharField:
    return forms.CharField(
        label=label,
        strip=False,
        help_text=gettext_lazy("Eight characters or more."),
        validators=[password_validation.validate_password],
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
    )


@contextmanager
def _throttled(target: str) -> Iterator[None]:
    try:
        with throttle.guess_at(target):
            yield
    except Refused as refusal:
        raise forms.ValidationError(str(refusal)) from refusal


class SignInForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": gettext_lazy("That user name and password do not match.")
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = gettext_lazy("User name")

    def clean_username(self) -> str:
        typed: str = self.cleaned_data["username"]
        known = User.named(typed)
        return known.username if known else typed

    def clean(self) -> dict[str, Any]:
        if self.errors or self.request is None:
            return self.cleaned_data
        with _throttled(browsers.throttled_as(self.request, self.cleaned_data["username"])):
            return super().clean()


class UserNameForm(forms.ModelForm):  # type: ignore[type-arg]
    """A new account that has no password, because the OpenID provider vouches for it."""

    class Meta:
        model = User
        fields = ["username"]
        labels = {"username": gettext_lazy("User name")}
        help_texts = {"username": gettext_lazy("Letters, digits and . _ - @, with no spaces.")}
        widgets = {"username": forms.TextInput(attrs={"autofocus": True})}

    def clean_username(self) -> str:
        if User.named(name := self.cleaned_data["username"]):
            raise forms.ValidationError(tr("That user name is taken."))
        return str(name)

    def offer_address(self, address: str) -> None:
        """They are asked, since the invitation may have been passed on from that address."""
        self.address = address
        label = tr("%(address)s is mine. Send reset links there.", address=address)
        self.fields["is_own_address"] = forms.BooleanField(
            label=label, required=False, initial=True
        )

    def unsaved_user(self) -> User:
        user: User = self.instance
        if self.cleaned_data.get("is_own_address"):
            user.email = self.address
        user.set_password(self.cleaned_data.get("password"))
        return user


class NewAccountForm(UserNameForm):
    password = _new_password(gettext_lazy("Password"))


class NewPasswordForm(forms.Form):
    new_password = _new_password(gettext_lazy("New password"))


class OwnerForm(forms.Form):
    """What an open browser must not be enough for."""

    current_password = forms.CharField(
        label=gettext_lazy("Current password"),
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "current-password"}),
    )

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user
        if not user.has_usable_password():
            del self.fields["current_password"]

    def clean_current_password(self) -> None:
        with _throttled(browsers.signed_in_as(self.user)):
            if not self.user.check_password(self.cleaned_data["current_password"]):
                raise forms.ValidationError(tr("That is not your current password."))


class ChangePasswordForm(NewPasswordForm, OwnerForm):
    field_order = ["current_password", "new_password"]


class AddressForm(forms.Form):
    address = forms.EmailField(label=gettext_lazy("E-mail address"), max_length=254)


class NewAddressForm(AddressForm, OwnerForm):
    field_order = ["address", "current_password"]


class TokenForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("Name"),
        max_length=100,
        help_text=gettext_lazy("What it is for, such as “laptop notebook”."),
    )
