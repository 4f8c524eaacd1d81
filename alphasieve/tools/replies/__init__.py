"""Reading and checking what a language model replied."""
