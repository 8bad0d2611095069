"""Invented Trados TMs, with the tables and columns that the reader uses."""

import sqlite3
from contextlib import closing
from xml.sax.saxutils import escape

SCHEMA = """
CREATE TABLE translation_memories(id INTEGER PRIMARY KEY, name, source_language, target_language);
CREATE TABLE translation_units(id INTEGER PRIMARY KEY, source_segment, target_segment,
    creation_date, creation_user, change_date, change_user, last_used_date, last_used_user,
    usage_counter, flags);
CREATE TABLE translation_unit_contexts(translation_unit_id, left_source_context,
    left_target_context);
CREATE TABLE attributes(id INTEGER PRIMARY KEY, name, type);
CREATE TABLE string_attributes(translation_unit_id, attribute_id, value);
CREATE TABLE picklist_values(id INTEGER PRIMARY KEY, attribute_id, value);
CREATE TABLE picklist_attributes(translation_unit_id, picklist_value_id);
INSERT INTO translation_memories VALUES (1, 'Kettles', 'en-US', 'de-DE');
INSERT INTO attributes VALUES (1, 'Client', 2), (2, 'Status', 4);
INSERT INTO picklist_values VALUES (7, 2, 'Old'), (8, 2, 'New');
"""
STAMPS = ("2025-01-02 09:00:00", "anna", "2025-03-04 10:30:00", "ben", "2025-05-06 11:00:00", "cem")
TRANSLATED = 1 + (2 << 16)


def tag(kind, anchor, id, more=""):
    link = 0 if kind == "End" else anchor
    return (
        f"<Tag><Type>{kind}</Type><Anchor>{anchor}</Anchor>"
        f"<AlignmentAnchor>{link}</AlignmentAnchor><TagID>{id}</TagID>{more}</Tag>"
    )


def segment(*runs):
    parts = (
        r if r.startswith("<Tag>") else f"<Text><Value>{escape(r)}</Value></Text>" for r in runs
    )
    return (
        '<Segment xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">'
        f"<Elements>{''.join(parts)}</Elements><CultureName>xx</CultureName></Segment>"
    )


def write(path, units):
    """Each unit is its two segments and its flags. All have a context and both fields."""
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(SCHEMA)
        database.executemany(
            "INSERT INTO translation_units VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, 3, ?)",
            ((source, target, *STAMPS, flags) for source, target, flags in units),
        )
        for table, values in (
            ("translation_unit_contexts", "-id * 1000000007000000, id * 9000000011"),
            ("string_attributes", "1, 'A & B'"),
            ("picklist_attributes", "8"),
        ):
            database.execute(f"INSERT INTO {table} SELECT id, {values} FROM translation_units")
    return path
