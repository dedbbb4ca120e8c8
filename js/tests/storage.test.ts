// A preview's storage, from the store down to its requests. Nothing is sent but by `refresh`, as no timer runs.
import { expect, test } from "@playwright/test";
import { STORAGE_BYTES } from "../frame/protocol";
import { newWrites } from "../preview/writes";
import { loader } from "./load";

const load = loader("preview/storage");

/** A server that holds `items`, and one browser in which to open tabs. */
function world(items = {}) {
  const server = { items, status: 200, writes: [], meanwhile: () => {} };
  const kept = new Map();
  async function fetch(_url, { body }) {
    if (server.status !== 200) return Response.json({ error: { message: "Too much." } }, { status: server.status });
    if (body) {
      const { set, remove, expected } = JSON.parse(body);
      if (Object.entries(expected).some(([key, value]) => ![value, set[key] ?? null].includes(items[key] ?? null))) return Response.json({}, { status: 409 });
      server.writes.push({ set, remove });
      Object.assign(items, set);
      for (const key of remove) delete items[key];
      server.meanwhile();
      if (server.status !== 200) throw new TypeError("The answer was lost.");
    }
    return Response.json({ items });
  }
  const localStorage = { getItem: (key) => kept.get(key) ?? null, setItem: (key, value) => kept.set(key, value), removeItem: (key) => kept.delete(key) };
  const ignore = () => {};
  async function open() {
    const store = load({ fetch, localStorage, setTimeout: ignore, addEventListener: ignore, document: new EventTarget() }).Store.of(1);
    await store.refresh();
    return store;
  }
  return { server, kept, open };
}

function reader(store) {
  const heard = [];
  const made = { heard, changed: (changes) => heard.push(changes), outdated: () => heard.push("outdated") };
  store.follow(made, new AbortController().signal);
  return made;
}

test("only changed local keys are sent, so another tab's stay", async () => {
  const { server, kept, open } = world({ same: "1", old: "1" });
  const store = await open();
  const [writer, other] = [reader(store), reader(store)];
  server.items.theirs = "3";
  store.change("local", { same: "1", old: null, mine: "2" }, writer);
  store.change("session", { brief: "4" }, writer);
  await store.refresh();
  expect(server.writes).toEqual([{ set: { mine: "2" }, remove: ["old"] }]);
  expect(writer.heard).toEqual([{ theirs: "3" }]);
  expect(other.heard).toEqual([{ old: null, mine: "2" }, { theirs: "3" }]);
  expect(kept.size).toBe(0);
});

test("a change that is made during a save is not lost to its answer", async () => {
  const { server, open } = world();
  const store = await open();
  store.change("local", { a: "1" });
  server.meanwhile = () => store.change("local", { a: "2" });
  await store.refresh();
  expect(store.areas.local).toEqual({ a: "2" });
  await store.refresh();
  expect(server.items).toEqual({ a: "2" });
});

test("the next tab saves what two tabs could not", async () => {
  const { server, open } = world({ a: "0" });
  const [first, second] = [await open(), await open()];
  server.status = 503;
  first.change("local", { a: "1" });
  first.change("local", { a: "2" });
  second.change("local", { b: "3" });
  await first.refresh();
  expect(first.warning).toContain("This browser keeps them");
  server.status = 200;
  expect((await open()).warning).toBeNull();
  expect(server.items).toEqual({ a: "2", b: "3" });
});

for (const keep of ["mine", "stored"]) {
  test(`a page that started without its data replaces none unasked: keep ${keep}`, async () => {
    const { server, open } = world({ list: "stored" });
    server.status = 503;
    const store = await open();
    const page = reader(store);
    store.change("local", { list: "mine" }, page);
    server.status = 200;
    await store.refresh();
    expect([store.hasConflict, server.writes]).toEqual([true, []]);
    store.resolveConflict(keep);
    await store.refresh();
    expect([server.items.list, store.areas.local.list, store.warning]).toEqual([keep, keep, null]);
    expect(page.heard).toEqual(keep === "stored" ? ["outdated"] : []);
  });
}

for (const value of ["mine", null]) {
  test(`what another tab has just written is not changed unasked to ${value}`, async () => {
    const { server, open } = world({ list: "old" });
    const store = await open();
    server.items.list = "theirs";
    store.change("local", { list: value });
    await store.refresh();
    expect([store.hasConflict, server.items]).toEqual([true, { list: "theirs" }]);
  });
}

test("rows that two tabs add at once are both saved, and the page hears of it", async () => {
  const { server, kept, open } = world({ list: '["a"]' });
  const store = await open();
  const page = reader(store);
  server.items.list = '["a","theirs"]';
  store.change("local", { list: '["a","mine"]' }, page);
  await store.refresh();
  const merged = { list: '["a","theirs","mine"]' };
  expect([store.warning, server.items, page.heard, kept.size]).toEqual([null, merged, [merged], 0]);
});

test("a list is merged even if it changes while another key waits for a choice", async () => {
  const { server, open } = world({ list: "[1]", name: "old" });
  const store = await open();
  Object.assign(server.items, { list: "[1,2]", name: "theirs" });
  store.change("local", { list: "[1,3]", name: "mine" });
  await store.refresh();
  expect(store.clashes).toEqual({ name: { mine: "mine", stored: "theirs" } });
  store.change("local", { list: "[1,3,4]" });
  store.resolveConflict("mine");
  await store.refresh();
  expect(server.items).toEqual({ list: "[1,2,3,4]", name: "mine" });
});

test("what a page made from an older value is merged, or else asked about", async () => {
  const { server, open } = world({ list: '["a","theirs"]' });
  const store = await open();
  store.change("local", { list: '["a","mine"]' }, undefined, { list: '["a"]' });
  expect(store.areas.local).toEqual({ list: '["a","theirs","mine"]' });
  store.change("local", { list: "none" }, undefined, { list: '["a","mine"]' });
  await store.refresh();
  expect([store.hasConflict, server.writes]).toEqual([true, []]);
});

test("the samples of a page that started without its data are not merged into that", async () => {
  const { server, open } = world({ list: '["real"]' });
  server.status = 503;
  const store = await open();
  store.change("local", { list: '["sample"]' });
  server.status = 200;
  await store.refresh();
  expect([store.hasConflict, server.writes]).toEqual([true, []]);
});

test("a tab does not replace what a closed one has left unsaved under the same key", async () => {
  const { server, open } = world({ list: "[1]" });
  const [closed, second] = [await open(), await open()];
  server.status = 503;
  closed.change("local", { list: "[1,2]" });
  second.change("local", { list: "[1,3]" });
  await second.refresh();
  expect(second.warning).toContain("Keep this tab open");
  server.status = 200;
  await second.refresh();
  await open();
  expect(server.items).toEqual({ list: "[1,2,3]" });
});

test("a save whose answer was lost is no conflict for the next", async () => {
  const { server, open } = world({ a: "0" });
  const store = await open();
  store.change("local", { a: "1" });
  server.meanwhile = () => (server.status = 503);
  await store.refresh();
  Object.assign(server, { status: 200, meanwhile: () => {} });
  store.change("local", { a: "2" });
  await store.refresh();
  expect([store.warning, server.items]).toEqual([null, { a: "2" }]);
});

test("a save whose answer was lost does not bring back a row that was deleted since", async () => {
  const { server, open } = world({ list: '["a"]' });
  const closed = await open();
  closed.change("local", { list: '["a","x"]' });
  server.meanwhile = () => (server.status = 503);
  await closed.refresh();
  Object.assign(server, { status: 200, meanwhile: () => {} });
  server.items.list = '["a","y"]';
  expect([(await open()).hasConflict, server.items]).toEqual([true, { list: '["a","y"]' }]);
});

test("a refusal keeps the changes, and a deletion drops them", async () => {
  const { server, kept, open } = world();
  const store = await open();
  store.change("local", { a: "1" });
  for (server.status of [413, 403]) {
    await store.refresh();
    expect([store.warning, kept.size]).toEqual(["The page's changes are not saved. Too much.", 1]);
  }
  server.status = 404;
  await store.refresh();
  expect([store.warning, kept.size]).toEqual([expect.stringContaining("deleted"), 0]);
});

test("a frame cannot fill the store a little at a time", async () => {
  const store = await world().open();
  for (const key of "abc") store.change("session", { [key]: "a".repeat(STORAGE_BYTES - 1) });
  expect(Object.keys(store.areas.session)).toEqual(["a", "b"]);
});

test("a reset also removes what another tab has written", async () => {
  const { server, open } = world({ a: "1" });
  const store = await open();
  server.items.b = "2";
  await store.reset();
  await store.refresh();
  expect(server.items).toEqual({});
});

test("a change that a frame repeats is written once, and is the base of the next", () => {
  const first = { serial: 1, changes: { same: "1", again: "1", anew: "1" } };
  const second = { serial: 2, changes: { same: "1", again: "2", anew: "2" }, bases: { same: "0", again: "0", anew: "read" }, since: { same: 1, again: 1, anew: 2 } };
  expect(newWrites(second, first)).toEqual({ changes: { again: "2", anew: "2" }, bases: { same: "1", again: "1", anew: "read" } });
});
