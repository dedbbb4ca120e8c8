-- Search reads all of one user's rows in these tables. In a subquery, the two settings are looked up
-- once for a statement, and not once for each row. The rule itself is the same.
DO $$
DECLARE
    target text;
BEGIN
    FOREACH target IN ARRAY ARRAY['threads', 'messages', 'message_words', 'artifacts', 'artifact_words'] LOOP
        EXECUTE format(
            $own$ALTER POLICY %I ON %I USING (
                user_id = (SELECT nullif(current_setting('tandem.user_id', true), '')::uuid)
                OR (SELECT current_setting('tandem.system', true) = 'on'))$own$,
            target || '_select_own', target);
    END LOOP;
END $$;
