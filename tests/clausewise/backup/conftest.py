import pytest

from tests.cast import EVENT, STATE, Team, document


@pytest.fixture
def team(transactional_db, settings, tmp_path):
    """Committed, with some labels, and with a data folder that a restore may write to."""
    settings.CLAUSEWISE_HOME = tmp_path
    team = Team.create()
    team.add(document("lion", ["Müller’s \x0c\x01café 😀", "100%s \\N"], genre="cats"))
    team.label(team.ann, [STATE, EVENT], comment="Two\nlines", seconds=0.1)
    return team
