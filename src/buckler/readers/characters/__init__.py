"""Players' characters from other tools. Each tool's reader fills in a `Sheet`, and `assembling` makes the creature."""
