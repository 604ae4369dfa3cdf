"""Files, pools, limits and progress, which know nothing of language."""
