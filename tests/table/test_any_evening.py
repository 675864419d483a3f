"""Whatever is done at the table, in whatever order, under every system."""

import json
from collections import Counter
from contextlib import suppress
from dataclasses import fields
from functools import partial
from random import Random

import pytest
from table.seated import Seated

from buckler import library
from buckler.core.flags import BUSY
from buckler.errors import BucklerError
from buckler.fight import turns
from buckler.rulesets import SYSTEM_NAMES
from buckler.table import Campaign
from buckler.table.asking import Asker
from buckler.table.commands import read_command
from buckler.table.handlers import perform
from buckler.table.live import LiveScene, actions_of
from buckler.table.views import master_view, players_view

# Working space and the simulator's scores. Any other field that play changes must be stored.
UNSTORED = {"place", "rank", "flags", "dropped", "hp_at_start", "durability_at_start", "borne"}
FOES = ["ogre", "goblin", "goblin", "troll", "basilisk", "adult red dragon"]


def seated(rules, seed, **more):
    foes = [library.find(name)[0] for name in FOES[: 4 + seed % 3]]
    order = ("individual", "group", "side", "listed")[seed % 4]
    return Seated(library.find("party-10"), foes, rules, order=order, seed=seed, **more)


def any_action(live, key, chance):
    scene = live.scene
    who, other = (chance.choice(scene.seats).id for _ in range(2))
    if not scene.round:
        return chance.choice([{"do": "begin"}] * 3 + [{"do": "rest", "length": chance.choice(["short", "long"])}]) | (
            {"do": "add", "side": "foes", "creatures": [key] * 3} if live.fight.over else {}
        )
    if live.fight.over:
        return {"do": chance.choice(["end", "next"])}
    actor = scene.turn or who
    return chance.choice(
        [{"do": "play"}, {"do": "next"}, {"do": "delay"}] * 3
        + [{"do": "use", "who": actor, "move": chance.choice([*actions_of(live[actor])]), "targets": [who]}] * 6
        + [
            {"do": "delay", "after": who},
            {"do": "mob", "move": next(iter(actions_of(live[actor]))), "targets": [who, other]},
            {"do": "use", "who": actor, "targets": [who], "hit_for": 12, "half": True},
            {"do": "use", "who": actor, "targets": [who], "extra": "1d6"},
            {"do": "disguise", "targets": [who], "hidden": chance.random() < 0.5, "alias": "Shape"},
            {"do": "hurt", "targets": [who, other], "amount": chance.randrange(60)},
            {"do": "heal", "targets": [who], "amount": 20},
            {"do": "inflict", "targets": [who], "name": chance.choice(["prone", "stunned", "hexed"]), "rounds": 2},
            {"do": "overrule", "who": who, "figures": {"initiative": chance.randrange(25)}},
            {"do": "overrule", "who": who, "status": chance.choice(["standing", "fled", "dying"])},
            {"do": "add", "side": "foes", "creatures": [key]},
            {"do": "remove", "targets": [chance.choice(scene.side("foes")).id]},
        ]
    )


def everything_about(fighter):
    """Found apart from the declaration that the table goes by."""

    def plain(record):
        values = {field.name: getattr(record, field.name) for field in fields(record) if field.name not in UNSTORED}
        rows = {name: [*map(str, value)] for name, value in values.items() if isinstance(value, list)}
        return rows | {name: value for name, value in values.items() if isinstance(value, int)}

    effects = [
        (e.source.name, plain(e), plain(e.lasting), e.lasting.label, e.lasting.escape.dc, plain(e.lasting.powers))
        for e in fighter.borne
        if e.active
    ]
    return plain(fighter), plain(fighter.stats), fighter.flags & ~BUSY, [*map(plain, fighter.counters)], effects


class Unasked(dict):
    """Every prompt is left to Buckler."""

    def __missing__(self, purpose):
        return 1

    def get(self, purpose, default):
        return 1


@pytest.mark.parametrize("rules", SYSTEM_NAMES)
@pytest.mark.parametrize("seed", range(4))
def test_the_scene_stores_all_that_play_changes_and_every_turn_comes_once(rules, seed, monkeypatch):
    table, chance, steps = seated(rules, seed), Random(seed), Counter()
    (key,) = table.campaign.remember(library.find("goblin"))
    scene = table.scene.model_copy(deep=True)

    def counted(step, fight, fighter):
        steps[fight.driver.scene.fights, fight.round, fight.driver.seats[fighter].id, step.__name__] += 1
        step(fight, fighter)

    for step in (turns.start_turn, turns.end_turn):
        monkeypatch.setattr(turns, step.__name__, partial(counted, step))

    def sit():
        return LiveScene(
            table.campaign.cast, Asker(scene.model_validate_json(scene.model_dump_json()), chance, [], Unasked())
        )

    live, due = sit(), set()
    for _ in range(120):
        before = (scene.fights, scene.round)
        with suppress(BucklerError):
            perform(live, read_command(any_action(live, key, chance)))
            live.save()
            scene, played = live.scene, live
            assert [*map(everything_about, sit().fighters.values())] == [
                *map(everything_about, played.fighters.values())
            ]
        live = sit()
        if (scene.fights, scene.round) != before:
            if scene.round:
                assert all(steps[(*before, who, "end_turn")] == 1 for who in due & set(scene.order))
            due = set(scene.order)
    assert set(steps.values()) == {1}


@pytest.mark.parametrize("rules", SYSTEM_NAMES)
def test_undo_redo_and_reopening_give_back_every_moment_exactly(rules):
    table, chance = seated(rules, 2, typed=True), Random(rules)
    campaign = table.campaign
    (key,) = campaign.remember(library.find("goblin"))

    def moment(campaign):
        return campaign.scene.model_dump_json(), json.dumps([master_view(campaign), players_view(campaign)])

    moments = [moment(campaign)]
    while len(moments) < 70:
        with suppress(BucklerError):
            if pending := campaign.scene.pending:
                campaign.answer(chance.choice(pending.prompt.options or [""]), rest=chance.random() < 0.5)
            else:
                campaign.do(read_command(any_action(campaign.live, key, chance)))
            moments.append(moment(campaign))
    for earlier in reversed(moments[:-1]):
        campaign.undo()
        assert moment(campaign) == earlier
    campaign = Campaign.open(campaign.path)
    for later in moments[1:]:
        campaign.redo()
        assert moment(campaign) == later
