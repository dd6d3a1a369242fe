"""The review desk: a catalogue with its drafts and an editor's decisions, kept in a folder."""
