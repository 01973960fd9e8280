CREATE TABLE ledger (created_at INTEGER NOT NULL);

-- The schemas of the events stored below, so that a later version reads them without the broker.
CREATE TABLE schemas (fingerprint INTEGER PRIMARY KEY, json TEXT NOT NULL);

-- Ids that are used up. A row without finished_at is claimed and running; one with neither decision nor result is
-- the other host service's.
CREATE TABLE requests (
    id          TEXT PRIMARY KEY,
    fingerprint TEXT NOT NULL,
    decision    BLOB,
    result      BLOB,
    finished_at INTEGER
);
CREATE INDEX requests_by_age ON requests (finished_at);

-- The submissions that wait for an unfinished request's result.
CREATE TABLE waiters (id TEXT NOT NULL, submission TEXT NOT NULL, attempt TEXT, PRIMARY KEY (id, submission))
    WITHOUT ROWID;

-- Submissions that were refused without using their id up. A redelivery must get the same answer.
CREATE TABLE declined (submission TEXT PRIMARY KEY, result BLOB NOT NULL, declined_at INTEGER NOT NULL);
CREATE INDEX declined_by_age ON declined (declined_at);

-- Cancels that overtook their launch. The owner is empty for a request that has none.
CREATE TABLE cancelled (id TEXT NOT NULL, owner TEXT NOT NULL, cancelled_at INTEGER NOT NULL, PRIMARY KEY (id, owner));

CREATE TABLE outbox (seq INTEGER PRIMARY KEY, topic TEXT NOT NULL, key TEXT NOT NULL, value BLOB, headers TEXT NOT NULL);
