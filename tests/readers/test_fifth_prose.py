"""What 5e rules prose comes to. Every creature here is invented."""

import pytest

from buckler.errors import BucklerError
from buckler.readers.fifth.block import Block, creature_from
from buckler.readers.fifth.draft import Entry

HIT = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 7 (1d8 + 3) slashing damage"
WEAPONS = {
    "Bite": f"{HIT}.",
    "Claw": f"{HIT}.".replace("7 (1d8", "6 (1d6"),
    "Longbow": "Ranged Weapon Attack: +4 to hit, range 150/600 ft., one target. Hit: 6 (1d8 + 2) piercing damage.",
}
AGAIN = (
    "The target can repeat the saving throw at the end of each of its turns, ending the effect on itself on a success."
)
BURST = (
    "Each creature in a 30-foot cone must make a DC 13 Dexterity saving throw, taking 14 (4d6) fire "
    "damage on a failed save, or half as much damage on a successful one."
)


def grue(actions, *entries, **lines):
    listed = [Entry("action", name, text) for name, text in actions.items()]
    scores = dict.fromkeys(("str", "dex", "con", "int", "wis", "cha"), 14)
    lines = {"ac": "14", "hp": "26 (4d8 + 8)", "abilities": scores, "type": "monstrosity"} | lines
    return creature_from(Block("Grue", entries=listed + [Entry(*entry) for entry in entries], **lines))


@pytest.mark.parametrize(
    ("text", "main", "others"),
    [
        ("three attacks: one with its bite and two with its claws", {"Bite": 1, "Claw": 2}, []),
        ("two Claw attacks and one Bite attack", {"Bite": 1, "Claw": 2}, []),
        ("a bite attack and two claw attacks", {"Bite": 1, "Claw": 2}, []),
        ("2 claw attacks", {"Claw": 2}, []),
        ("two melee attacks or three ranged attacks", {"Bite": 2}, [["Claw"] * 2, ["Longbow"] * 3]),
        ("two attacks, using Longbow and Claw in any combination", {"Claw": 2}, [["Longbow"] * 2]),
        (
            "two attacks: one with its bite and one with its claws or one with its longbow",
            {"Bite": 1, "Claw": 1},
            [["Bite", "Longbow"]],
        ),
        (
            "either three melee attacks—one with its bite and two with its "
            "claws—or two ranged attacks with its longbow",
            {"Bite": 1, "Claw": 2},
            [["Longbow"] * 2],
        ),
        ("three Claw attacks. It can replace one attack with a Bite attack", {"Claw": 3}, [["Claw", "Claw", "Bite"]]),
        ("two melee attacks, each one with a different weapon", {"Bite": 1, "Claw": 1}, []),
    ],
)
def test_multiattack(text, main, others):
    creature = grue({"Multiattack": f"The grue makes {text}.", **WEAPONS})
    assert {attack.name: attack.count for attack in creature.attacks if attack.count} == main
    assert [list(action.attacks) for action in creature.actions] == others
    assert creature.not_modelled == ()


@pytest.mark.parametrize(
    "text",
    [
        "two Claw attacks, or three Claw attacks if it is enraged",
        "two Claw attacks or uses Flame twice",
        "three attacks: two with its claws and one with its stinger",
        "two Claw attacks. While raging, it makes four Claw attacks",
    ],
)
def test_multiattack_keeps_what_is_sure_and_names_the_rest(text):
    creature = grue({"Multiattack": f"The grue makes {text}.", **WEAPONS, "Flame": BURST})
    assert [(attack.name, attack.count) for attack in creature.attacks if attack.count] == [("Claw", 2)]
    assert [(action.name, action.cost) for action in creature.actions] == [("Flame", "action")]
    assert creature.not_modelled[0].startswith("action: Multiattack (in part: ")


HELD = {"save": "str", "dc": 13, "first_save": False, "repeat_save": True, "held": True}


@pytest.mark.parametrize(
    ("text", "riders"),
    [
        (
            ". If the target is a creature, it must succeed on a DC 13 Strength saving throw or be knocked prone.",
            [{"save": "str", "dc": 13, "conditions": ["prone"]}],
        ),
        (
            ". If the target is a creature other than an undead, it must succeed on a DC 10 "
            f"Constitution saving throw or be paralyzed for 1 minute. {AGAIN}",
            [
                {
                    "save": "con",
                    "dc": 10,
                    "conditions": ["paralysed"],
                    "rounds": 10,
                    "repeat_save": True,
                    "not_on": ["undead"],
                }
            ],
        ),
        (
            ", and the target must make a DC 11 Constitution saving throw, taking 9 (2d8) poison damage "
            "on a failed save, or half as much damage on a successful one.",
            [{"save": "con", "dc": 11, "damage": "2d8", "damage_type": "poison", "half": True}],
        ),
        (
            ", and the target is grappled (escape DC 13). Until this grapple ends, the target is restrained.",
            [{**HELD, "conditions": ["grappled", "restrained"]}],
        ),
        (
            " plus 3 (1d6) Acid damage, and the target has the Poisoned condition "
            "until the start of the grue's next turn.",
            [
                {"damage": "1d6", "damage_type": "acid"},
                {"conditions": ["poisoned"], "rounds": 1, "until": "start of source's turn"},
            ],
        ),
        (
            " plus 7 (2d6) necrotic damage. The target's hit point maximum is reduced by an amount equal to "
            "the necrotic damage taken, and the grue regains hit points equal to that amount.",
            [{"damage": "2d6", "damage_type": "necrotic", "drain": True, "leech": True}],
        ),
        (
            ". If the grue moved 20+ feet straight toward the target immediately before the "
            "hit, the target takes an extra 3 (1d6) Slashing damage.",
            [{"damage": "1d6", "damage_type": "slashing", "when": "charge", "once_per_turn": True}],
        ),
    ],
)
def test_riders(text, riders):
    creature = grue({"Claw": HIT + text})
    assert [rider.written() for rider in creature.attacks[0].riders] == riders
    assert creature.not_modelled == ()


@pytest.mark.parametrize(
    "text",
    [
        ", plus 3 (1d6) fire damage if the moon is full.",
        " plus 3 (1d6) radiant damage against undead.",
        " plus 3 (1d6) fire damage on a critical hit.",
        ". If the target is asleep, it takes an extra 7 (2d6) psychic damage and is stunned.",
        ", and the grue takes 3 (1d6) fire damage.",
        ", and the target can't be frightened or poisoned.",
        ". Undead take an extra 3 (1d6) radiant damage.",
        ". While the grue is in darkness, the target is blinded.",
        ". The target forgets its name.",
    ],
)
def test_what_is_not_understood_is_named_and_never_applied(text):
    creature = grue({"Claw": HIT + text})
    assert (str(creature.attacks[0].damage), creature.attacks[0].riders) == ("1d8+3", ())
    assert creature.not_modelled[0].startswith("action: Claw (in part: ")


@pytest.mark.parametrize(
    "text",
    [
        "+5 to hit, 1d8+3 slashing damage.",
        "Melee Weapon Attack +5 to hit, reach 5 ft. Hit: (1D8 + 3) slashing.",
        "*Melee Attack Roll:* +5, reach 5 ft. 7 (1d8 + 3) Slashing damage.",
        "Melee Weapon Attack: +5 to hit, reach 5ft, one target. Hit 7 (1d8+3) slashing damage",
        "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 7 (1d8 + 3).",
    ],
)
def test_attacks_as_people_type_them(text):
    creature = grue({"Claw": text})
    assert (creature.attacks[0].bonus, str(creature.attacks[0].damage), creature.not_modelled) == (5, "1d8+3", ())


@pytest.mark.parametrize(("ac", "damage"), [("14 (shield)", "1d8+3"), ("14", "1d10+3")])
def test_a_versatile_weapon_takes_both_hands_without_a_shield(ac, damage):
    creature = grue({"Longsword": f"{HIT}, or 8 (1d10 + 3) slashing damage if used with two hands."}, ac=ac)
    assert [str(attack.damage) for attack in creature.attacks if attack.count] == [damage]


def test_a_dragons_round():
    dread = (
        "Each creature within 60 feet must succeed on a DC 14 Wisdom saving throw or become frightened for 1 minute."
    )
    sleep = "Each creature in a 20-foot cone must succeed on a DC 13 Constitution saving throw or fall unconscious."
    creature = grue(
        {
            "Multiattack": "The grue can use its Dread. It then makes two claw attacks.",
            **WEAPONS,
            "Dread": f"{dread} If a creature's save succeeds, it is immune to the grue's Dread for the next 24 hours.",
            "Breaths (Recharge 5-6)": f"It uses one of the following breaths. Hot Breath. {BURST} Dull Breath. {sleep}",
        },
        ("trait", "Legendary Resistance (2/Day)", "It can choose to succeed."),
        ("legendary", "Snap (Costs 2 Actions)", "The grue makes a bite attack."),
        ("legendary", "Detect", "The grue makes a Wisdom (Perception) check."),
    )
    dread, hot, dull, snap = creature.actions
    assert (dread.cost, dread.uses, dread.per) == ("free", 1, "fight")
    assert (str(hot.damage), hot.half, hot.breath, hot.recharge, hot.targets) == ("4d6", True, True, 5, 3)
    assert (dull.conditions, dull.shares) == (("asleep",), "Hot Breath")
    assert (snap.cost, snap.legendary_cost, snap.attacks) == ("legendary", 2, ("Bite",))
    assert (creature.legendary_actions, creature.legendary_resistance) == (3, 2)
    assert (creature.not_modelled, creature.no_effect) == ((), ("legendary: Detect",))
    assert "30-foot cone" in creature.inferred["Hot Breath"]


def test_traits():
    creature = grue(
        WEAPONS,
        (
            "trait",
            "Regeneration",
            "It regains 5 hit points at the start of its turn. If it takes cold or fire damage, this trait "
            "doesn't function next turn. It dies only if it starts its turn with 0 hit points.",
        ),
        (
            "trait",
            "Pounce",
            "If the grue moves at least 20 feet straight toward a creature and then hits it with a claw "
            "attack on the same turn, that target must succeed on a DC 12 Strength saving throw or be knocked prone.",
        ),
        ("trait", "Keen Smell", "It has advantage on Wisdom (Perception) checks that rely on smell."),
        ("trait", "Lurk", "It cannot be seen in the dark."),
        ("reaction", "Parry", "It adds 2 to its AC against one attack."),
    )
    assert creature.regeneration.written() == {"amount": 5, "stopped_by": ["cold", "fire"], "revives": True}
    assert [(a.name, r.when, r.conditions) for a in creature.attacks for r in a.riders] == [
        ("Claw", "charge", ("prone",))
    ]
    assert (creature.not_modelled, creature.no_effect) == (("trait: Lurk", "reaction: Parry"), ("trait: Keen Smell",))


def test_spells():
    text = (
        "The grue is a 3rd-level spellcaster using Wisdom (spell save DC 12, +4 to hit with spell attacks):\n"
        "Cantrips (at will): *Sacred Flame*\n1st level (4 slots): bless, cure "
        "wounds\n2nd level (2 slots): aid (self only)"
    )
    creature = grue(
        WEAPONS, ("trait", "Spellcasting", text), ("trait", "Innate", "At will: light 2/day each: sleep, web")
    )
    assert (creature.spells, creature.slots) == (("sacred flame", "bless", "cure wounds", "aid"), (4, 2))
    assert creature.innate_spells == {"light": 0, "sleep": 2, "web": 2}
    assert (creature.caster_level, creature.spell_dc, creature.spell_attack, creature.spell_modifier) == (3, 12, 4, 2)


@pytest.mark.parametrize(
    ("lines", "parts", "inferred"),
    [
        ({"ac": "17 (natural armor, shield)"}, (17, None, 2, 3), set()),
        ({"ac": "22 (+1 plate, +1 shield)"}, (22, "+1 full plate", 3, None), set()),
        ({"ac": "12 (15 with mage armor)"}, (12, None, 0, None), {"ac"}),
        ({"ac": "15 (mage armor)"}, (15, None, 0, 0), {"natural_armor"}),
        ({"ac": "15"}, (15, None, 0, 3), {"natural_armor"}),
        ({"ac": "21 (patchwork armor)"}, (21, "full plate", 0, 0), {"armor"}),
        ({"ac": "13", "type": "Humanoid"}, (13, "leather", 0, None), {"armor"}),
    ],
)
def test_what_an_ac_is_made_of(lines, parts, inferred):
    creature = grue({}, **lines)
    assert (creature.ac, creature.armor, creature.shield, creature.natural_armor) == parts
    assert set(creature.inferred) == inferred


def test_resistances():
    creature = grue(
        {},
        resistances="cold; piercing and slashing from nonmagical attacks that aren't silvered; fire while in water",
        immunities="Poison; Charmed, Paralyzed, Poisoned",
    )
    assert (creature.resist, creature.overcome_by) == (
        ("cold", "nonmagical piercing", "nonmagical slashing"),
        ("silver",),
    )
    assert (creature.immune, creature.condition_immune) == (("poison",), ("charmed", "paralysed", "poisoned"))
    assert creature.not_modelled == ("resistance: fire while in water",)


def test_endless_prose_is_refused_at_once():
    with pytest.raises(BucklerError, match=r"Grue: .* too long"):
        grue({"Claw": HIT * 1000})


CON_SAVE = "The target must succeed on a DC 13 Constitution saving throw"
HOLD = f"{HIT}, and the target is grappled (escape DC 13)."


def whole(actions, *entries):
    creature = grue(actions, *entries)
    assert creature.not_modelled == ()
    return creature


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        (f"{CON_SAVE} or its hit point maximum is reduced by an amount equal to the damage taken.", {"drain": True}),
        (
            f"{CON_SAVE} or be poisoned. If the saving throw fails by 4 or more, the target is also stunned.",
            {"conditions": ["poisoned"], "worse": ["stunned"], "worse_by": 4},
        ),
        (
            f"{CON_SAVE} or be poisoned. While poisoned in this way, the target can't regain hit points. {AGAIN}",
            {"conditions": ["poisoned", "unhealable"], "repeat_save": True},
        ),
        (
            f"{CON_SAVE} or be restrained. Second Failure: The target has the Petrified condition.",
            {"conditions": ["restrained"], "second_failure": ["petrified"], "repeat_save": True},
        ),
        (f"{CON_SAVE} or be charmed. {AGAIN}", {"conditions": ["charmed"], "repeat_save": True, "held": True}),
    ],
)
def test_riders_that_go_further(text, keys):
    (rider,) = whole({"Bite": f"{HIT}. {text}"}).attacks[0].riders
    assert rider.written() == {"save": "con", "dc": 13, **keys}


def test_a_worse_failure_that_is_not_understood_is_left_out():
    creature = grue({"Bite": f"{HIT}. {CON_SAVE} or be poisoned. If the saving throw fails by 5 or more, it sings."})
    assert creature.attacks[0].riders[0].worse == ()
    assert "it sings" in creature.not_modelled[0]


def test_a_stomp_needs_the_prone_and_is_not_the_routine():
    stomp = HIT.replace("one target", "one prone creature").replace("7 (1d8", "12 (2d8")
    gore, stomp = whole({"Gore": HIT, "Stomp": stomp}).attacks
    assert (gore.count, stomp.count, stomp.needs) == (1, 0, ("prone",))


def test_advantage_on_the_grappled_is_no_need():
    text = HIT.replace("to hit", "to hit (with advantage if the target is grappled by the grue)")
    assert grue({"Bite": text}).attacks[0].needs == ()


def test_lesser_damage_at_half_hit_points():
    text = f"{HIT}, or 2 (1d4) slashing damage if the grue has half of its hit points or fewer."
    assert str(whole({"Bites": text}).attacks[0].bloodied_damage) == "1d4"


def test_a_second_attack_that_needs_the_first_to_hit():
    text = "The grue makes one claw attack. If that attack hits, it can make one bite attack against the same target."
    claw = whole({"Multiattack": text, **WEAPONS}).attacks[0]
    assert (claw.name, claw.riders[0].follow_up) == ("Claw", "Bite")


def test_a_swallow():
    text = (
        "The grue makes one bite attack against a foe it is grappling. If the attack hits, down it goes. While"
        " swallowed, it has total cover against attacks and other effects outside the grue."
        " The grue can have only one foe swallowed at a time."
    )
    (swallow,) = whole({"Bite": HOLD, "Swallow": text}).actions
    assert swallow.one_at_a_time
    assert (swallow.attacks[0].needs, swallow.attacks[0].riders[0].conditions) == (("grappled",), ("swallowed",))


@pytest.mark.parametrize(
    ("kind", "text", "keys"),
    [
        ("legendary", "The grue casts a cantrip.", {"cost": "legendary", "casts": "cantrip"}),
        (
            "action",
            "The grue magically turns invisible until it attacks.",
            {"aim": "self", "conditions": ["invisible"], "ends_on_attack": True},
        ),
        (
            "action",
            "Another creature regains 7 (2d6) hit points and is freed from any poison or blindness.",
            {"aim": "allies", "heal": "2d6", "cures": ["poisoned", "blinded"]},
        ),
        (
            "trait",
            "When the grue dies, it explodes in a puff of soot. Each creature within 5 feet must succeed on a"
            " DC 9 Dexterity saving throw or take 3 (1d6) fire damage.",
            {"cost": "on death", "damage": "1d6", "damage_type": "fire", "save": "dex", "dc": 9, "targets": 2},
        ),
    ],
)
def test_stock_special_actions(kind, text, keys):
    (action,) = whole(WEAPONS, (kind, "Trick", text)).actions
    assert action.written() == {"name": "Trick", **keys}


def test_a_parry_reaction():
    text = "The grue adds 3 to its AC against one melee attack that would hit it."
    assert whole(WEAPONS, ("reaction", "Parry", text)).parry_reaction == 3
