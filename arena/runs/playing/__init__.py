"""Playing units of work: the coordinator, and its workers on this machine."""
