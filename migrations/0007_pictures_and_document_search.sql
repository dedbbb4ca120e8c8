-- A chat's pictures. One keeps its id in a branch and in an archive, so the text that names it never changes.
CREATE TABLE pictures (
    thread_id uuid NOT NULL,
    id bigint NOT NULL,
    user_id uuid NOT NULL,
    name text NOT NULL,
    media_type text NOT NULL,
    size integer NOT NULL,
    hash bytea NOT NULL,
    PRIMARY KEY (thread_id, id),
    FOREIGN KEY (thread_id, user_id) REFERENCES threads (id, user_id) ON DELETE CASCADE,
    FOREIGN KEY (user_id, hash) REFERENCES files ON DELETE CASCADE
);
CREATE INDEX ix_pictures_file ON pictures (user_id, hash);
CALL protect('pictures');

-- A link to a markdown artifact now shows the charts that it embeds. Those made before go on showing none.
ALTER TABLE shares ADD shows_embeds boolean NOT NULL DEFAULT true;
UPDATE shares SET shows_embeds = false WHERE artifact_id IS NOT NULL;

-- The title follows the document until the user or a message settles it.
ALTER TABLE threads ADD titled_by_document boolean NOT NULL DEFAULT false;

-- Typing only clears this. The next search, or an idle moment, fills the two tables below.
ALTER TABLE documents ADD indexed boolean NOT NULL DEFAULT false;
CREATE INDEX ix_documents_unindexed ON documents (user_id) WHERE NOT indexed AND revision > 0;

CREATE TABLE document_words (
    thread_id uuid PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    user_id uuid NOT NULL,
    words tsvector NOT NULL,
    FOREIGN KEY (thread_id, user_id) REFERENCES threads (id, user_id) ON DELETE CASCADE
) WITH (toast_tuple_target = 8160);
ALTER TABLE document_words ALTER words SET STORAGE MAIN;
CREATE INDEX ix_document_words_user ON document_words (user_id, thread_id);
CALL protect('document_words');

-- As it was indexed, for the passages and thumbnails of a whole page at once. A blank document has no row.
CREATE TABLE document_texts (
    thread_id uuid PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    user_id uuid NOT NULL,
    title text NOT NULL,
    content text NOT NULL,
    FOREIGN KEY (thread_id, user_id) REFERENCES threads (id, user_id) ON DELETE CASCADE
);
CREATE INDEX ix_document_texts_user ON document_texts (user_id);
CALL protect('document_texts');

-- As in the third migration, so that a search reads the setting once and not for each row.
DO $$
DECLARE
    target text;
BEGIN
    FOREACH target IN ARRAY ARRAY['document_words', 'document_texts'] LOOP
        EXECUTE format(
            $own$ALTER POLICY %I ON %I USING (
                user_id = (SELECT nullif(current_setting('tandem.user_id', true), '')::uuid)
                OR (SELECT current_setting('tandem.system', true) = 'on'))$own$,
            target || '_select_own', target);
    END LOOP;
END $$;

-- Stored words lose their accents, as `search::folded` takes them off. Postgres can do that only in UTF-8.
CREATE FUNCTION folded(words tsvector) RETURNS tsvector LANGUAGE sql AS $$
    SELECT array_to_tsvector(array_remove(ARRAY(
        SELECT normalize(translate(
            replace(replace(replace(
                regexp_replace(normalize(word, NFD), '[\u0300-\u036f\u05b0-\u05bd\u064b-\u065f]', '', 'g'),
                'ß', 'ss'), 'æ', 'ae'), 'œ', 'oe'),
            'øłđıς', 'oldiσ'), NFC)
        FROM unnest(tsvector_to_array(words)) word), ''))
$$;
UPDATE threads SET title_words = folded(title_words) WHERE title_words::text ~ '[^ -~]' AND getdatabaseencoding() = 'UTF8';
UPDATE message_words SET words = folded(words) WHERE words::text ~ '[^ -~]' AND getdatabaseencoding() = 'UTF8';
UPDATE artifact_words SET words = folded(words) WHERE words::text ~ '[^ -~]' AND getdatabaseencoding() = 'UTF8';
DROP FUNCTION folded;
