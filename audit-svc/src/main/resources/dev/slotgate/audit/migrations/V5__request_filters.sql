-- The code is empty for a request that has none. It is null in older rows, until the store has filled both in from their events.
ALTER TABLE requests ADD COLUMN host TEXT;
ALTER TABLE requests ADD COLUMN code TEXT;
CREATE INDEX requests_by_host ON requests (host, time);
CREATE INDEX requests_by_code ON requests (code, time);
