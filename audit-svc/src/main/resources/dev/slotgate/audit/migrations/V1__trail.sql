-- Times are milliseconds since the epoch. Bodies are events in Avro's single-object encoding.

-- How far the topic has been read. It changes in the same transaction as the rows that were read.
CREATE TABLE offsets (
    topic_id    TEXT    NOT NULL,
    part        INTEGER PRIMARY KEY,
    next_offset INTEGER NOT NULL
) STRICT;

-- The schemas that bodies were written with, so that a later version reads them without the broker.
CREATE TABLE writer_schemas (
    fingerprint INTEGER PRIMARY KEY,
    json        TEXT NOT NULL
) STRICT;

-- The statements that make the indexes which a rebuild has put off until its end.
CREATE TABLE deferred_indexes (statement TEXT NOT NULL) STRICT;

CREATE TABLE denials (
    seq           INTEGER PRIMARY KEY,
    request_id    TEXT    NOT NULL,
    id            TEXT    NOT NULL,
    time          INTEGER NOT NULL,
    count         INTEGER NOT NULL,
    noise         INTEGER NOT NULL,
    user          TEXT,
    host          TEXT,
    code          TEXT    NOT NULL,
    resolved_path TEXT,
    written_path  TEXT, -- null where it equals resolved_path
    other_path    TEXT,
    body          BLOB    NOT NULL
) STRICT;
CREATE UNIQUE INDEX denials_by_request ON denials (request_id, id);
-- Noise leads each index, so that a search without it never steps over it.
CREATE INDEX denials_by_time ON denials (noise, time);
CREATE INDEX denials_by_user ON denials (noise, user, time);
CREATE INDEX denials_by_code ON denials (noise, code, time);
CREATE INDEX denials_by_resolved_path ON denials (noise, resolved_path, time) WHERE resolved_path IS NOT NULL;
CREATE INDEX denials_by_written_path ON denials (noise, written_path, time) WHERE written_path IS NOT NULL;
CREATE INDEX denials_by_other_path ON denials (noise, other_path, time) WHERE other_path IS NOT NULL;

-- One row for each decision about a request id, with what followed from it.
CREATE TABLE attempts (
    seq         INTEGER PRIMARY KEY,
    request_id  TEXT    NOT NULL,
    decision_id TEXT    NOT NULL,
    standing    INTEGER NOT NULL,
    tiebreak    INTEGER NOT NULL,
    decided     BLOB,
    enforced    BLOB,
    finished    BLOB
) STRICT;
CREATE UNIQUE INDEX attempts_by_decision ON attempts (request_id, decision_id);
CREATE INDEX attempts_by_standing ON attempts (request_id, standing, tiebreak);

-- One row for each request id, describing the attempt that stands for it.
CREATE TABLE requests (
    request_id TEXT PRIMARY KEY,
    attempt    INTEGER NOT NULL,
    time       INTEGER NOT NULL,
    last_heard INTEGER NOT NULL,
    user       TEXT,
    status     TEXT    NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX requests_by_time ON requests (time);
CREATE INDEX requests_by_user ON requests (user, time);
CREATE INDEX requests_by_status ON requests (status, time);
CREATE INDEX requests_by_last_heard ON requests (last_heard);

CREATE TABLE labels (
    request_id TEXT    NOT NULL,
    name       TEXT    NOT NULL,
    value      TEXT    NOT NULL,
    time       INTEGER NOT NULL,
    PRIMARY KEY (request_id, name)
) STRICT, WITHOUT ROWID;
CREATE INDEX labels_by_value ON labels (name, value, time);

CREATE TABLE attachments (
    request_id TEXT    NOT NULL,
    id         TEXT    NOT NULL,
    time       INTEGER NOT NULL,
    body       BLOB    NOT NULL,
    PRIMARY KEY (request_id, id)
) STRICT;
CREATE INDEX attachments_by_time ON attachments (time);
