from jobs.running import run_pending


def answered(client, team, **entries):
    """The page of gold methods, once the worker has done what its form asked for."""
    address = client.post(team.url("gold/"), entries).url
    run_pending()
    return client.get(address)


def previewed(client, team, method, **entries):
    return answered(client, team, method=method, preview="", **entries)
