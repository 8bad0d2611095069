"""The columns that many results share, each explained once."""

from xliffeval.result import Column

_DECLARED = (
    Column("file", "File", "file"),
    Column("document", "Document", "file"),
    Column("id", "Id", "label"),
    Column("source_lang", "Source language", "label"),
    Column("target_lang", "Target language", "label"),
    Column("source", "Source", "text"),
    Column("suggestion", "Suggestion", "text"),
    Column("target", "Post-edit", "text"),
    Column("tags", "Tags", "text"),
    Column("comments", "Comments", "text"),
    Column("reviewed_target", "Reviewed text", "text"),
    Column("reviewed_tags", "Reviewed tags", "text"),
    Column("tm", "TM", "file"),
    Column("origin", "Origin", "label"),
    Column("status", "Status", "label"),
    Column("engine", "Engine", "label"),
    Column("domain", "Domain", "label"),
    Column("language_pair", "Language pair", "label"),
    Column("criterion", "Criterion", "label"),
    Column("category", "Category", "label"),
    Column("severity", "Severity", "label"),
    Column("relation", "Relation", "label"),
    Column("step", "Step", "label"),
    Column("currency", "Currency", "label"),
    Column("translator", "Translator", "person"),
    Column("vendor", "Vendor", "person"),
    Column("rater", "Rater", "person"),
    Column("band", "Band", "label", help="The TM match rate, MT, or scratch for no suggestion."),
    Column("match", "Match", help="The TM match rate that the CAT tool gave."),
    Column("qe", "QE", digits=2, help="Predicted MT quality, 0 to 1. Higher is better."),
    Column("segments", "Segments"),
    Column("words", "Words", help="Source words."),
    Column("seconds", "Seconds", digits=1, help="The translator's editing time."),
    Column("review_seconds", "Review seconds", digits=1, help="Other people's editing time."),
    Column("hours", "Hours", digits=2),
    Column("wph", "Words/h", help="Source words per hour of editing. Higher is faster."),
    Column("gain", "Gain", "percent", 1, "Extra words per hour over scratch. Higher is better."),
    Column("fms", "FMS", digits=1, help="Fuzzy match score. Higher is less editing; 100 is none."),
    Column("ter", "TER", digits=1, help="Word edits and moves per 100 words. Lower is better."),
    Column("wer", "WER", digits=1, help="Word edits per 100 words. Lower is better."),
    Column("bleu", "BLEU", digits=1, help="Shared word sequences, 0 to 100. Higher is better."),
    Column("chrf", "chrF", digits=1, help="Shared letter sequences, 0 to 100. Higher is better."),
    Column("pem", "PEM", digits=1, help="Percent of characters kept. Higher is less editing."),
    Column("edit_distance", "Edit distance", help="Characters edited. Lower is less editing."),
    Column("tag_edits", "Tag edits", help="Inline tags edited. Lower is less editing."),
)

COLUMNS = {column.key: column for column in _DECLARED}


def columns_for(*keys: str) -> list[Column]:
    """The glossary's columns; any other key is taken for a label of the user's own."""
    return [
        COLUMNS.get(key) or Column(key, key.replace("_", " ").capitalize(), "label") for key in keys
    ]
