"""From a recipe to a trained and evaluated run."""
