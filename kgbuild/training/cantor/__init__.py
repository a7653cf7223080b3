"""CANTOR (Zha et al. 2019): weak supervision, the network, its training and its evaluation."""
