"""One node per thing, across papers. Private."""
