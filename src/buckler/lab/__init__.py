"""The lab: sweeps, audits and tuning of rule sets against the baseline, and their charts. It holds no rules."""
