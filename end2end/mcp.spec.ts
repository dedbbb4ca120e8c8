// An outside agent, played by the official MCP client with the configuration that Settings shows.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { drawing } from "./support/data";
import { test as base, expect, mcpConfiguration, SALES, signUp, TRIP } from "./support/outside";
import { button } from "./support/screen";

async function connect(url: string, headers: Record<string, string>): Promise<Client> {
  const client = new Client({ name: "end2end", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
  return client;
}

const test = base.extend<{ agent: Client }>({
  agent: async ({ page, ui, user }, use) => {
    void user;
    await ui.open("/settings");
    const { url, headers } = await mcpConfiguration(page);
    const client = await connect(url, headers);
    await use(client);
    await client.close();
  },
});

async function call<T = Record<string, string>>(agent: Client, name: string, args: Record<string, unknown> = {}): Promise<T> {
  const result = await agent.callTool({ name, arguments: args });
  expect(result.isError, JSON.stringify(result.content)).toBeFalsy();
  return result.structuredContent as T;
}

async function refusal(agent: Client, name: string, args: Record<string, unknown>): Promise<string> {
  const result = await agent.callTool({ name, arguments: args });
  expect(result.isError).toBe(true);
  return (result.structuredContent as { summary: string }).summary;
}

test("it is offered every workspace tool, each with a thread to work in", async ({ agent }) => {
  const { tools } = await agent.listTools();
  const inThread = tools.filter((tool) => tool.inputSchema.required?.includes("thread_id"));
  expect(agent.getServerVersion()?.name).toBe("tandem");
  expect(tools.filter((tool) => !inThread.includes(tool)).map((tool) => tool.name)).toEqual(["list_threads", "create_thread"]);
  expect(inThread.map((tool) => tool.name).sort()).toEqual([
    "append_to_document", "chart_generator", "create_artifact", "edit_artifact", "edit_document", "get_artifact", "get_document",
    "list_artifacts", "propose_options", "query_dataset", "read_document", "read_source", "replace_selection", "search_sources",
    "update_brief", "update_document",
  ]);
});

test("it starts a thread, finds it again, and its chart appears in the open document", async ({ ui, agent }) => {
  const { thread_id, url } = await call(agent, "create_thread", { title: "From outside" });
  expect(await call(agent, "list_threads")).toMatchObject({ threads: [{ thread_id, title: "From outside" }] });
  await ui.open(url);
  await expect(ui.title).toHaveText("From outside");

  const { artifact_id } = await call(agent, "chart_generator", { thread_id, chart_type: "bar", title: "Sales", data: SALES });
  await expect(ui.tab("Sales")).toBeVisible();
  await call(agent, "append_to_document", { thread_id, content: `# Sales\n\n![Sales](artifact:${artifact_id})\n\nThe south leads.` });
  await ui.tab("Document").click();
  await expect(drawing(ui.document.getByRole("figure"))).toContainText("South");
  expect((await call(agent, "get_document", { thread_id })).content).toContain("The south leads.");
});

test("its edit of an older revision is merged with typing, and marked to keep or undo", async ({ page, ui, api, agent }) => {
  const thread_id = await api.createChatWith(TRIP);
  await ui.open(`/c/${thread_id}`);
  const { content, revision } = await call(agent, "get_document", { thread_id });
  expect(content).toBe(TRIP);
  await ui.goToEndOfLine(3);
  await page.keyboard.type(" Mine.");
  await api.expectDocument(thread_id, TRIP.replace("small.", "small. Mine."));

  await Promise.all([
    page.keyboard.type(" And still typing.", { delay: 40 }),
    call(agent, "update_document", { thread_id, base_revision: revision, content: content.replace("Monday", "Friday") }),
  ]);
  await call(agent, "edit_document", { thread_id, base_revision: revision, edits: [{ find: "eight", replace: "nine" }] });
  const merged = "We leave on Friday.\n\nThe hotel is small. Mine. And still typing.\n\nDinner is at nine.";
  await ui.expectMarkdown(merged);
  await expect(ui.editor.locator(".cm-agent-added")).toHaveText(["Friday", "nine"]);

  await button(ui.editor, "Undo this change").last().click();
  await expect(ui.editor.locator(".cm-agent-added")).toHaveText(["Friday"]);
  await button(ui.editor, "Keep this change").click();
  await expect(ui.document.getByRole("group", { name: "Review" })).toBeHidden();
  await api.expectDocument(thread_id, merged.replace("nine", "eight"));
});

test("a mistake is an error result that says why, and another user's thread is not found", async ({ context, app, api, agent }) => {
  const thread_id = await api.createChatWith(TRIP);
  expect(await refusal(agent, "edit_document", { thread_id, edits: [{ find: "Sunday lunch", replace: "x" }] })).toMatch(/not/);
  expect(await refusal(agent, "get_document", {})).toContain("thread_id");
  expect(await refusal(agent, "no_such_tool", { thread_id })).toContain("no_such_tool");

  await signUp(context, app);
  const theirs = await api.createChatWith("Private");
  const missing = await refusal(agent, "get_document", { thread_id: crypto.randomUUID() });
  expect(await refusal(agent, "get_document", { thread_id: theirs })).toBe(missing);
  await refusal(agent, "update_document", { thread_id: theirs, content: "Changed" });
  expect(await api.documentText(theirs)).toBe("Private");
  expect(await call(agent, "list_threads")).toMatchObject({ threads: [{ thread_id }] });
});

test("without a token, or with a revoked one, it is refused", async ({ page, app, ui, agent }) => {
  await expect(connect(`${app.url}/mcp`, {})).rejects.toMatchObject({ code: 401 });
  await button(page, "Revoke Agent").click();
  await ui.confirm("Revoke this token?", "Revoke");
  await expect(page.getByText("You have no tokens.")).toBeVisible();
  await expect(agent.listTools()).rejects.toMatchObject({ code: 401 });
});

test("Settings has the configuration in the form that VS Code and Claude Desktop take", async ({ page, ui, app }) => {
  await ui.open("/settings");
  const section = page.getByRole("region", { name: "MCP" });
  const shownFor = async (client: string) => {
    await section.getByRole("combobox").selectOption({ label: client });
    return JSON.parse((await section.locator("pre").textContent()) ?? "");
  };
  expect((await shownFor("VS Code")).servers.tandem).toMatchObject({ type: "http", url: `${app.url}/mcp` });
  const { command, args, env } = (await shownFor("Claude Desktop")).mcpServers.tandem;
  expect([command, ...args.slice(1, 3), env.TANDEM_AUTH]).toEqual(["npx", "mcp-remote", `${app.url}/mcp`, "Bearer YOUR_TOKEN"]);
});
