// The few REST calls that tests make behind the page's back.
import { type APIRequestContext, expect } from "@playwright/test";

export class Api {
  readonly #request: APIRequestContext;

  constructor(request: APIRequestContext) {
    this.#request = request;
  }

  async createChat(title?: string, project?: string): Promise<string> {
    return (await this.#json<{ id: string }>("POST", "/threads", { title, project_id: project })).id;
  }

  async createProject(name: string): Promise<string> {
    return (await this.#json<{ id: string }>("POST", "/projects", { name })).id;
  }

  /** Also changes the role of someone who is a member. */
  async addMember(project: string, email: string, role: string): Promise<void> {
    await this.#json("POST", `/projects/${project}/members`, { email, role });
  }

  async rename(name: string): Promise<void> {
    await this.#json("PUT", "/account/name", { name });
  }

  async createChatWith(document: string, title?: string): Promise<string> {
    const chat = await this.createChat(title);
    await this.writeDocument(chat, document);
    return chat;
  }

  async lastActive(chat: string): Promise<Date> {
    return new Date((await this.#json<{ updated_at: string }>("GET", `/threads/${chat}`)).updated_at);
  }

  /** Runs a turn to its end. Queue the model's reply first. */
  async turn(chat: string, text: string): Promise<void> {
    const options = { data: { text }, headers: { accept: "text/plain" } };
    await expect(await this.#request.post(`/api/app/threads/${chat}/turns`, options)).toBeOK();
  }

  async branch(chat: string, turn: number): Promise<string> {
    return (await this.#json<{ id: string }>("POST", `/threads/${chat}/branch`, { turn_index: turn })).id;
  }

  async shareDocument(chat: string): Promise<string> {
    return (await this.#json<{ url: string }>("POST", `/threads/${chat}/document/shares`, {})).url;
  }

  async documentText(chat: string): Promise<string> {
    return (await this.#document(chat)).content;
  }

  async expectDocument(chat: string, content: string): Promise<void> {
    await expect.poll(() => this.documentText(chat)).toBe(content);
  }

  async writeDocument(chat: string, content: string): Promise<void> {
    const { revision } = await this.#document(chat);
    await this.#json("PUT", `/threads/${chat}/document`, { content, base_revision: revision });
  }

  async createArtifact(chat: string, type: string, title: string, payload: object): Promise<number> {
    const draft = { artifact_type: type, title, payload };
    return (await this.#json<{ id: number }>("POST", `/threads/${chat}/artifacts`, draft)).id;
  }

  async addVersion(artifact: number, payload: object): Promise<void> {
    await this.#json("POST", `/artifacts/${artifact}/versions`, { payload });
  }

  async upload(chat: string, name: string, file: string | Buffer): Promise<number> {
    return (await this.#json<{ id: number }>("POST", `/threads/${chat}/datasets?name=${encodeURIComponent(name)}`, file)).id;
  }

  async addSource(chat: string, name: string, file: string | Buffer): Promise<number> {
    return (await this.#json<{ id: number }>("POST", `/threads/${chat}/sources?name=${encodeURIComponent(name)}`, file)).id;
  }

  /** Runs a tool that makes an artifact, and gives that one's id. */
  async make(chat: string, tool: string, args: object): Promise<number> {
    const envelope = await this.#json<{ success: boolean; summary: string; artifact_id: number }>("POST", `/threads/${chat}/tools/${tool}`, args);
    expect(envelope.success, envelope.summary).toBe(true);
    return envelope.artifact_id;
  }

  #document(chat: string): Promise<{ content: string; revision: number }> {
    return this.#json("GET", `/threads/${chat}/document`);
  }

  async #json<T>(method: string, path: string, data?: object | string): Promise<T> {
    const response = await this.#request.fetch(`/api/app${path}`, { method, data });
    await expect(response).toBeOK();
    return (await response.json()) as T;
  }
}
