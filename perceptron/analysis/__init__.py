"""Questions about an experiment that its result alone does not answer."""
