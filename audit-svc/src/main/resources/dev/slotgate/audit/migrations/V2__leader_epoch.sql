-- Null until a record of the partition has been read.
ALTER TABLE offsets ADD COLUMN leader_epoch INTEGER;
