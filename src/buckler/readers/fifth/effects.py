"""What a hit or a failed save does, read from its sentences.

Each phrase that is understood is taken out of its sentence. Whatever then remains, besides joining
words, is reported as left out, and nothing under a condition that is not understood is applied.
"""

import re
from dataclasses import dataclass, field

from buckler.creatures.terms import NATURES
from buckler.readers.fifth.prose import ABILITY, AMOUNT, DAMAGE, NUMBER, number, roll_in, sentences
from buckler.readers.fifth.sheet import Table

CONDITION = "prone|poisoned|frightened|restrained|blinded|stunned|paraly[sz]ed|unconscious|asleep|incapacitated|grappled|petrified"
SAVE = rf"dc ?(?P<dc>\d{{1,2}}) (?P<ability>{ABILITY})(?: or (?:{ABILITY}))? sav(?:ing throw|e)\b"
ROUNDS_A_MINUTE = 10
_DEEDS = {"damage", "each_turn", "conditions", "heal", "temp_hp", "ac_bonus", "drain"}

_WHO = r"(?:the |that |a )?(?:target|creature|it)"
_OWNER = r"(?:its|their|her|his|the [\w' -]{1,30}?'s?)"
_EACH_TURN = rf"at the (?:start|end) of (?:each of {_OWNER} turns|{_OWNER} turns?)"

# The 2024 wording, and other ways to say the same, turned into the 2014 wording.
_REWORDINGS = [
    (re.compile(pattern, re.IGNORECASE), wording)
    for pattern, wording in [
        (rf"\b({ABILITY}) saving throw: ?dc ?(\d+)(?:, ?(.{{0,400}}?))?\.? (?:first )?failure:", r"\3 must make a DC \2 \1 saving throw. On a failed save,"),
        (rf"\b({ABILITY}) sav(?:ing throw|e) \(dc ?(\d+)\)", r"DC \2 \1 saving throw"),
        (r"\bfailure or success:|\bhit or miss:", "Either way,"),
        (r"\bsuccess:", "On a success,"),
        (r"\bhas the (\w+(?:,? (?:and )?\w+){0,3}?) conditions?\b", r"is \1"),
        (r", and if\b", ". If"),
    ]
]  # fmt: skip

_CHARGE = re.compile(
    r"(?:if|and) the [\w' -]{1,30} move[sd] (?:at least )?\d+\+? (?:feet|ft\.?) (?:straight )?toward [\w ]{1,12}"
    r" immediately before the hit"
)
_KIND_OF_TARGET = re.compile(
    rf"\bif {_WHO} is (?:an? )?(?:(?:medium|large|huge|gargantuan) or smaller(?: creature)?|creature|humanoid)"
    r"(?: or a flammable object| other than [\w ]{1,30}(?=,)| (?:that|and) isn't an? [\w ]{1,30}(?=,))?"
    r"(?: and the \w+ doesn't have two other creatures grappled)?(?=,|$| and the [\w' -]{1,30} moved)"
    r"|, unless the [\w ]{1,20} is incapacitated|\bif the [\w ]{1,20} isn't already (?:grappling|constricting) a creature"
)
_ONE_HOLD = re.compile(
    r"(?:, and )?the [\w ]{1,24} can't (?:[\w ]{1,30} (?:another target|other targets))"
    r"|^the [\w ]{1,24} has \w+ \w+, each of which can grapple.*|\bfrom (?:one of|all|both) [\w ]{1,20}"
    r"|^(?:the|a) [\w ]{1,24} can (?:have|grapple) (?:only|up to|one).*"
)
_PROVISO = re.compile(
    r"\b(?:if|unless|when|whenever|each time|every|instead|otherwise|provided|(?<!on a )failure|after)\b"
)
_A_WAY_OUT = re.compile(r"\b(?:until|repeats?|escapes?|regurgitates?|detach|second failure|ends|check|destroyed)\b")
_REMEDY = re.compile(
    r"^(?:another|any) creature can (?:use|take) an action to.*|^until an? \w+ takes an action to douse the fire,"
    r"|^the webbing (?:can also be attacked|has ac).*|^the effect ends if the web.*|^emptying a vial.*"
)
_IMMUNE_AFTER = re.compile(r"\bimmune to [\w' ()-]{1,80} for (?:the next )?(?:24 hours|1 hour)")
_ONCE_A_ROUND = re.compile(r"can't take this action again until the start of its next turn")
_REPEATS = re.compile(
    rf"(?:{_EACH_TURN}, )?(?:[\w ]{{0,24}}(?:can|may|must) repeat|(?:the target |it )?repeats) the sav(?:ing throw|e)"
    rf"(?: {_EACH_TURN})?(?P<twist>, with disadvantage[^,]*)?(?:,? ending [\w ]{{1,50}} on a success(?:ful save)?)?"
)
_AFTERMATH = re.compile(
    # Matters of movement, of objects, or of the hours after a fight.
    r"^(?:the|this) (?:\w+ )?(?:reduction|curse|poison|disease|aging effect)\b.* (?:lasts|is cured|can be re)"
    r"|dies if .*reduces its hit point maximum to 0|^after 1 minute, it succeeds|\b(?:24|1d4) hours (?:later|that)"
    r"|^(?:either way, )?being underwater|flammable object that isn't|magically returns to|^a humanoid slain"
    r"|can (?:then )?(?:fly|move) up to (?:half )?its|zombies under its control|^if the target is killed"
    r"|\bages 1d4|^(?:the|this) effect ends (?:for a creature )?if the (?:creature|target) takes damage or"
    r"|^the target wakes up if|^if the [\w ]{1,20} dies, (?:a|any) swallowed|^if the \w+ moves, the engulfed"
    r"|or be cursed with \w+ lycanthropy$|^if no unoccupied space|contest against the \w+ or be pulled"
)
_PHRASES = {
    "save": rf"(?:must |to )?(?:succeeds? on|makes?(?: on)?|attempt|fails|pass) an? {SAVE}(?: \(target's choice\))?"
    r"(?: against (?:this magic|disease|poison|being [\w ]{1,24}))?",
    "escape": r"\(escape:? dc ?(?P<escape_dc>\d{1,2})\)"
    r"|^as an action, [\w ]{1,30} can make a dc (?P<check_dc>\d{1,2}) strength check.*",
    "half": r"half (?:as much|the|that)?(?: \w+)? ?damage(?: only)?(?: on a success(?:ful (?:one|save))?)?"
    r"|half (?:as much )?on a success(?:ful (?:one|save))?",
    "each": _EACH_TURN,
    "heal": rf"regains (?P<healed>{AMOUNT}) hit points",
    "temp": rf"gains (?P<temp_hp>{AMOUNT}) temporary hit points",
    "bleed": rf"loses? (?P<lost>{AMOUNT}) hit points",
    "damage": DAMAGE,
    "drain": r"hit point maximum (?:is reduced|reduced|decreases) by an amount equal to the (?P<drained>\w+ )?damage"
    r"(?: taken| it took)?",
    "leech": r"the [\w ]{1,24} regains hit points equal to (?:that amount|the (?:\w+ )?damage (?:dealt|taken))",
    "ac": r"(?:gains a \+|its ac increases by )(?P<ac_bonus>\d)(?: bonus to (?:its )?ac|(?= until))",
    "turn": rf"until the (?P<edge>start|end) of (?P<whose>{_OWNER}) next turn",
    "time": rf"(?:lasts? )?for (?P<length>{NUMBER}) (?P<unit>round|minute|hour|day)s?",
    "skip": rf"(?:while|until) (?:{_WHO} is )?(?:{CONDITION}|swallowed|engulfed)(?: in this way)?"
    r"|until (?:this|the) (?:grapple|poison) ends|until the disease is cured|until magic such as.*"
    rf"|\b(?:the|a) (?:{CONDITION}|swallowed|engulfed) (?:target|creature)|and the grapple ends"
    r"|(?:pushed|pulled|flung|thrown|(?:the [\w ]{1,20} )?(?:pushes|pulls) the target) (?:back )?(?:up )?(?:to )?\d+ (?:feet|ft\.?)"
    r"(?: straight)?(?: (?:away|toward|back)(?: from)?(?: itself| it\b| the (?:(?!and\b)[\w-]+ ?){1,3})?)?"
    r"(?: in a random direction)?|speed (?:is halved|is 0|(?:decreases|is reduced) by \d+ feet)"
    r"|(?:swallowed|engulfed)(?: by the \w+)?|deafened|by webbing|on a fail(?:ed (?:save|saving throw)|ure)"
    r"|it is subjected to the following effect|in addition|either way|due to [\w ]{1,30}|it ignites",
    "condition": rf"\b(?:{CONDITION})\b",
    "dies": r"(?<=or )(?:die|drop to 0 hit points)$",
}
_PHRASE = re.compile("|".join(f"(?P<is_{kind}>{pattern})" for kind, pattern in _PHRASES.items()))
_CLAUSE = re.compile(r",|\b(?:and|or) (?=(?:the|it|is|be|becomes?|falls?|takes?|knocked)\b)")
_JOINING_WORDS = frozenset(
    re.findall(
        r"\S+",
        "a an the that this it its it's they is are be become becomes fall falls knocked and or plus also then take takes"
        " taking suffer suffers deals target target's creature creature's each extra additional magically have has must"
        " on of these effects",
    )
)


@dataclass
class Outcome:
    effects: list[Table] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    immune_after: bool = False  # one passed save lasts the whole fight
    once_a_round: bool = False


def reworded(text: str) -> str:
    for pattern, wording in _REWORDINGS:
        text = pattern.sub(wording, text)
    return text


def natures_in(targets: str) -> Table:
    """The creature types that `one humanoid` or `each creature other than an undead` limits an effect to."""
    kind = rf"(?:{'|'.join(NATURES)})s?\b"
    if found := re.search(
        rf"(?:other than|isn't|is not) (?:an? )?(?:\w+ or )?{kind}(?: or (?:an? )?{kind})?|non-?{kind}", targets
    ):
        return {"not_on": re.findall("|".join(NATURES), found[0])}
    if found := re.search(rf"\b(?:one|each|every|any|is an?) {kind}(?: (?:or|and) {kind})?", targets):
        return {"only": re.findall("|".join(NATURES), found[0])}
    return {"not_on": ["undead", "construct"]} if "living creature" in targets else {}


def read_effects(text: str, outcome: Outcome | None = None) -> Outcome:
    """Read `reworded` text. `outcome` may hold what the text before it came to."""
    reader = _Reader(outcome or Outcome())
    for sentence in sentences(text):
        reader.read(sentence)
    return reader.finished()


class _Reader:
    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome
        self.effect: Table = {}  # the one that the next phrase adds to
        self.limit: Table = {}  # the creature types that this sentence applies to
        self.when: Table = {}
        self.adrift = False  # the last sentence was not understood, and this one may depend on it

        self.adrift_save = False  # and it had a save of its own

    def start(self, **keys: object) -> None:
        self.effect = {**self.when, **self.limit, **keys}
        self.outcome.effects.append(self.effect)

    def current(self) -> Table:
        if not self.outcome.effects:
            self.start()
        return self.effect

    def last_save(self) -> Table:
        return next((effect for effect in reversed(self.outcome.effects) if "save" in effect), {})

    def read(self, sentence: str) -> None:
        outcome = self.outcome
        if _IMMUNE_AFTER.search(sentence):
            outcome.immune_after = True
        elif _ONCE_A_ROUND.search(sentence):
            outcome.once_a_round = True
        elif _AFTERMATH.search(sentence):
            pass
        elif re.match(r"(?:second|further|subsequent) failure", sentence):
            outcome.left_out.append(sentence)
            self.adrift = True
        elif re.match(r"on a success|if the sav\w+(?: throw)? (?:is successful|succeeds)", sentence):
            self.read_success(sentence)
        elif rest := self.without_provisos(self.without_repeat(sentence)):
            self.read_phrases(rest, sentence)

    def read_success(self, sentence: str) -> None:
        if "half" in sentence and self.last_save() and not self.adrift_save:
            self.last_save()["half"] = True
        elif not (self.adrift or re.search("pushed|no damage", sentence)):
            self.outcome.left_out.append(sentence)

    def without_repeat(self, sentence: str) -> str:
        found = _REPEATS.search(sentence) if "repeat" in sentence else None
        if self.adrift and self.adrift_save or not (found and self.last_save() and re.search(_EACH_TURN, found[0])):
            return sentence
        self.last_save()["repeat_save"] = True
        if found["twist"]:
            self.outcome.left_out.append(f"the repeated save is made{found['twist'][1:]}")
        return sentence[: found.start()] + sentence[found.end() :]

    def without_provisos(self, sentence: str) -> str:
        """The part of a sentence that always applies."""
        limited = _KIND_OF_TARGET.search(sentence)
        rest, self.limit = _KIND_OF_TARGET.sub("", sentence), natures_in(limited[0]) if limited else {}
        if limited and re.search(r"smaller|\belf\b", limited[0]):
            self.outcome.assumed.append("any target is taken to be of a size and race that it affects")
        if self.limit and not re.search(SAVE, rest):
            self.start()
        rest, holds = _ONE_HOLD.subn("", rest)
        if holds:
            self.outcome.assumed.append("it may hold any number of targets, and still attack others")
        rest, remedies = _REMEDY.subn("", rest)
        if remedies:
            self.outcome.assumed.append("nobody spends an action to end it for another")
        rest, charges = _CHARGE.subn("", rest)
        if charges:
            self.when = {"when": "charge", "once_per_turn": True}
            self.start()
        if self.adrift and rest.strip(" ,"):
            self.outcome.left_out.append(sentence)
            return ""
        proviso = _PROVISO.search(rest) or re.search(
            r"\bmust repeat\b|\b(?:can|may)\b(?!'t| make a dc \d+ strength)", rest
        )
        if not proviso:
            return rest
        # "..., and it can't be seen if ...": the proviso governs its own clause and all that follows.
        joints = (", ",) if proviso[0] in ("can", "may") else (", and ", ", plus ", ", or ", " plus ")
        cut = max(0, *(rest.rfind(joint, 0, proviso.start()) for joint in joints))
        self.outcome.left_out.append(rest[cut:].strip(" ,").removeprefix("and ") if cut else sentence)
        self.adrift = not cut
        self.adrift_save |= bool(re.search(SAVE, rest[cut:]))
        return rest[:cut]

    def read_phrases(self, text: str, sentence: str) -> None:
        phrases = list(_PHRASE.finditer(text))
        kinds = [str(phrase.lastgroup).removeprefix("is_") for phrase in phrases]
        unread = [word for word in re.findall(r"[\w']+", _PHRASE.sub(" ", text)) if word not in _JOINING_WORDS]
        if unread:
            self.outcome.left_out.append(_unread_part(text, phrases) or sentence)
        if "each" in kinds and "save" in kinds and kinds.index("each") == kinds.index("save") + 1:
            self.outcome.left_out.append("a new save on each turn")  # to avoid that turn's damage
            phrases, kinds = phrases[: kinds.index("save")], kinds[: kinds.index("save")]
        for kind, phrase in zip(kinds, phrases, strict=True):
            clause = _CLAUSE.split(text[max(0, phrase.start() - 200) : phrase.start()])[-1]
            if (
                kind in ("condition", "damage", "bleed")
                and set(re.findall(r"[\w']+", _PHRASE.sub(" ", clause))) - _JOINING_WORDS
            ):
                continue  # such as "can't be frightened", or "the ogre takes 3 damage"
            self.apply(kind, phrase, "each" in kinds, "escape" in kinds)

    def apply(self, kind: str, phrase: re.Match[str], each_turn: bool, escapable: bool) -> None:
        if kind == "save":
            self.start(save=phrase["ability"][:3], dc=int(phrase["dc"]))
        elif kind in ("damage", "bleed"):
            self.hurt(roll_in(phrase["amount"] or phrase["lost"]), phrase["harm"], each_turn)
            if phrase["choice"]:
                self.outcome.assumed.append(f"of its damage types it chooses {phrase['harm']}")
        elif kind in ("condition", "dies"):
            if self.effect.get("shared"):
                self.effect = self.last_save()
            elif "save" not in self.effect and ("damage" in self.effect or (phrase[0] == "grappled" and escapable)):
                self.start()
            self.current().setdefault("conditions", []).append("slain" if kind == "dies" else phrase[0])
        elif kind == "escape":
            self.hold(int(phrase["escape_dc"] or phrase["check_dc"]), held=bool(phrase["escape_dc"]))
        elif kind == "half" and self.last_save():
            self.last_save()["half"] = True
        elif kind == "drain":
            alike = [
                e
                for e in self.outcome.effects
                if "damage" in e and phrase["drained"] in (None, f"{e.get('damage_type')} ")
            ]
            self.effect = alike[-1] if alike and (phrase["drained"] or "save" in alike[-1]) else self.current()
            self.effect["drain"] = True
        elif kind == "leech":
            (self.effect if "drain" in self.effect else self.current())["leech"] = True
        elif kind in ("heal", "temp"):
            self.current()["heal" if kind == "heal" else "temp_hp"] = roll_in(phrase["healed"] or phrase["temp_hp"])
        elif kind == "ac":
            self.current()["ac_bonus"] = int(phrase["ac_bonus"])
        elif kind == "turn":
            own = re.fullmatch(r"its|their|the (?:target|creature)'s", phrase["whose"])
            self.current().update(rounds=1, until=f"{phrase['edge']} of {'target' if own else 'source'}'s turn")
        elif kind == "time" and phrase["unit"] in ("round", "minute"):
            rounds = number(phrase["length"]) * (ROUNDS_A_MINUTE if phrase["unit"] == "minute" else 1)
            self.current()["rounds"] = rounds

    def hurt(self, roll: str, harm: str | None, each_turn: bool) -> None:
        key = "each_turn" if each_turn else "damage"
        effect = self.current()
        if (
            key in effect
            or ("damage" in effect and effect.get("damage_type") != harm)
            or effect.get("held")
            and not each_turn
        ):
            self.start(shared="save" in effect or effect.get("shared", False))
        self.effect.update({key: roll} | ({"damage_type": harm} if harm else {}))

    def hold(self, dc: int, held: bool) -> None:
        """A grapple or a web: there is no save against it, but one on each turn to get free."""
        effect = self.current()
        if "save" in effect and effect.get("first_save", True):
            effect.update(repeat_save=True, held=held)
            self.outcome.assumed.append(f"escape is by its own save, not a DC {dc} check")
        else:
            effect.update(save="str", dc=dc, first_save=False, repeat_save=True, held=held)

    def finished(self) -> Outcome:
        self.outcome.effects = [effect for effect in self.outcome.effects if effect.keys() & _DEEDS]
        for effect in self.outcome.effects:
            if "damage" not in effect:
                effect.pop("half", None)
            lasts = effect.keys() & {"each_turn", "ac_bonus"} or set(effect.get("conditions", ())) - {"prone", "slain"}
            if not lasts:
                effect.pop("rounds", None)
                effect.pop("until", None)
            elif not effect.keys() & {"rounds", "repeat_save"} and _A_WAY_OUT.search(" ".join(self.outcome.left_out)):
                # It must not last the whole fight only because its ending was not understood.
                effect.update(repeat_save="save" in effect, held="save" not in effect)
                ending = "on a repeated save" if "save" in effect else "when its source drops"
                self.outcome.assumed.append(f"it is taken to end {ending}")
        return self.outcome


def _unread_part(text: str, phrases: list[re.Match[str]]) -> str:
    """The clauses of a sentence in which something was not understood."""
    blanked = _PHRASE.sub(lambda phrase: " " * len(phrase[0]), text) if phrases else text
    clauses = (found.span() for found in re.finditer(r"[^,]+", blanked))
    unread = (text[a:b] for a, b in clauses if set(re.findall(r"[\w']+", blanked[a:b])) - _JOINING_WORDS)
    return ",".join(unread).strip().removeprefix("and ")
