"""The HTML elements that part one stretch of text from the next."""

import re

BLOCK_ELEMENTS = frozenset(
    "address article aside blockquote body button caption center dd details dialog div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav "
    "ol option p pre section select summary table td th title tr ul".split()
)
BLOCK_TAG = re.compile(rf"</?(?:br|{'|'.join(sorted(BLOCK_ELEMENTS))})[\s/>]", re.IGNORECASE)
