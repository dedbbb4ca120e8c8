-- `earlier_ids` are those of the artifacts that it is a copy of, by which slides, replies and earlier texts name it.
-- They are kept here because the chats in between can be deleted, or lie in another space.
ALTER TABLE artifacts ADD earlier_ids bigint[] NOT NULL DEFAULT '{}';
UPDATE artifacts a SET earlier_ids = origin_id || ARRAY(
    SELECT twin.id FROM lineage(a.thread_id) JOIN artifacts twin USING (thread_id)
    WHERE twin.origin_id = a.origin_id AND twin.id <> a.id)
WHERE origin_id IS NOT NULL;
