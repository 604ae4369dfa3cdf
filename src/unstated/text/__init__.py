"""From raw text to sentences, tokens and windows, for training and inference alike."""
