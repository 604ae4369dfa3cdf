"""Other tools' annotation formats."""
