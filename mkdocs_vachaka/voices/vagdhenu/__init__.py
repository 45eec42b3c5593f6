"""The Vāgdhenu voice."""
