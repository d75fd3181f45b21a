"""Internal. Run folders: what they hold, and writing them so that a crash spoils nothing."""
