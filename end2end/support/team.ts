// A project whose members each have a browser of their own.
import type { BrowserContext, Locator, Page } from "@playwright/test";
import { Api } from "./api";
import { test as base, expect, signUp } from "./fixtures";
import { button, Screen } from "./screen";

export type Role = "owner" | "editor" | "commenter";

export class Member {
  readonly ui: Screen;
  readonly api: Api;
  readonly comments: Locator;
  readonly cards: Locator;

  constructor(
    readonly name: string,
    readonly email: string,
    readonly context: BrowserContext,
    readonly page: Page,
  ) {
    this.ui = new Screen(page);
    this.api = new Api(context.request);
    this.comments = page.getByRole("region", { name: "Comments", exact: true });
    this.cards = this.comments.getByRole("article", { name: "Comment", exact: true });
  }

  /** Selects the first `words` of the document with the keyboard. */
  async select(words: string): Promise<void> {
    await this.ui.goAfter(words);
    for (let left = words.length; left > 0; left--) await this.page.keyboard.press("Shift+ArrowLeft");
  }

  async comment(words: string, text: string): Promise<void> {
    await this.select(words);
    await button(this.ui.formatBar, "Comment").click();
    await this.comments.getByRole("textbox", { name: "Comment" }).fill(text);
    await button(this.comments.getByRole("article", { name: "New comment" }), "Comment").click();
    await expect(this.cards.filter({ hasText: text })).toBeVisible();
  }

  async suggest(words: string, instead: string): Promise<void> {
    await this.select(words);
    await button(this.ui.formatBar, "Suggest").click();
    const form = this.comments.getByRole("article", { name: "New suggestion" });
    await expect(form.getByRole("textbox", { name: "Suggested text" })).toHaveValue(words);
    await form.getByRole("textbox", { name: "Suggested text" }).fill(instead);
    await button(form, "Suggest").click();
    await expect(form).toBeHidden();
  }

  /** A colleague's cursor may cut the mark in two. */
  async expectCommented(words: string): Promise<void> {
    await expect.poll(async () => (await this.ui.editor.locator(".cm-comment").allTextContents()).join("")).toBe(words);
  }

  async openComments(): Promise<void> {
    await button(this.ui.document, /^Comments, \d+ open$/).click();
    await expect(this.comments).toBeVisible();
  }
}

export interface Team {
  project: string;
  owner: Member;
  /** Someone with an account and a browser, who is a member if given a role. */
  colleague: (name: string, role?: Role) => Promise<Member>;
  /** A chat of the project with this document, which the `readers` have open. */
  chat: (document: string, ...readers: Member[]) => Promise<string>;
}

export const test = base.extend<{ team: Team }>({
  team: async ({ app, browser, browserConsole, context, page, user, viewport, colorScheme }, use) => {
    const named = async (member: Member) => {
      await member.api.rename(member.name);
      return member;
    };
    const owner = await named(new Member("Owner", user.email, context, page));
    const project = await owner.api.createProject("Harbour study");
    const others: BrowserContext[] = [];
    await use({
      project,
      owner,
      async colleague(name, role) {
        const theirs = await browser.newContext({ baseURL: app.url, viewport, colorScheme });
        others.push(theirs);
        browserConsole.watch(theirs);
        const { email } = await signUp(theirs, app);
        const member = await named(new Member(name, email, theirs, await theirs.newPage()));
        if (role) await owner.api.addMember(project, email, role);
        return member;
      },
      async chat(document, ...readers) {
        const chat = await owner.api.createChat("Harbour report", project);
        await owner.api.writeDocument(chat, document);
        for (const { ui } of readers) {
          await ui.open(`/c/${chat}`);
          await expect(ui.editor).toBeVisible();
        }
        return chat;
      },
    });
    await Promise.all(others.map((theirs) => theirs.close()));
  },
});
