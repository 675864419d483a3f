"""The lab's defaults, apart so that the command line can show them without loading the lab."""

SEED = 1  # fixed, so that a study and the commands that it prints give the same figures every time
ENCOUNTERS = 48  # each of twelve parties meets each kind
DAYS = 24
FIGHTS_A_POINT = 2_000  # a win rate within about two points
FIGHTS_AN_ENCOUNTER = 200
TUNING_TRIALS = 100


def usual_fights(measure: str, one_matchup: bool) -> int:
    """Dice are counted in fights played in plain Python, so in few."""
    if measure == "dice":
        return 20 if one_matchup else 1
    return FIGHTS_A_POINT if one_matchup else FIGHTS_AN_ENCOUNTER


def usual_days(encounters: int) -> int:
    return -(-encounters * DAYS // ENCOUNTERS)
