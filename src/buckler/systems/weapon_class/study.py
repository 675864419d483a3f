"""What the lab needs to know of weapon class against armor class."""

from buckler.systems.study import Study, WeaponClasses
from buckler.systems.weapon_class.classes import ARMOR_CLASSES, ATTACK_KEY, WEAPON_CLASSES

_MELEE_AND_RANGED = tuple(tuple(name for name in WEAPON_CLASSES if name[0] == reach) for reach in "MR")


STUDY = Study(
    knobs=(
        "max_monster_bonus=4..15", "levels=stepped,smooth", "naturals=false,true", "criticals=false,true",
        "breath_attacks=true,false",
    ),
    remedies={
        "there is no natural 1 or 20": {"naturals": True},
        "Hit Dice outrun armor": {"max_monster_bonus": 3},
        "breath is an attack roll": {"breath_attacks": False},
        "characters' bonuses rise in steps": {"levels": "smooth"},
        "some weapon classes have no armor that they suit": {
            "targets.MCI.none": 7, "targets.MCII.plate": 13, "targets.MCIV.leather": 9, "targets.RCI.none": 6,
        },
    },
    weapon_classes=WeaponClasses(ATTACK_KEY, _MELEE_AND_RANGED, ARMOR_CLASSES),
)  # fmt: skip
