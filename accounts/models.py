import uuid

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone


class User(AbstractUser):
    """Someone who can sign in. A superuser is called the administrator."""

    # Names this person's outbox in the browser. Unlike the id, no other server reuses it.
    key = models.UUIDField(default=uuid.uuid4, unique=True)
    # A crowd worker: they have no password, and reach only the views that are made for them.
    is_guest = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="username_unique_in_any_case",
                violation_error_message="That user name is taken.",
            )
        ]

    @classmethod
    def named(cls, name: str) -> "User | None":
        """Whatever the letter case. Compared here, since SQLite knows the case of ASCII only."""
        names = dict(cls.objects.filter(is_guest=False).values_list("username", "pk"))
        wanted = cls.normalize_username(name).casefold()
        # Accounts from before this rule may differ in nothing else.
        found = names.get(name) or next((names[n] for n in names if n.casefold() == wanted), None)
        return cls.objects.filter(pk=found).first() if found else None


class Invitation(models.Model):
    """A link that lets one person in. Only a hash of its token is stored."""

    token_hash = models.CharField(max_length=64, unique=True)
    purpose = models.CharField(max_length=300)
    makes_administrator = models.BooleanField(default=False)
    expires_at = models.DateTimeField()
    # Where its link goes by mail, if it does, and when it went.
    email = models.EmailField(blank=True)
    mailed_at = models.DateTimeField(null=True)
    accepted_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")

    @property
    def has_expired(self) -> bool:
        return self.expires_at <= timezone.now()


class Token(models.Model):
    """A personal key to the API. Only a hash of it is stored."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    token_hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    used_at = models.DateTimeField(null=True)


class ResetLink(models.Model):
    """A link by which someone chooses a new password. Only a hash of its token is stored."""

    user = models.OneToOneField(User, models.CASCADE, related_name="+")
    token_hash = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    mailed_to = models.EmailField(blank=True)


class Identity(models.Model):
    """Who someone is to an OpenID provider. Unlike an e-mail address, a subject is never reused."""

    user = models.OneToOneField(User, models.CASCADE, related_name="identity")
    issuer = models.CharField(max_length=500)
    subject = models.CharField(max_length=255)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["issuer", "subject"], name="one_account_per_identity")
        ]


class Guesses(models.Model):
    """How often a secret has been guessed at lately. See `accounts.throttle`."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveSmallIntegerField(default=0)
    since = models.DateTimeField(db_index=True)


class SentForm(models.Model):
    """A form that has been received lately, and its answer. See `accounts.once`."""

    key = models.CharField(max_length=64, primary_key=True)
    answer = models.TextField(blank=True)  # encrypted, and empty until there is one
    expires_at = models.DateTimeField(db_index=True)
