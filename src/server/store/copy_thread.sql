-- Copies the shown turns, messages and artifacts of thread $1, up to turn $2, into thread $3. Fresh ids
-- keep the order of the old ones, and what points at them follows. Gives each artifact with its copy.
-- A copy that stops at an earlier version than its original has no search words yet.
WITH line AS MATERIALIZED (
    SELECT turn FROM turns WHERE thread_id = $1 AND shown AND turn_index <= $2
), message_ids AS MATERIALIZED (
    SELECT id AS old, nextval(pg_get_serial_sequence('messages', 'id')) AS new
    FROM (SELECT id FROM messages JOIN line USING (turn) WHERE thread_id = $1 ORDER BY id) ordered
), artifact_ids AS MATERIALIZED (
    SELECT id AS old, nextval(pg_get_serial_sequence('artifacts', 'id')) AS new, version, is_latest
    FROM (
        SELECT a.id, max(v.version) AS version, max(v.version) = a.version AS is_latest
        FROM artifacts a JOIN artifact_versions v ON v.artifact_id = a.id
        WHERE a.thread_id = $1 AND NOT a.hidden AND v.turn_index <= $2 GROUP BY a.id ORDER BY a.id
    ) ordered
), dataset_ids AS MATERIALIZED (
    SELECT dataset_id AS old, nextval(pg_get_serial_sequence('datasets', 'id')) AS new, turn_index
    FROM (SELECT * FROM thread_datasets WHERE thread_id = $1 AND turn_index <= $2 ORDER BY dataset_id) ordered
), copied_turns AS (
    INSERT INTO turns (thread_id, turn, turn_index, parent, revision_before, brief_before, effects, space_id, author_id, status, error, design,
                       selection, report, seen, lease_until, started_at, finished_at)
    SELECT $3, turn, turn_index, parent, revision_before, brief_before, effects, space_id, asker(turns), status, error, design,
           coalesce(jsonb_set(selection, '{artifact_id}', to_jsonb(ids.new)), selection), report, seen, lease_until, started_at, finished_at
    FROM turns JOIN line USING (turn) LEFT JOIN artifact_ids ids ON ids.old = (selection ->> 'artifact_id')::bigint
    WHERE thread_id = $1
), copied_messages AS (
    INSERT INTO messages (id, thread_id, turn, space_id, role, text, reasoning, created_at, steps)
    SELECT message_ids.new, $3, turn, space_id, role, text, reasoning, created_at, (
        SELECT coalesce(jsonb_agg(
            coalesce(jsonb_set(step, '{artifact,id}', to_jsonb(ids.new)), step - 'artifact') ORDER BY nth), '[]')
        FROM jsonb_array_elements(steps) WITH ORDINALITY AS listed (step, nth)
        LEFT JOIN artifact_ids ids ON ids.old = (step #>> '{artifact,id}')::bigint)
    FROM messages JOIN message_ids ON message_ids.old = id
), copied_attachments AS (
    INSERT INTO attachments (message_id, space_id, name, media_type, hash)
    SELECT new, space_id, name, media_type, hash FROM attachments JOIN message_ids ON old = message_id ORDER BY id
), copied_pictures AS (
    INSERT INTO pictures SELECT $3, id, space_id, name, media_type, size, hash FROM pictures WHERE thread_id = $1
), copied_sources AS (
    INSERT INTO sources SELECT $3, id, space_id, name, hash, created_at FROM sources WHERE thread_id = $1
), copied_message_words AS (
    INSERT INTO message_words (message_id, space_id, words)
    SELECT new, space_id, words FROM message_words JOIN message_ids ON old = message_id
), copied_artifacts AS (
    INSERT INTO artifacts (id, thread_id, space_id, turn_index, artifact_type, title, language, version, origin_id,
                           written_title, created_at, updated_at, earlier_ids)
    SELECT ids.new, $3, a.space_id, a.turn_index, v.artifact_type, CASE WHEN is_latest THEN a.title ELSE v.title END,
           v.language, v.version, coalesce(a.origin_id, a.id), a.written_title, a.created_at, v.created_at, a.earlier_ids || a.id
    FROM artifact_ids ids JOIN artifacts a ON a.id = ids.old
    JOIN artifact_versions v ON v.artifact_id = a.id AND v.version = ids.version
), copied_versions AS (
    INSERT INTO artifact_versions (artifact_id, version, space_id, identity, artifact_type, payload, title, language, author, author_id,
                                   turn_index, turn, effect, message_id, ordinal, body_key, created_at)
    SELECT ids.new, v.version, space_id, identity, artifact_type,
           CASE WHEN target.new IS NOT NULL THEN jsonb_set(payload, '{replaces,artifact_id}', to_jsonb(target.new))
                WHEN source.id IS NOT NULL THEN jsonb_set(
                    jsonb_set(payload, '{source,dataset_id}', source.id), '{source,query,dataset_id}', source.id, false)
                ELSE payload END,
           title, language, author, author_id, turn_index, line.turn, CASE WHEN line.turn IS NOT NULL THEN effect END,
           message_ids.new, CASE WHEN line.turn IS NOT NULL THEN ordinal END, body_key, created_at
    FROM artifact_ids ids JOIN artifact_versions v ON v.artifact_id = ids.old AND v.version <= ids.version
    LEFT JOIN line ON line.turn = v.turn
    LEFT JOIN message_ids ON message_ids.old = v.message_id
    -- A set of options may be about a passage of another artifact.
    LEFT JOIN artifact_ids target ON target.old::text = payload #>> '{replaces,artifact_id}'
    LEFT JOIN (SELECT old::text AS was, to_jsonb(new) AS id FROM dataset_ids) source
        ON source.was = payload #>> '{source,dataset_id}' AND jsonb_typeof(payload #> '{source,query}') = 'object'
), copied_storage AS (
    INSERT INTO preview_storage SELECT new, space_id, items FROM preview_storage JOIN artifact_ids ON old = artifact_id
), copied_datasets AS (
    INSERT INTO datasets (id, space_id, name, upload_id, shape, hash, cells_id, earlier_ids)
    SELECT new, space_id, name, coalesce(upload_id, id), shape, hash, cells_id, earlier_ids || id
    FROM datasets JOIN dataset_ids ON old = id
), attached_datasets AS (
    INSERT INTO thread_datasets SELECT $3, new, space_id, turn_index FROM dataset_ids JOIN datasets ON id = old
), copied_artifact_words AS (
    INSERT INTO artifact_words (artifact_id, space_id, words)
    SELECT new, space_id, words FROM artifact_words JOIN artifact_ids ON old = artifact_id WHERE is_latest
)
SELECT old, new, is_latest FROM artifact_ids
