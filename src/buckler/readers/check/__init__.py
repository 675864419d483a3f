"""The one check between a reader and a creature: every figure of a block is used or reported.

It knows no layout. It finds dice, bonuses to hit, DCs and counts in the block's own words, and looks for each in what
the reader made of them. So a layout that no reader expects gives a doubt or a refusal, and not a wrong creature.
"""

import re

from buckler import limits
from buckler.creatures import Creature
from buckler.readers.check.counts import check_counts
from buckler.readers.check.figures import Account, unplaced
from buckler.readers.check.wording import check_name, check_wording
from buckler.readers.draft import Draft, Passage
from buckler.readers.phrases import clipped

_FEET = r"(?:\d+'(?: \(\d+'\))? )?\b{}\b[ :]*(?:\d+(?: ?ft\.?|'|\")?)?"
_SENSES = ("blindsight", "blindsense", "tremorsense", "truesight")  # two are traits, if their range can be read
_UNMAPPED = {  # they would tell in a fight, and one with no map leaves them out
    "Flight": _FEET.format("fl(?:y|ying|ight)?") + r'|^\d+"/\d+"',
    "Burrowing": _FEET.format("burrow(?:ing)?"),
} | {sense.title(): _FEET.format(sense) for sense in _SENSES}


def checked(draft: Draft, record: object = None) -> Creature:
    """The creature, with the block's words and the doubts about it. `record` is another tool's, if it came from one."""
    passages = [passage for passage in draft.passages if passage.text]
    passages += [Passage("note", "Other text", text) for text in unplaced(record, passages)]
    account, text = Account(draft), dict(draft.fields.get("text", {}))
    check_name(draft)
    for passage in passages:
        check_wording(passage, draft)
        check_counts(passage, draft)
        account.settle(passage)
        if passage.label in ("Speed", "Senses"):
            draft.add_senses(passage.text)
            _list_unmapped(passage.text.lower(), draft)
        if passage.role not in ("figure", "attacks", "routine"):
            name = passage.label[:150] + f" ({passage.kind})" * (passage.kind not in ("trait", "action"))
            text[name] = clipped(f"{text.get(name, '')} {passage.text}", limits.TEXT)
    made = {"attack": draft.attacks, "action": draft.actions, "inferred": draft.inferred, "text": text}
    return Creature.read(draft.fields | made)


def _list_unmapped(text: str, draft: Draft) -> None:
    told = str([draft.fields.get(key) for key in ("not_modelled", "traits")]).lower()
    for name, pattern in _UNMAPPED.items():
        if (found := re.search(pattern, text)) and name.lower() not in told:
            draft.leave_out(f"{name} ({found[0].removeprefix(name.lower()).strip(' :')})".removesuffix(" ()"))
