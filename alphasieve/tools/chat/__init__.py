"""Understanding a chat message: what it asks for, and the terms that it names."""
