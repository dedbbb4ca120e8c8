-- A link is found by its secret's hash. The copy that its owner sees again is sealed with the key in the data
-- folder. SQL has no such key, so the app seals each earlier `secret` as it starts, and then clears it.
ALTER TABLE shares
    ADD secret_hash bytea UNIQUE,
    ADD sealed bytea,
    ADD titles jsonb NOT NULL DEFAULT '{}', -- for a pinned link, the names that its artifacts had, by their ids
    ALTER secret DROP NOT NULL;
UPDATE shares SET secret_hash = sha256(convert_to(secret, 'UTF8'));
ALTER TABLE shares ALTER secret_hash SET NOT NULL;

-- The browsers that have signed in to an account, by the hash of a cookie. Their wrong passwords are counted
-- apart from a stranger's.
CREATE TABLE browsers (
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    secret_hash bytea NOT NULL,
    seen_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (user_id, secret_hash)
);
CALL protect('browsers');
