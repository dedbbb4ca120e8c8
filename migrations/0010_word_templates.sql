CREATE TABLE word_templates (
    space_id uuid PRIMARY KEY REFERENCES spaces ON DELETE CASCADE,
    name text NOT NULL,
    bytes bytea NOT NULL
);
CALL protect_work('word_templates');
