"""Small invented actors, in the shapes that Foundry's dnd5e system exports."""

ADD, UPGRADE, OVERRIDE = 2, 4, 5


def effect(*changes, **keys):
    listed = [{"key": key, "mode": mode, "value": value, "priority": None} for key, mode, value in changes]
    return {"_id": "e" + changes[0][0], "name": changes[0][0], "changes": listed, "transfer": True, **keys}


def item(name, kind, *effects, **system):
    return {"_id": name.replace(" ", ""), "name": name, "type": kind, "system": system, "effects": list(effects)}


def class_(name, level, die, rolls=(), casts=None, by="cha", scales=(), rules="2014"):
    points = {"type": "HitPoints", "value": dict(zip(map(str, range(1, 21)), rolls, strict=False))}
    scales = [{"type": "ScaleValue", "configuration": {"identifier": key, "scale": scale}} for key, scale in scales]
    casting = {"progression": casts or "none", "ability": by if casts else ""}
    keys = {"hd": {"denomination": f"d{die}"}, "spellcasting": casting, "source": {"rules": rules}}
    return item(name, "class", identifier=name.lower(), levels=level, advancement=[points, *scales], **keys)


def weapon(name, die, harm, kind="martialM", *effects, parts=(), **system):
    activity = {"type": "attack", "activation": {"type": "action"}, "damage": {"includeBase": True, "parts": parts}}
    keys = {
        "equipped": True,
        "type": {"value": kind, "baseItem": name.lower().split()[-1]},
        "damage": {"base": {"number": 1, "denomination": die, "types": [harm]}},
        "activities": {"a": activity},
    }
    return item(name, "weapon", *effects, **keys | system)


def armor(name, kind, value, dex=None, magic=None, **system):
    figures = {"value": value, "dex": dex, "magicalBonus": magic}
    return item(name, "equipment", **{"equipped": True, "type": {"value": kind}, "armor": figures} | system)


def trinket(name, *changes, **system):
    keys = {"equipped": True, "attunement": "required", "attuned": True, "properties": ["mgc"]}
    return item(name, "equipment", effect(*changes), **keys | system)


def spell(name, level, prepared=1, **system):
    return item(name, "spell", **{"level": level, "method": "spell", "prepared": prepared} | system)


def actor(*items, scores=(16, 14, 14, 10, 12, 16), saves=(), ac=None, effects=(), kind="character", **system):
    names = ("str", "dex", "con", "int", "wis", "cha")
    keys = {
        "abilities": {
            each: {"value": n, "proficient": int(each in saves)} for each, n in zip(names, scores, strict=True)
        },
        "attributes": {"ac": ac or {"calc": "default"}, "hp": {"value": 1, "max": None}},
        "traits": {"size": "med", "weaponProf": {"value": ["sim", "mar"]}},
    }
    return {"name": "Tamsin", "type": kind, "system": keys | system, "items": list(items), "effects": list(effects)}


def paladin(level=6, *more):
    breath = {
        "description": {"value": "<p>Foes <b>flee</b>.</p>"},
        "uses": {"max": "@prof", "recovery": [{"period": "sr"}]},
    }
    return actor(
        class_("Paladin", level, 10, casts="half"),
        item("Oath of Glory", "subclass", classIdentifier="paladin"),
        item("Terrible Shout", "feat", **breath),
        weapon("Longsword", 8, "slashing", properties=["ver"]),
        armor("Chain Mail", "heavy", 16, 0),
        spell("Bless", 1),
        *more,
        saves=("wis", "cha"),
    )
