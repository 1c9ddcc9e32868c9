"""The tables. To change them, append a migration: never edit one that has been released.

What is searched is a column. The rest is a sealed JSON document, in the last column.
"""

RECORDS = (
    (
        "CREATE TABLE people (id TEXT PRIMARY KEY, patient TEXT NOT NULL UNIQUE, document BLOB NOT NULL)",
        "CREATE TABLE settings (owner TEXT PRIMARY KEY, document BLOB NOT NULL)",
        "CREATE TABLE exercises (id TEXT PRIMARY KEY, document BLOB NOT NULL)",
        """CREATE TABLE programmes (
            person TEXT NOT NULL REFERENCES people,
            fingerprint TEXT NOT NULL,
            taken TEXT NOT NULL,  -- in UTC; empty while the patient is not known to have it
            edition BLOB NOT NULL,
            document BLOB NOT NULL,
            PRIMARY KEY (person, taken, fingerprint))""",
        """CREATE TABLE sessions (
            id TEXT PRIMARY KEY,
            person TEXT NOT NULL REFERENCES people,
            day TEXT NOT NULL CHECK (day IS date(day)),  -- the patient's own date as it began
            started REAL NOT NULL,  -- Unix time
            unreviewed INTEGER NOT NULL,  -- the gravity of its worst alert, until the therapist has seen it
            shares BLOB NOT NULL,
            summary BLOB NOT NULL,
            document BLOB NOT NULL)""",
        "CREATE INDEX sessions_by_day ON sessions (person, day, started, shares)",
        "CREATE INDEX sessions_unreviewed ON sessions (person, unreviewed, day) WHERE unreviewed",
    ),
)

REPLAYS = (
    (
        """CREATE TABLE replays (
            session TEXT NOT NULL,
            attempt INTEGER NOT NULL,
            person TEXT NOT NULL,
            poses BLOB NOT NULL,
            PRIMARY KEY (session, attempt))""",
        "CREATE INDEX replays_by_person ON replays (person)",
    ),
)
