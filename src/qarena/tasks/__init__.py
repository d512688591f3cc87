"""Built-in tasks and their recipes, written exactly as a user would write them."""
