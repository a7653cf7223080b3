"""LaTeX source to a Draft: files -> tokens -> macros expanded -> a tree -> text as it would be printed."""
