"""The rules that all systems share: turns, actions, conditions, dying and rests, and the tactics that drive them."""
