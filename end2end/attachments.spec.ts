// Images and text files that go with a message.
import { crc32 } from "node:zlib";

import { expect, gate, httpError, test } from "./support/fixtures";
import { button, link } from "./support/screen";

/** Runs in the page. */
async function bringImage(target: Element, { how, width }: { how: string; width: number }): Promise<void> {
  const canvas = new OffscreenCanvas(width, 100);
  canvas.getContext("2d")?.fillRect(10, 10, 50, 50);
  const data = new DataTransfer();
  data.items.add(new File([await canvas.convertToBlob()], `${how}.png`, { type: "image/png" }));
  const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
  target.dispatchEvent(how === "paste" ? new ClipboardEvent("paste", options) : new DragEvent("drop", options));
}

test("pasted, dropped and picked files reach the model, stay with the message and survive Retry", async ({ ui, model }) => {
  const staged = ui.chat.getByRole("list", { name: "Attached files" });
  await ui.open("/");
  await ui.composer.evaluate(bringImage, { how: "paste", width: 100 });
  await ui.chat.evaluate(bringImage, { how: "drop", width: 4000 });
  const text = (name: string) => ({ name, mimeType: "text/plain", buffer: Buffer.from(`Text of ${name}`) });
  await ui.chat.getByLabel("Files to attach").setInputFiles([text("notes.md"), text("wrong.md")]);
  await button(staged, "Remove wrong.md").click();
  await expect(staged.locator("img")).toHaveCount(2);

  model.reply(httpError(401, "No key")).reply("A square.");
  await ui.ask("What is this?");
  await expect(staged).toBeHidden();
  await ui.reload();
  await button(ui.chat, "Retry").click();
  await expect(ui.answer).toHaveText("A square.");
  for (const request of model.requests) {
    expect(JSON.stringify(request.body).match(/data:image\/\w+/g)).toEqual(["data:image/png", "data:image/jpeg"]);
    expect(request.prompt.match(/Text of \w+/g)).toEqual(["Text of notes"]);
  }
  const sent = ui.questions.last();
  await expect(link(sent, "notes.md")).toBeVisible();
  await expect(sent.getByRole("img", { name: "drop.png" })).toHaveJSProperty("naturalWidth", 2000);
});

test("a file that cannot be sent is named, and the message stays", async ({ ui, browserConsole }) => {
  browserConsole.allowFailedRequest(/422 .*\/send_message/);
  await ui.open("/");
  await ui.chat.getByLabel("Files to attach").setInputFiles({ name: "a.zip", mimeType: "application/zip", buffer: Buffer.from([80, 75, 0, 255]) });
  await ui.composer.fill("Read this");
  await button(ui.chat, "Send").click();
  await expect(ui.chat.getByRole("alert")).toContainText("“a.zip” is not a PNG");
  await expect(ui.composer).toHaveValue("Read this");
  await expect(button(ui.chat, "Remove a.zip")).toBeVisible();
});

test("a small photo reaches the model without the camera's notes", async ({ ui, model }) => {
  await ui.open("/");
  await ui.chat.evaluate(async (target) => {
    const canvas = new OffscreenCanvas(60, 40);
    canvas.getContext("2d")?.fillRect(10, 10, 20, 20);
    const photo = await canvas.convertToBlob({ type: "image/jpeg" });
    const [note, data] = ["Exif\0\0taken at the harbour", new DataTransfer()];
    data.items.add(new File([photo.slice(0, 2), new Uint8Array([0xff, 0xe1, 0, note.length + 2]), note, photo.slice(2)], "a.jpg", { type: photo.type }));
    target.dispatchEvent(new DragEvent("drop", { bubbles: true, cancelable: true, dataTransfer: data }));
  });
  await expect(ui.chat.getByRole("list", { name: "Attached files" }).locator("img")).toHaveCount(1);
  model.reply("A square.");
  await ui.ask("What is this?");
  const [, sent] = /data:image\/jpeg;base64,([^"]+)/.exec(JSON.stringify(model.requests[0].body))!;
  expect(atob(sent)).not.toContain("harbour");
});

test("a WebP picture reaches the model as JPEG", async ({ ui, model }) => {
  await ui.open("/");
  await ui.chat.evaluate(async (target) => {
    const [canvas, data] = [new OffscreenCanvas(60, 40), new DataTransfer()];
    canvas.getContext("2d")?.fillRect(10, 10, 20, 20);
    data.items.add(new File([await canvas.convertToBlob({ type: "image/webp" })], "a.webp", { type: "image/webp" }));
    target.dispatchEvent(new DragEvent("drop", { bubbles: true, cancelable: true, dataTransfer: data }));
  });
  await expect(ui.chat.getByRole("list", { name: "Attached files" }).locator("img")).toHaveCount(1);
  model.reply("A square.");
  await ui.ask("What is this?");
  expect(JSON.stringify(model.requests[0].body)).toContain("data:image/jpeg");
});

test("a PNG reaches the model with its pixels as they are, and without the camera's notes", async ({ ui, model }) => {
  await ui.open("/");
  const plain = await ui.chat.evaluate(async (target) => {
    const canvas = new OffscreenCanvas(60, 40);
    canvas.getContext("2d")?.fillRect(10, 10, 20, 20);
    const picture = await canvas.convertToBlob({ type: "image/png" });
    const [note, data] = ["taken at the harbour", new DataTransfer()];
    const notes = ["eXIf", "iTXt"].flatMap((chunk) => [new Uint8Array([0, 0, 0, note.length]), chunk, note, new Uint8Array(4)]);
    data.items.add(new File([picture.slice(0, -12), ...notes, picture.slice(-12)], "a.png", { type: picture.type }));
    target.dispatchEvent(new DragEvent("drop", { bubbles: true, cancelable: true, dataTransfer: data }));
    return btoa(String.fromCharCode(...new Uint8Array(await picture.arrayBuffer())));
  });
  await expect(ui.chat.getByRole("list", { name: "Attached files" }).locator("img")).toHaveCount(1);
  model.reply("A square.");
  await ui.ask("What is this?");
  expect(/data:image\/png;base64,([^"]+)/.exec(JSON.stringify(model.requests[0].body))![1]).toBe(plain);
});

test("a PNG that its notes turn reaches the model upright", async ({ ui, model }) => {
  await ui.open("/");
  const chunk = Buffer.from("eXIfMM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0", "latin1");
  const notes = Buffer.concat([Buffer.from([0, 0, 0, chunk.length - 4]), chunk, Buffer.alloc(4)]);
  notes.writeUInt32BE(crc32(chunk), notes.length - 4);
  await ui.chat.evaluate(async (target, notes) => {
    const canvas = new OffscreenCanvas(60, 40);
    canvas.getContext("2d");
    const [picture, data] = [await canvas.convertToBlob(), new DataTransfer()];
    data.items.add(new File([picture.slice(0, 33), new Uint8Array(notes), picture.slice(33)], "a.png", { type: picture.type }));
    target.dispatchEvent(new DragEvent("drop", { bubbles: true, cancelable: true, dataTransfer: data }));
  }, [...notes]);
  await expect(ui.chat.getByRole("list", { name: "Attached files" }).locator("img")).toHaveCount(1);
  model.reply("Nothing.");
  await ui.ask("What is this?");
  const sent = Buffer.from(/data:image\/png;base64,([^"]+)/.exec(JSON.stringify(model.requests[0].body))![1], "base64");
  expect([sent.readUInt32BE(16), sent.readUInt32BE(20), sent.includes("eXIf")]).toEqual([40, 60, false]);
});

test("a message that is taken back brings its files", async ({ ui, model }) => {
  const working = gate();
  model.reply("Working", working).reply("A picture.");
  await ui.open("/");
  await ui.send("First");
  await working.reached;
  await ui.composer.evaluate(bringImage, { how: "paste", width: 100 });
  await expect(ui.chat.getByRole("list", { name: "Attached files" }).locator("img")).toHaveCount(1);
  await ui.composer.fill("And this?");
  await ui.composer.press("Enter");
  await button(ui.chat, "Take back").click();
  await expect(ui.composer).toHaveValue("And this?");
  working.release();
  await ui.composer.press("Enter");
  await expect(ui.chat.getByRole("list", { name: "Files", exact: true }).getByRole("img", { name: "paste.png" })).toBeVisible();
});
