"""The seals, and the only code that reads sealed data. No step of a cycle can import it."""
