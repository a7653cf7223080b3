"""The built-in PDF extractor. `reader.read_pdf` is the way in."""
