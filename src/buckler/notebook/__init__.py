"""Results in a notebook: as tables for pandas, and as HTML. `buckler.shown` leads here."""
