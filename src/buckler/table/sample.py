"""A campaign to try Buckler with."""

import tomllib
from contextlib import closing
from pathlib import Path
from random import Random

from buckler.library.lookup import ready_made
from buckler.rulesets import load_rules
from buckler.table import commands
from buckler.table.campaign import Campaign
from buckler.table.campaign_files import new_campaign
from buckler.table.scene import SIDES, Rules


def new_sample() -> Path:
    """Its fight has begun, and waits for a character's defence roll."""
    sample = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    with closing(Campaign.open(path := new_campaign(sample["name"]), Random(sample["seed"]))) as campaign:
        campaign.do(commands.SetRules(rules=Rules.of(load_rules(sample["rules"]))))
        for side in SIDES:
            creatures = [creature for name in sample[side] for creature in ready_made(name, "5e")]
            campaign.do(commands.Add(side=side, creatures=campaign.remember(creatures)))
        campaign.do(commands.SetNotes(text=sample["notes"]))
        campaign.do(commands.SetDice(side="party", typed=["defences"]))
        campaign.do(commands.Begin())
        defender, attacker = (campaign.scene.side(side)[0].id for side in SIDES)
        campaign.do(commands.Use(who=attacker, targets=[defender]))
        while (pending := campaign.scene.pending) and pending.prompt.options:
            campaign.answer(pending.prompt.usual)
    return path
