"""Us and the peers, on the same input in one run. `docs/performance.md` gives the method."""
