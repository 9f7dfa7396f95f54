"""The tables of a workspace: their schemas, how files become rows, and the simulator."""
