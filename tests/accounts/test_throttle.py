from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.db.models import F
from django.test import Client

from accounts import passwords, throttle
from accounts.models import Guesses
from tests.cast import PASSWORD, user

pytestmark = pytest.mark.usefixtures("db")
WRONG = "That user name and password do not match."
WAIT = "Too many wrong tries. Try again in 15 minutes."


def answer(name, password, browser=None):
    page = (browser or Client()).post("/sign-in/", {"username": name, "password": password})
    return "welcome" if page.status_code == 302 else page.context["form"].non_field_errors()[0]


def use_up(name, browser=None):
    return [answer(name, "a guess", browser) for _ in range(throttle.LIMIT + 1)]


def test_a_name_that_exists_is_answered_like_one_that_does_not():
    user("ann")
    assert use_up("ann") == use_up("nobody") == [WRONG] * throttle.LIMIT + [WAIT]
    assert answer("ANN", PASSWORD) == answer("NOBODY", PASSWORD) == WAIT


def test_the_wait_ends_however_often_a_stranger_tries_during_it():
    user("ann")
    use_up("ann")
    began = Guesses.objects.get().since
    answer("ann", "a guess")
    assert Guesses.objects.get().since == began
    Guesses.objects.update(since=F("since") - throttle.PERIOD)
    assert answer("ann", PASSWORD) == "welcome"


def test_right_passwords_are_not_counted():
    user("ann")
    assert {answer("ann", PASSWORD) for _ in range(throttle.LIMIT + 1)} == {"welcome"}


def test_a_stranger_does_not_lock_out_a_known_browser_which_has_a_limit_of_its_own(client):
    answer(user("ann").username, PASSWORD, client)
    client.post("/sign-out/")
    use_up("ann")
    assert answer("ann", PASSWORD, client) == "welcome"
    assert use_up("ann", client)[-2:] == [WRONG, WAIT]


def test_a_browser_is_known_for_one_account_and_one_password(client):
    ann, otto = user("ann"), user("otto")
    use_up("ann")
    answer("otto", PASSWORD, client)
    client.cookies[f"known-{ann.pk}"] = client.cookies[f"known-{otto.pk}"].value
    assert answer("ann", PASSWORD, client) == WAIT
    use_up("otto")
    passwords.change(otto, PASSWORD)
    assert answer("otto", PASSWORD, client) == WAIT


def test_a_reset_link_gets_someone_past_a_stranger(client):
    link = passwords.issue_reset_link(user("ann"))
    use_up("ann")
    client.post(link, {"new_password": PASSWORD})
    client.post("/sign-out/")
    assert answer("ann", PASSWORD, client) == "welcome"


def test_an_open_session_is_no_way_to_guess_the_password(visit):
    ann, form = visit(user("ann")), {"current_password": "a guess", "new_password": PASSWORD}
    pages = [ann.post("/account/", form).text for _ in range(throttle.LIMIT + 1)]
    assert [WAIT in page for page in pages[-2:]] == [False, True]


@pytest.mark.django_db(transaction=True)
def test_guesses_over_several_connections_at_once_share_the_limit():
    def guess(_):
        try:
            page = Client().post("/sign-in/", {"username": "ann", "password": "a guess"})
            return WRONG in page.text
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(guess, range(2 * throttle.LIMIT))) == throttle.LIMIT
