-- The launch that a request was sent to run within. No earlier request has one.
ALTER TABLE requests ADD COLUMN within TEXT;
CREATE INDEX requests_by_within ON requests (within, time) WHERE within IS NOT NULL;
