"""Send links by mail, where the administrator has named a mail server."""

import logging

from django.conf import settings
from django.core.mail import send_mail

from common.errors import Refused
from common.translation import tr

logger = logging.getLogger(__name__)

NO_SERVER = "This server sends no mail, because EMAIL_URL is not set."


def send_link(address: str, subject: str, path: str, *, before: str, after: str) -> None:
    """The link begins with the configured address, never with one that a request has claimed."""
    if not settings.SENDS_MAIL:
        raise Refused(NO_SERVER)
    text = f"{before}\n\n{settings.ORIGIN}{path}\n\n{after}\n"
    try:
        send_mail(subject, text, None, [address])
    except OSError as error:  # smtplib's errors are of this kind too
        logger.warning("A mail was not sent: %s", error)
        raise Refused(tr("The mail server did not take the message.")) from error
