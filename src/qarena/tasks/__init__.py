"""Built-in tasks and their recipes, written exactly as a user would write them."""

WRITTEN_AS_A_USER = True
"""It tells the compiler to check the code in this package as it checks a user's."""
