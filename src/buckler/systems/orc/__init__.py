"""O.R.C.: Opposed Roll Combat."""

from pathlib import Path

from buckler.core.hooks import Hooks
from buckler.systems.orc import armor, convert, defence
from buckler.systems.orc.contest import contest
from buckler.systems.orc.overrules import OrcOverrules
from buckler.systems.orc.presentation import PRESENTATION
from buckler.systems.orc.settings import OrcSettings
from buckler.systems.orc.sheet import SHEET
from buckler.systems.orc.study import STUDY
from buckler.systems.system import System

SYSTEM = System(
    name="orc",
    title="O.R.C., Opposed Roll Combat",
    credit=(
        "dicemechanic.org/2017/06/08/o-r-c-opposed-roll-combat",
        "dicemechanic.org/2017/06/12/o-r-c-2-but-what-about",
    ),
    unread="There are about six O.R.C. posts, and we could read only the first and the start of the second, so the "
    "author may have ruled where we did. They are gathered at "
    "dicemechanic.org/o-r-c-opposed-roll-combat-for-dungeons-and-dragons-3-5-and-5e",
    settings=OrcSettings,
    sheet=SHEET,
    feature_rulings=Path(__file__).with_name("rulings.toml"),
    hooks=Hooks(
        contest=contest,
        absorb=armor.absorb,
        absorb_saved=armor.absorb_saved,
        usual_soak=armor.usual_soak,
        prepare=defence.refresh,
        open_round=defence.open_round,
        open_turn=defence.open_turn,
        mend=armor.repair,
    ),
    describe=convert.describe,
    presentation=PRESENTATION,
    overrules=OrcOverrules,
    study=STUDY,
    rules=convert.rules,
    stats=convert.stats_for,
    weapon=convert.weapon,
    durability=convert.durability,
    replaces=("ac",),
    ignores=lambda settings: (
        {"critical_on": "in O.R.C. only the highest face is a critical"}
        | ({} if settings.natural_one_misses else {"misses_on": "no face always misses without natural_one_misses"})
    ),
    wears_evenly=True,
)
