"""Where the failure of each check goes: on to its starter, or nowhere."""

ARRIVES, LOST, UNDECIDED = "arrives", "lost", "undecided"
