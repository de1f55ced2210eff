from tests import servers


def test_it_answers_anyone_by_any_name_even_where_https_is_required(client, db, settings):
    settings.SECURE_SSL_REDIRECT = True
    response = client.get("/health/", headers={"Host": "10.1.2.3"})
    assert response.json() == {"status": "ok", "database": "ok", "redis": "unused"}
    assert response.headers["Cache-Control"] == "no-store"
    assert not response.cookies


def test_redis_that_is_down_is_reported_without_its_address(client, db, settings):
    settings.REDIS_URL = f"redis://:hush@127.0.0.1:{servers.free_port()}/0"
    response = client.get("/health/")
    assert response.status_code == 200
    assert response.json() == {"status": "degraded", "database": "ok", "redis": "down"}
