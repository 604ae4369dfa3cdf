"""HAN-PL: Lin and Yang, AAAI 2020."""
