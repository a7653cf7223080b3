"""The method of Färber, Albers and Schüber (2021), and the tables that compare it with the default models."""
