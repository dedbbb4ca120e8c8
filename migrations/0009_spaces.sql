-- Work belongs to a space. Each person has one with their own id, so stored rows keep their values. A project is a
-- space with members.

CREATE TABLE spaces (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    person uuid UNIQUE REFERENCES users ON DELETE CASCADE CHECK (person = id), -- null for a project
    name text NOT NULL DEFAULT '',
    instructions text NOT NULL DEFAULT ''
);

CREATE TABLE members (
    space_id uuid NOT NULL REFERENCES spaces ON DELETE CASCADE,
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    role text NOT NULL CHECK (role IN ('commenter', 'editor', 'owner')),
    joined_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (space_id, user_id)
);
CREATE INDEX ix_members_user ON members (user_id);

INSERT INTO spaces (id, person) SELECT id, id FROM users;
INSERT INTO members SELECT id, id, 'owner' FROM users;

CREATE FUNCTION give_own_space() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO spaces (id, person) VALUES (NEW.id, NEW.id);
    INSERT INTO members VALUES (NEW.id, NEW.id, 'owner');
    RETURN NULL;
END $$;
CREATE TRIGGER users_have_a_space AFTER INSERT ON users FOR EACH ROW EXECUTE FUNCTION give_own_space();

-- A transaction starts with `enter`, which looks up the actor's spaces once. Policies compare with what it found.
CREATE FUNCTION enter(actor uuid, only_in uuid) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM set_config('tandem.user_id', actor::text, true);
    PERFORM set_config('tandem.as_commenter', coalesce(array_agg(space_id), '{}')::text, true),
            set_config('tandem.as_editor', coalesce(array_agg(space_id) FILTER (WHERE role <> 'commenter'), '{}')::text, true),
            set_config('tandem.as_owner', coalesce(array_agg(space_id) FILTER (WHERE role = 'owner'), '{}')::text, true)
    FROM members WHERE user_id = actor AND space_id = coalesce(only_in, space_id);
END $$;

-- For the server's own upkeep of one space, such as ending the turn of someone who has been removed.
CREATE FUNCTION enter_for_upkeep(actor uuid, space uuid) RETURNS text LANGUAGE sql
RETURN set_config('tandem.user_id', actor::text, true) || set_config('tandem.as_commenter', ARRAY[space]::text, true)
    || set_config('tandem.as_editor', ARRAY[space]::text, true);

CREATE FUNCTION actor() RETURNS uuid LANGUAGE sql STABLE
RETURN nullif(current_setting('tandem.user_id', true), '')::uuid;

CREATE FUNCTION is_system() RETURNS boolean LANGUAGE sql STABLE RETURN current_setting('tandem.system', true) = 'on';

-- The spaces in which the actor has at least this role.
CREATE FUNCTION reach(role text) RETURNS uuid[] LANGUAGE sql STABLE
RETURN nullif(current_setting('tandem.as_' || role, true), '')::uuid[];

CREATE FUNCTION role_in(space uuid) RETURNS text LANGUAGE sql STABLE
RETURN CASE WHEN space = ANY(reach('owner')) THEN 'owner' WHEN space = ANY(reach('editor')) THEN 'editor' ELSE 'commenter' END;

-- Gives a table its four policies. In a rule, a role in braces means that the actor has it in the row's space. The
-- subqueries make that one lookup for a statement. A member's refused update is an error, and not passed over.
CREATE PROCEDURE protect_work(
    target text, inserts text DEFAULT '{editor}', updates text DEFAULT '{editor}', deletes text DEFAULT '{editor}',
    reads text DEFAULT '{commenter}', space text DEFAULT 'space_id'
) LANGUAGE plpgsql AS $$
DECLARE
    rules text[] := ARRAY[reads, inserts, updates, deletes];
    verb text;
BEGIN
    FOR nth IN 1 .. 4 LOOP
        rules[nth] := regexp_replace(rules[nth], '\{(\w+)\}', space || $has$ = ANY((SELECT reach('\1'))::uuid[])$has$, 'g')
            || ' OR (SELECT is_system())';
    END LOOP;
    FOREACH verb IN ARRAY ARRAY['select', 'insert', 'update', 'delete'] LOOP
        EXECUTE format('DROP POLICY IF EXISTS %I ON %I', target || '_' || verb || '_own', target);
    END LOOP;
    EXECUTE format('ALTER TABLE %I ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY', target);
    EXECUTE format('CREATE POLICY %I ON %I FOR SELECT USING (%s)', target || '_select_own', target, rules[1]);
    EXECUTE format('CREATE POLICY %I ON %I FOR INSERT WITH CHECK (%s)', target || '_insert_own', target, rules[2]);
    EXECUTE format('CREATE POLICY %I ON %I FOR UPDATE USING (%s) WITH CHECK (%s)', target || '_update_own', target, rules[1], rules[3]);
    EXECUTE format('CREATE POLICY %I ON %I FOR DELETE USING (%s)', target || '_delete_own', target, rules[4]);
END $$;

-- For the columns that need a higher role than the rest of their row.
CREATE FUNCTION require_role() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF row_security_active(TG_RELID)
       AND (is_system() OR OLD.space_id = ANY(reach(TG_ARGV[0])) AND NEW.space_id = ANY(reach('editor'))) IS NOT TRUE THEN
        RAISE insufficient_privilege;
    END IF;
    RETURN NEW;
END $$;

-- All that is not part of an account is work. Its rows follow their thread when that moves to another space.
DO $$
DECLARE
    work text[] := ARRAY(
        SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema() AND tablename NOT IN (
            '_sqlx_migrations', 'users', 'sessions', 'api_tokens', 'models', 'invites', 'browsers', 'spaces', 'members'));
    target text;
    link record;
BEGIN
    FOREACH target IN ARRAY work LOOP
        EXECUTE format('ALTER TABLE %I RENAME user_id TO space_id', target);
        CALL protect_work(target);
    END LOOP;
    FOR link IN
        SELECT conname, conrelid::regclass::text AS child, confrelid::regclass::text AS parent, pg_get_constraintdef(oid) AS rule
        FROM pg_constraint WHERE contype = 'f' AND conrelid <> confrelid AND conrelid::regclass::text = ANY(work)
          AND confrelid::regclass::text IN ('users', 'threads', 'messages', 'artifacts', 'datasets')
    LOOP
        EXECUTE format(
            'ALTER TABLE %1$I DROP CONSTRAINT %2$I, ADD CONSTRAINT %2$I %3$s', link.child, link.conname,
            CASE link.parent WHEN 'users' THEN 'FOREIGN KEY (space_id) REFERENCES spaces ON DELETE CASCADE'
                             ELSE link.rule || ' ON UPDATE CASCADE DEFERRABLE' END);
    END LOOP;
END $$;

-- A project is made on the system path, since it has no member until then.
CALL protect_work('spaces', inserts => 'false', deletes => '{owner} AND person IS NULL', space => 'id');
CALL protect_work(
    'members', reads => '{commenter} OR user_id = (SELECT actor())', inserts => '{owner} AND space_id <> actor()',
    updates => '{owner} AND space_id <> actor()', deletes => '({owner} OR user_id = actor()) AND space_id <> actor()');

CREATE FUNCTION keep_an_owner() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    was text := coalesce(current_setting('tandem.system', true), '');
BEGIN
    PERFORM set_config('tandem.system', 'on', true);
    -- The lock keeps two owners from leaving at once.
    PERFORM FROM spaces WHERE id = OLD.space_id FOR NO KEY UPDATE;
    IF FOUND AND NOT EXISTS (SELECT FROM members WHERE space_id = OLD.space_id AND role = 'owner') THEN
        RAISE check_violation USING CONSTRAINT = 'members_keep_an_owner';
    END IF;
    PERFORM set_config('tandem.system', was, true);
    RETURN NULL;
END $$;
CREATE TRIGGER members_keep_an_owner AFTER UPDATE OR DELETE ON members
    FOR EACH ROW WHEN (OLD.role = 'owner' AND OLD.space_id <> OLD.user_id) EXECUTE FUNCTION keep_an_owner();

-- To comment, any member takes the thread's lock, adds events and anchors a passage. The thread with a project's own
-- id is its shelf, which holds the sources and datasets for all of its chats, and nothing else.
CALL protect_work('threads', updates => '{commenter}', deletes => '{owner}');
CREATE TRIGGER threads_edited BEFORE UPDATE OF title, title_words, titled_by_document, pinned, last_turn, brief ON threads
    FOR EACH ROW EXECUTE FUNCTION require_role('editor');
CREATE TRIGGER threads_moved_or_deleted
    BEFORE UPDATE OF id, space_id, deleted, parent_id, root_id, branched_at_turn, branched_at_revision, imported_from ON threads
    FOR EACH ROW EXECUTE FUNCTION require_role('owner');
CALL protect_work('events', inserts => '{commenter}');
ALTER TABLE documents ADD anchors jsonb NOT NULL DEFAULT '[]'; -- where each comment's passage is
CALL protect_work('documents', updates => '{commenter}');
CREATE TRIGGER documents_edited BEFORE UPDATE OF thread_id, revision, pending, offers, stamp, indexed ON documents
    FOR EACH ROW EXECUTE FUNCTION require_role('editor');

-- A link goes with its maker's membership.
ALTER TABLE shares ADD user_id uuid;
UPDATE shares SET user_id = space_id;
ALTER TABLE shares ALTER user_id SET NOT NULL, ADD FOREIGN KEY (space_id, user_id) REFERENCES members ON DELETE CASCADE;
CALL protect_work(
    'shares', inserts => '{editor} AND user_id = actor()', updates => '{owner}', deletes => '{owner} OR {editor} AND user_id = actor()');

-- `author_id` is who wrote it, or had the model write it. Null is the person whose space it is.
ALTER TABLE turns ADD author_id uuid;
ALTER TABLE document_revisions ADD author_id uuid;
ALTER TABLE artifact_versions ADD author_id uuid;

ALTER TABLE users ADD name text; -- without one, the start of the email

-- What a space knows of its members and of its work's authors. It outlasts a membership, but not an account. The
-- authors in an imported archive have no account, and no email.
CREATE TABLE names (
    space_id uuid NOT NULL REFERENCES spaces ON DELETE CASCADE,
    id uuid NOT NULL,
    name text NOT NULL,
    email text,
    PRIMARY KEY (space_id, id)
);
CREATE INDEX ix_names_person ON names (id);
CALL protect_work('names', updates => '{owner}', deletes => '{owner}');

CREATE FUNCTION person(space uuid, author uuid) RETURNS jsonb LANGUAGE sql STABLE STRICT
RETURN jsonb_build_object(
    'id', author, 'name', coalesce((SELECT name FROM names WHERE (space_id, id) = (space, author)), 'A deleted account'));

-- A comment, or with a parent a reply to one. Either may suggest a text in place of the one that it `replaces`.
CREATE TABLE comments (
    id bigint GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY,
    thread_id uuid NOT NULL,
    space_id uuid NOT NULL,
    parent_id bigint,
    author text NOT NULL CHECK (author IN ('user', 'agent')),
    author_id uuid,
    text text NOT NULL,
    quote text NOT NULL DEFAULT '', -- the passage as it was
    suggestion text,
    replaces text CHECK ((replaces IS NULL) = (suggestion IS NULL)),
    outcome text CHECK (outcome IN ('accepted', 'rejected')),
    resolved boolean NOT NULL DEFAULT false,
    edited boolean NOT NULL DEFAULT false,
    lease_until timestamptz, -- renewed while the model is still to write it
    error text,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    UNIQUE (id, thread_id),
    FOREIGN KEY (parent_id, thread_id) REFERENCES comments (id, thread_id) ON DELETE CASCADE,
    FOREIGN KEY (thread_id, space_id) REFERENCES threads (id, space_id) ON DELETE CASCADE ON UPDATE CASCADE DEFERRABLE
);
CREATE INDEX ix_comments_thread ON comments (thread_id);
CREATE INDEX ix_comments_parent ON comments (parent_id) WHERE parent_id IS NOT NULL;
CREATE INDEX ix_comments_awaited ON comments (lease_until) WHERE lease_until IS NOT NULL;
CALL protect_work(
    'comments', inserts => $$space_id = actor() OR author_id = actor() AND ({editor} OR {commenter} AND author = 'user')$$,
    updates => '{commenter}', deletes => $${owner} OR {editor} AND author = 'agent' OR {commenter} AND author_id = actor()$$);
CREATE TRIGGER comments_decided BEFORE UPDATE OF outcome, lease_until, error, author, author_id ON comments
    FOR EACH ROW EXECUTE FUNCTION require_role('editor');
CREATE TRIGGER comments_of_the_model BEFORE UPDATE OF text, quote, suggestion, replaces ON comments
    FOR EACH ROW WHEN (OLD.author = 'agent') EXECUTE FUNCTION require_role('editor');
CREATE TRIGGER comments_of_others BEFORE UPDATE OF text, quote, suggestion, replaces ON comments
    FOR EACH ROW WHEN (OLD.author = 'user' AND OLD.author_id <> actor()) EXECUTE FUNCTION require_role('nobody');

-- Each member's inbox. A notice with no comment says that they were added.
CREATE TABLE notices (
    id bigint GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY,
    space_id uuid NOT NULL,
    user_id uuid NOT NULL,
    kind text NOT NULL,
    comment_id bigint REFERENCES comments ON DELETE CASCADE,
    author_id uuid, -- null for the model
    seen boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT now(),
    FOREIGN KEY (space_id, user_id) REFERENCES members ON DELETE CASCADE
);
CREATE INDEX ix_notices_user ON notices (user_id, id);
CREATE INDEX ix_notices_comment ON notices (comment_id);
CALL protect_work(
    'notices', reads => '{commenter} AND user_id = actor()', inserts => '{commenter}',
    updates => '{commenter} AND user_id = actor()', deletes => '{commenter} AND user_id = actor()');

-- Messages that were sent while a turn ran. The request is JSON as text, with its attachments.
CREATE TABLE waiting_messages (
    id bigint GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY,
    thread_id uuid NOT NULL,
    space_id uuid NOT NULL,
    user_id uuid NOT NULL,
    text text NOT NULL,
    files text[] NOT NULL,
    request text COMPRESSION lz4 NOT NULL,
    error text, -- why it could not be sent
    FOREIGN KEY (thread_id, space_id) REFERENCES threads (id, space_id) ON DELETE CASCADE ON UPDATE CASCADE DEFERRABLE,
    FOREIGN KEY (space_id, user_id) REFERENCES members ON DELETE CASCADE
);
CREATE INDEX ix_waiting_messages_thread ON waiting_messages (thread_id, id);
CALL protect_work(
    'waiting_messages', inserts => '{editor} AND user_id = actor()', deletes => '{owner} OR {commenter} AND user_id = actor()');

DROP FUNCTION store_reply_chunks;
CREATE FUNCTION store_reply_chunks(
    space_ids uuid[], thread_ids uuid[], turn_numbers integer[],
    text_ends integer[], reasoning_ends integer[], texts text[], reasonings text[]
) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    FOR i IN 1 .. cardinality(space_ids) LOOP
        PERFORM enter_for_upkeep(space_ids[i], space_ids[i]);
        INSERT INTO reply_chunks
        SELECT thread_id, space_id, text_ends[i], reasoning_ends[i], texts[i], reasonings[i]
        FROM turns
        WHERE thread_id = thread_ids[i] AND turn = turn_numbers[i] AND status = 'running'
        ON CONFLICT DO NOTHING;
    END LOOP;
END $$;

ALTER TABLE document_revisions
    DROP CONSTRAINT document_revisions_cause_check,
    ADD CHECK (cause IN ('undo', 'restore', 'pick', 'branch', 'take', 'import', 'suggestion'));
