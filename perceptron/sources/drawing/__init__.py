"""Letters drawn by hand: their ink, its measures, and made-up drawings to train on."""
