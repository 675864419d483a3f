"""From creatures and a rule set to a fight that is ready to run."""

from buckler.muster.fights import Muster, Stage, muster_day, muster_fight, tactics_of

__all__ = ["Muster", "Stage", "muster_day", "muster_fight", "tactics_of"]
