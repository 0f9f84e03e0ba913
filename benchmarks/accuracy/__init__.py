"""The hooks on real projects: how many findings are true, and how many planted faults are found."""
