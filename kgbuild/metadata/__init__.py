"""What the user's bibliographies and spreadsheets say about the papers. Private."""
