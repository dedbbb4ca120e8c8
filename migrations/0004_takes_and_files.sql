-- Takes as lines of turns in one thread, saves by id, and files stored once.

-- The takes of earlier releases were threads, and become ordinary branches. First each link is given what
-- it shows now, since it no longer follows its chat from one thread to another.
UPDATE shares s SET thread_id = shown.thread_id, artifact_id = shown.artifact_id
FROM shares own CROSS JOIN share_target(own) shown WHERE own.id = s.id;
DROP FUNCTION share_target;

WITH takes AS (
    SELECT id, row_number() OVER (PARTITION BY coalesce(retake_in, id) ORDER BY created_at, id) AS nth,
           row_number() OVER (PARTITION BY coalesce(retake_in, id) ORDER BY updated_at DESC, id) = 1 AS is_latest
    FROM threads WHERE NOT deleted
)
UPDATE threads t SET
    pinned = pinned AND is_latest,
    title = CASE WHEN nth > 1 THEN left(coalesce(title, 'New chat'), 240) || ' (take ' || nth || ')' ELSE title END
FROM takes WHERE takes.id = t.id AND (nth > 1 OR NOT is_latest);
ALTER TABLE threads DROP retake_in;

-- `turn` names a turn for good, and `turn_index` is its place in its line. Turns with one `parent` (0 for
-- the first) are takes of each other, and one of them is `chosen`. The chat shows the line of chosen ones.
ALTER TABLE turns RENAME turn_index TO turn;
ALTER TABLE messages RENAME turn_index TO turn;
ALTER TABLE turns
    ADD turn_index integer,
    ADD parent integer,
    ADD chosen boolean NOT NULL DEFAULT true,
    ADD shown boolean NOT NULL DEFAULT true,
    ADD reworded boolean NOT NULL DEFAULT false, -- its question is not that of the take that it replaced
    -- The workspace just before it. A change of take moves this, so each thread has its own copy.
    ADD revision_before integer,
    ADD brief_before jsonb,
    -- What it did to the document and the brief, or while it is hidden, what undid that.
    ADD effects jsonb NOT NULL DEFAULT '{}';

UPDATE turns t SET turn_index = turn, parent = turn - 1, (revision_before, brief_before) = (
    SELECT revision, brief FROM lineage(t.thread_id) line JOIN snapshots s USING (thread_id)
    WHERE s.turn_index = t.turn - 1 AND s.turn_index < line.last_turn);
DROP TABLE snapshots;
ALTER TABLE turns
    ALTER turn_index SET NOT NULL, ALTER parent SET NOT NULL,
    ALTER revision_before SET NOT NULL, ALTER brief_before SET NOT NULL;
CREATE UNIQUE INDEX ix_turns_shown ON turns (thread_id, turn_index) WHERE shown;
CREATE INDEX ix_turns_takes ON turns (thread_id, parent);

-- Where a turn stands among its takes, or null if it is the only one.
CREATE FUNCTION takes_of(t turns) RETURNS jsonb LANGUAGE sql STABLE
RETURN (
    SELECT jsonb_build_object('take', count(*) FILTER (WHERE turn <= t.turn), 'count', count(*), 'reworded', bool_or(reworded))
    FROM turns WHERE thread_id = t.thread_id AND parent = t.parent HAVING count(*) > 1);

-- Earlier releases did not tell a turn's writes from a script's, so go by when they were made.
UPDATE turns t SET effects = jsonb_build_object('revisions', ARRAY(
    SELECT r.revision FROM lineage(t.thread_id) line JOIN document_revisions r USING (thread_id)
    WHERE r.revision > t.revision_before AND r.revision <= line.last_revision AND r.turn_index = t.turn
      AND r.author = 'agent' AND r.cause IS NULL AND r.created_at <= coalesce(t.finished_at, 'infinity')
    ORDER BY r.revision))
WHERE EXISTS (SELECT FROM messages m WHERE (m.thread_id, m.turn) = (t.thread_id, t.turn) AND m.steps <> '[]');

CREATE OR REPLACE FUNCTION store_reply_chunks(
    user_ids uuid[], thread_ids uuid[], turn_indexes integer[],
    text_ends integer[], reasoning_ends integer[], texts text[], reasonings text[]
) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    FOR i IN 1 .. cardinality(user_ids) LOOP
        PERFORM set_config('tandem.user_id', user_ids[i]::text, true);
        INSERT INTO reply_chunks
        SELECT thread_id, user_id, text_ends[i], reasoning_ends[i], texts[i], reasonings[i]
        FROM turns
        WHERE thread_id = thread_ids[i] AND turn = turn_indexes[i] AND status = 'running'
        ON CONFLICT DO NOTHING;
    END LOOP;
END $$;

-- An artifact that only a hidden take made is hidden with it.
ALTER TABLE artifacts ADD hidden boolean NOT NULL DEFAULT false;
ALTER TABLE artifact_versions
    ADD turn integer, -- that wrote it; null for a person's or a script's
    -- Set while it is what that turn has done to the artifact, or what undid that. The next change of take reverses it.
    ADD effect text CHECK (effect IN ('done', 'undone'));
UPDATE artifact_versions v SET turn = m.turn, effect = 'done' FROM messages m WHERE m.id = v.message_id;
UPDATE artifact_versions v SET turn = m.turn, effect = 'done' FROM messages m, jsonb_array_elements(m.steps) step
WHERE (v.artifact_id, v.version) = ((step #>> '{artifact,id}')::bigint, (step #>> '{artifact,version}')::integer);

-- A revision's turn now follows from the turns' `revision_before`.
ALTER TABLE document_revisions
    DROP turn_index,
    DROP CONSTRAINT document_revisions_cause_check,
    ADD CHECK (cause IN ('undo', 'restore', 'pick', 'branch', 'take')),
    ADD typed boolean NOT NULL DEFAULT false, -- the writer's own splices, and not worked out from a whole text
    ADD save_id text,
    ADD restores integer, -- the revision whose words it brings back, with their authors
    ADD removed integer NOT NULL DEFAULT 0, -- in bytes, so that the history need not read the splices
    ADD inserted integer NOT NULL DEFAULT 0;
UPDATE document_revisions SET (removed, inserted) = (
    SELECT coalesce(sum((splice ->> 'remove')::integer), 0), coalesce(sum(octet_length(splice ->> 'insert')), 0)
    FROM jsonb_array_elements(splices) splice);
CREATE UNIQUE INDEX ix_document_revisions_save ON document_revisions (thread_id, save_id) WHERE save_id IS NOT NULL;

-- New with each revision, so that a text kept in memory can be told from that of a rolled-back write.
ALTER TABLE documents ADD stamp uuid NOT NULL DEFAULT gen_random_uuid();

-- A user's bytes, once, by their SHA-256. A file goes when nothing refers to it.
CREATE TABLE files (
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    hash bytea NOT NULL,
    PRIMARY KEY (user_id, hash)
);
CALL protect('files');

CREATE TABLE file_parts (
    user_id uuid NOT NULL,
    hash bytea NOT NULL,
    part integer NOT NULL,
    bytes bytea COMPRESSION lz4 NOT NULL,
    PRIMARY KEY (user_id, hash, part),
    FOREIGN KEY (user_id, hash) REFERENCES files ON DELETE CASCADE
);
CALL protect('file_parts');

ALTER TABLE attachments ADD hash bytea;
UPDATE attachments SET hash = sha256(bytes);
ALTER TABLE datasets ADD hash bytea;
UPDATE datasets SET hash = (
    SELECT sha256(coalesce(string_agg(bytes, '' ORDER BY part), '')) FROM dataset_parts WHERE dataset_id = id);

INSERT INTO files SELECT user_id, hash FROM attachments UNION SELECT user_id, hash FROM datasets;
INSERT INTO file_parts
SELECT user_id, hash, 0, bytes FROM attachments WHERE id IN (SELECT min(id) FROM attachments GROUP BY user_id, hash);
INSERT INTO file_parts
SELECT d.user_id, d.hash, p.part, p.bytes FROM datasets d JOIN dataset_parts p ON p.dataset_id = d.id
WHERE d.id IN (SELECT min(id) FROM datasets GROUP BY user_id, hash)
  AND NOT EXISTS (SELECT FROM attachments a WHERE (a.user_id, a.hash) = (d.user_id, d.hash));
DROP TABLE dataset_parts;

ALTER TABLE attachments DROP bytes, ALTER hash SET NOT NULL, ADD FOREIGN KEY (user_id, hash) REFERENCES files ON DELETE CASCADE;
ALTER TABLE datasets ALTER hash SET NOT NULL, ADD FOREIGN KEY (user_id, hash) REFERENCES files ON DELETE CASCADE;
CREATE INDEX ix_attachments_file ON attachments (user_id, hash);
CREATE INDEX ix_datasets_file ON datasets (user_id, hash);
