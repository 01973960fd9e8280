-- One index for each choice of user, host and code, so that a search steps over no row that it does not return.
CREATE INDEX denials_by_host ON denials (noise, host, time);
CREATE INDEX denials_by_host_code ON denials (noise, host, code, time);
CREATE INDEX denials_by_user_host ON denials (noise, user, host, time);
CREATE INDEX denials_by_user_code ON denials (noise, user, code, time);
CREATE INDEX denials_by_user_host_code ON denials (noise, user, host, code, time);

-- Each denial once for each of its labels, in the order of a search.
CREATE TABLE denial_labels (
    name       TEXT    NOT NULL,
    value      TEXT    NOT NULL,
    noise      INTEGER NOT NULL,
    time       INTEGER NOT NULL,
    request_id TEXT    NOT NULL,
    seq        INTEGER NOT NULL,
    PRIMARY KEY (name, value, noise, time, request_id, seq)
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX denial_labels_by_denial ON denial_labels (seq, name);

INSERT INTO denial_labels
SELECT name, value, noise, denials.time, request_id, seq FROM denials JOIN labels USING (request_id);

CREATE TRIGGER denial_moves AFTER UPDATE OF time ON denials WHEN new.time <> old.time BEGIN
    UPDATE denial_labels SET time = new.time WHERE seq = old.seq;
END;
CREATE TRIGGER denial_goes AFTER DELETE ON denials BEGIN
    DELETE FROM denial_labels WHERE seq = old.seq;
END;
