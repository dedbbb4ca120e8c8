-- Who wrote a turn's message. Whoever has it answered again does not become its author.
-- A turn that directly follows its parent is its first take, and needs no search.
CREATE FUNCTION asker(t turns) RETURNS uuid LANGUAGE sql STABLE
RETURN CASE WHEN t.turn = t.parent + 1 THEN t.author_id ELSE (
    SELECT take.author_id FROM turns take
    WHERE (take.thread_id, take.parent) = (t.thread_id, t.parent) AND (take.turn = t.turn OR EXISTS (
        SELECT FROM messages said JOIN messages own USING (thread_id, role, text)
        WHERE thread_id = t.thread_id AND role = 'user' AND said.turn = take.turn AND own.turn = t.turn))
    ORDER BY take.turn LIMIT 1) END;
