"""The checks' names, and the option that commands share. Declaring them loads no library."""

from typing import Annotated, TypeAlias

from xliffeval.options import Inputs, Option

NUMBERS, TAGS, UNTRANSLATED = "numbers", "tags", "untranslated"
UNEDITED_FUZZY, GLOSSARY, INCONSISTENT = "unedited fuzzy", "glossary", "inconsistent"
CHECKS = (NUMBERS, TAGS, UNTRANSLATED, UNEDITED_FUZZY, GLOSSARY, INCONSISTENT)
"""The gravest first."""
OF_THE_TEXT = (NUMBERS, TAGS, UNTRANSLATED)
"""Those that need nothing but a source and its translation."""

GlossaryFiles: TypeAlias = Annotated[
    Inputs, Option("The terms to use and to avoid: TBX, MultiTerm XML, UTX or a table.")
]
