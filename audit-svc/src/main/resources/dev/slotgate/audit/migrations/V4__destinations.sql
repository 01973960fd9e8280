-- The two parts of a denial's destination. A lookup has no port, and no earlier denial has either.
ALTER TABLE denials ADD COLUMN destination_host TEXT;
ALTER TABLE denials ADD COLUMN destination_port INTEGER;
CREATE INDEX denials_by_destination ON denials (noise, destination_host, time) WHERE destination_host IS NOT NULL;
