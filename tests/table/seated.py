"""A campaign with creatures at the table, driven by name."""

from random import Random

from scripted import creature

from buckler.rulesets import load_rules
from buckler.table import Campaign, new_campaign
from buckler.table.commands import read_command
from buckler.table.scene import RollKind, Rules
from buckler.table.views import master_view

EVERY_ROLL = list(RollKind.__args__)


def hero(name="Aldric", **keys):
    return creature(name, **{"class": "fighter", "level": 3, **keys})


def there_and_back(campaign):
    """Undo it all, looking at each moment, and redo it. Gives the view that it ends on."""
    last = master_view(campaign)
    while campaign.undoes:
        campaign.undo()
        master_view(campaign)
    while campaign.redoes:
        campaign.redo()
    assert master_view(campaign) == last
    return last


class Seated:
    """With `typed`, every roll is a person's."""

    def __init__(self, party, foes, rules="classic", typed=False, order="listed", seed=1, path=None, **settings):
        self.campaign = Campaign.open(path or new_campaign("Test"), Random(seed))
        self.campaign.store.database.execute("PRAGMA synchronous = OFF")
        self.do("rules", rules=Rules.of(load_rules(rules, settings)))
        self.do("initiative", ordering=order)
        for side, creatures in (("party", party), ("foes", foes)):
            self.add(side, *creatures)
            self.do("dice", side=side, typed=EVERY_ROLL if typed else [])

    @property
    def scene(self):
        return self.campaign.scene

    def id(self, name):
        return next(seat.id for seat in self.scene.seats if seat.name == name)

    def __getitem__(self, name):
        return self.campaign.live[self.id(name)]

    def do(self, do, *answers, **fields):
        """Each answer is "who, prompt: text", and between them they must finish the action."""
        fields |= {key: self.id(fields[key]) for key in ("who", "after") if key in fields}
        if "targets" in fields:
            fields["targets"] = [self.id(name) for name in fields["targets"]]
        self.campaign.do(read_command({"do": do, **fields}))
        for answer in answers:
            asked, _, text = answer.rpartition(": ")
            assert self.asked == asked
            self.campaign.answer(text)
        assert not (answers and self.asked), f"still asking for {self.asked}"

    def add(self, side, *creatures, answers=()):
        if creatures:
            self.do("add", *answers, side=side, creatures=self.campaign.remember(creatures))

    def attack(self, who, target, *answers, **fields):
        self.do("use", *answers, who=who, targets=[target], **fields)

    @property
    def asked(self):
        prompt = self.scene.pending and self.scene.pending.prompt
        return prompt and f"{self.scene.seat(prompt.who).name}, {prompt.key}"

    @property
    def turn(self):
        return self.scene.turn and self.scene.seat(self.scene.turn).name

    @property
    def order(self):
        return [self.scene.seat(who).name for who in self.scene.order]

    def turns(self, count):
        """Whose the next so many turns are."""
        return [self.do("next") or self.turn for _ in range(count)]

    @property
    def text(self):
        return "\n".join(f"{line.text}: {line.arithmetic}".removesuffix(": ") for line in self.campaign.log())
