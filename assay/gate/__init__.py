"""Why a verdict can be trusted: entry, proof, scan, settings and reports."""
