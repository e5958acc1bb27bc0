-- How far each projection has read each of its streams. It moves in the same transaction as the rows.
CREATE TABLE positions (
    projection text NOT NULL,
    stream text NOT NULL,
    sequence bigint NOT NULL DEFAULT 0,
    checksum bigint,
    -- Why the next entry cannot be read, while that is so.
    failure text,
    PRIMARY KEY (projection, stream)
);
