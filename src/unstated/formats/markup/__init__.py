"""Files whose text lies between markup."""
