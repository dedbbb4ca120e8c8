//! Taking work out as a file.

use std::collections::HashSet;
use std::fs::File;
use std::io;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::embeds::{self, For};
use crate::domain::artifact::kind::Kind;
use crate::domain::artifact::{Artifact, Pick, file_name};
use crate::domain::chat::archive::{ENDING, MAIN_FILE};
use crate::domain::chat::thread::Thread;
use crate::domain::document::outline;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{AttachmentId, ThreadId};
use crate::domain::limits;
use crate::domain::project::{Project, Role};
use crate::server::app::Caller;
use crate::server::export::docx::comments::Margin;
use crate::server::export::docx::template::Template;
use crate::server::export::paper::Paper;
use crate::server::export::zip::Zip;
use crate::server::export::{self, docx, markdown, pptx, transcript};
use crate::server::render::{self, Audience, Embeds, Showing};
use crate::server::runtime::off_thread;
use crate::server::store::{
    Tx, archive, artifacts, attachments, briefs, comments, datasets, documents, files, messages, pictures, projects,
    sources, templates, threads, users,
};

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ExportFormat {
    #[default]
    Md,
    Html,
    Docx,
    Transcript,
    Archive,
}

pub enum Content {
    Bytes(Vec<u8>),
    /// A temporary one, read from its start.
    File(std::fs::File),
}

pub struct Exported {
    pub name: String,
    pub content: Content,
}

/// For a Word file.
#[derive(Clone, Copy, Default)]
pub struct WordChoices {
    pub paper: Paper,
    pub contents: bool,
    /// The document's open ones.
    pub comments: bool,
}

/// The forms in which markdown is written out.
#[derive(Clone, Copy, PartialEq)]
enum Written {
    Md,
    Html,
    Docx,
    Pptx,
}

impl Written {
    const ALL: [Self; 4] = [Self::Md, Self::Html, Self::Docx, Self::Pptx];

    fn extension(self) -> &'static str {
        match self {
            Self::Md => "md",
            Self::Html => "html",
            Self::Docx => "docx",
            Self::Pptx => "pptx",
        }
    }
}

/// The document, or an artifact of markdown.
struct Prose {
    thread: ThreadId,
    kind: Kind,
    title: String,
    text: String,
    comments: Vec<Margin>,
}

impl Prose {
    fn of(artifact: &Artifact) -> Option<Self> {
        let (kind, text) = (artifact.kind()?, artifact.prose()?.into());
        Some(Self { thread: artifact.thread_id, kind, title: artifact.name(), text, comments: Vec::new() })
    }
}

/// `hidden` are the places in a chart's legend that are switched off.
pub async fn artifact(
    caller: &Caller,
    pick: Pick,
    format: String,
    hidden: Vec<usize>,
    word: WordChoices,
) -> AppResult<Exported> {
    let permit = caller.app.permits.drawings.take(caller.user).await?;
    let artifact = artifacts::get(&mut caller.snapshot().await?, pick).await?;
    let lacked = if artifact.kind() == Some(Kind::Slides) { Written::Docx } else { Written::Pptx };
    let form = Written::ALL.into_iter().find(|form| form.extension() == format && *form != lacked);
    if let Some((form, prose)) = form.and_then(|form| Some((form, Prose::of(&artifact)?))) {
        drop(permit);
        let content = written(caller, prose, form, word).await?;
        return Ok(Exported { name: file_name::of(&artifact, Some(form.extension())), content });
    }
    let (name, bytes) = permit.run(move || export::artifact::file(&artifact, &format, &hidden)).await??;
    Ok(Exported { name, content: Content::Bytes(bytes) })
}

pub async fn thread(caller: &Caller, thread: ThreadId, format: ExportFormat, word: WordChoices) -> AppResult<Exported> {
    let form = match format {
        ExportFormat::Md => Written::Md,
        ExportFormat::Html => Written::Html,
        ExportFormat::Docx => Written::Docx,
        ExportFormat::Transcript => return conversation(caller, thread).await,
        ExportFormat::Archive => {
            return archive(caller, thread).await.map(|(name, file)| Exported { name, content: Content::File(file) });
        }
    };
    let (named_as, prose) = read_document(caller, thread, word.comments).await?;
    let name = file_name::of_thread(&named_as, &format!(".{}", form.extension()));
    Ok(Exported { name, content: written(caller, prose, form, word).await? })
}

/// The document on a page of its own, to print.
pub async fn printable(caller: &Caller, thread: ThreadId) -> AppResult<Showing> {
    sheet(caller, read_document(caller, thread, false).await?.1).await
}

pub async fn printable_artifact(caller: &Caller, pick: Pick) -> AppResult<Showing> {
    let artifact = artifacts::get(&mut caller.snapshot().await?, pick).await?;
    sheet(caller, Prose::of(&artifact).ok_or_else(|| AppError::not_found("markdown artifact"))?).await
}

async fn sheet(caller: &Caller, Prose { thread, kind, title, text, .. }: Prose) -> AppResult<Showing> {
    let embeds = embeds::of(caller, thread, &text, For::App).await?;
    let html = caller.compute(move || render::prose(&render::written(kind, &text, &embeds, Audience::Reader))).await?;
    Ok(Showing { title, html: html.into(), fills: false })
}

/// With its chat, under the title that its file is named after.
async fn read_document(caller: &Caller, thread: ThreadId, with_comments: bool) -> AppResult<(Thread, Prose)> {
    let mut tx = caller.snapshot().await?;
    let (about, document) = (threads::get(&mut tx, thread).await?, documents::get(&mut tx, thread).await?);
    let mut margins = Vec::new();
    if with_comments {
        let (all, own) = (comments::of_thread(&mut tx, thread).await?, users::own(&mut tx).await?);
        let open = all.iter().filter(|comment| !comment.resolved && !comment.first.awaited);
        margins.extend(open.map(|comment| Margin::of(comment, &document, &own.name)));
    }
    drop(tx);
    let numbers = super::numbers::in_text(caller, thread, &document.content).await?;
    let text = document.content;
    let (headings, text) = caller.compute(move || (outline::headings(&numbers.as_plain(&text)), text)).await?;
    // A chat's title is often its first message. It may name the file, but stays out of it, as that gets sent on.
    let main = headings.iter().find(|heading| heading.level == 1);
    let title = main.or(headings.first()).map_or("Document".into(), |heading| heading.text.clone());
    let named_as = if main.is_some() { Thread { title: title.clone(), ..about } } else { about };
    Ok((named_as, Prose { thread, kind: Kind::Document, title, text, comments: margins }))
}

async fn written(caller: &Caller, prose: Prose, form: Written, word: WordChoices) -> AppResult<Content> {
    let (Prose { thread, kind, title, text, comments }, mut template) = (prose, None);
    let permit = caller.app.permits.exports.take(caller.user).await?;
    if form == Written::Docx {
        let mut tx = caller.snapshot().await?;
        threads::enter(&mut tx, thread, Role::Commenter).await?;
        template = templates::file(&mut tx).await?;
    }
    let (embeds, assets) = (embeds::of(caller, thread, &text, For::File).await?, caller.app.assets);
    let write = move || {
        embeds.check_pictures_fit(&text)?;
        match form {
            Written::Md if kind == Kind::Slides => markdown::deck(&text, &embeds).map(Vec::from),
            Written::Md => markdown::write(&text, &embeds).map(Vec::from),
            Written::Html => {
                Ok(export::html(&title, &render::written(kind, &text, &embeds, Audience::File), &assets.stylesheet())
                    .into())
            }
            Written::Docx => {
                let template =
                    template.map_or(Ok(Template::plain(word.paper)), |file| Template::read(&file, word.paper))?;
                docx::write(&title, &text, &embeds, docx::Choices { template, contents: word.contents, comments })
            }
            Written::Pptx => pptx::write(&title, &text, &embeds),
        }
    };
    permit.run(write).await?.map(Content::Bytes)
}

/// Markdown for the clipboard, with the figures that its live numbers show, and as HTML that needs no styles.
pub async fn copied(caller: &Caller, thread: ThreadId, text: String) -> AppResult<[String; 2]> {
    limits::DOCUMENT.check(text.len())?;
    // Only pictures and charts make it worth a wait behind other exports.
    let permit = if text.contains("![") { Some(caller.app.permits.exports.take(caller.user).await?) } else { None };
    let embeds = embeds::of(caller, thread, &text, For::File).await?;
    let write = move || {
        embeds.check_pictures_fit(&text)?;
        let whole = markdown::write(&text, &embeds)?;
        Ok([embeds.citations.numbers.as_shown(&text).into(), Embeds::default().document(&whole, Audience::File)])
    };
    match permit {
        Some(permit) => permit.run(write).await?,
        None => caller.compute(write).await?,
    }
}

async fn conversation(caller: &Caller, thread: ThreadId) -> AppResult<Exported> {
    let permit = caller.app.permits.exports.take(caller.user).await?;
    let mut tx = caller.snapshot().await?;
    let (about, messages) = (threads::get(&mut tx, thread).await?, messages::all(&mut tx, thread).await?);
    drop(tx);
    let name = file_name::of_thread(&about, "-transcript.md");
    let text = off_thread(move || transcript::write(&about.title, &messages)).await?;
    let numbers = super::numbers::in_text(caller, thread, &text).await?;
    let citations = super::sources::citations::in_text(caller, thread, &text, numbers).await?;
    let text = permit.run(move || citations.as_footnotes(&text).into_owned()).await?;
    Ok(Exported { name, content: Content::Bytes(text.into()) })
}

async fn archive(caller: &Caller, thread: ThreadId) -> AppResult<(String, File)> {
    let _permit = caller.app.permits.exports.take(caller.user).await?;
    let mut tx = caller.snapshot().await?;
    let name = file_name::of_thread(&threads::get(&mut tx, thread).await?, ENDING);
    let whole = archive::read(&mut tx, thread).await?;
    let attached: Vec<_> = whole
        .all_turns()
        .into_iter()
        .flat_map(|turn| &turn.question.attachments)
        .map(|file| (file.path(), AttachmentId(file.id)))
        .collect();
    let mut uploads = HashSet::new();
    let data: Vec<_> = whole
        .datasets
        .iter()
        .filter(|data| uploads.insert(data.upload_id))
        .map(|data| (data.path(), data.id))
        .collect();

    let (held, cited) = (whole.pictures.clone(), whole.sources.clone());
    let mut zip = Zip::new()?.add(MAIN_FILE.into(), move |out| Ok(serde_json::to_writer(out, &whole)?)).await?;
    for (path, id) in attached {
        let bytes = attachments::get(&mut tx, id).await?.bytes;
        zip = zip.add(path, move |out| out.write_all(&bytes)).await?;
    }
    for picture in held {
        let bytes = pictures::get(&mut tx, thread, picture.id).await?.bytes;
        zip = zip.add(picture.path(), move |out| out.write_all(&bytes)).await?;
    }
    for source in cited {
        let hash = sources::get(&mut tx, thread, source.id).await?.hash;
        let bytes = files::read(&mut tx, &hash).await?;
        zip = zip.add(source.path(), move |out| out.write_all(&bytes)).await?;
    }
    for (path, id) in data {
        let bytes = datasets::file(&mut tx, id).await?;
        zip = zip.add(path, move |out| out.write_all(&bytes)).await?;
    }
    Ok((name, zip.finish().await?))
}

/// The archive of every thread that the caller owns, and their projects' files, in one zip.
pub async fn everything(caller: &Caller) -> AppResult<Exported> {
    let mut tx = caller.begin().await?;
    let account =
        json!({"email": users::email(&mut tx).await?, "preferences": briefs::standing(&mut tx).await?.preferences});
    let all = archive::threads(&mut tx).await?;
    let mut owned = projects::list(&mut tx).await?;
    owned.retain(|project| project.role == Role::Owner);
    let zip = Zip::new()?.add("account.json".into(), move |out| writeln!(out, "{account:#}")).await?;
    let mut zip = add_template(&mut tx, zip, "").await?;
    drop(tx);
    for thread in all {
        match archive(caller, thread).await {
            // It has been deleted meanwhile.
            Err(AppError::NotFound(_)) => {}
            Err(error) => return Err(error),
            Ok((name, mut file)) => zip = zip.add(name, move |out| io::copy(&mut file, out).map(drop)).await?,
        }
    }
    for project in owned {
        zip = add_shelf(caller, zip, project).await?;
    }
    let name = format!("tandem-{}.zip", chrono::Utc::now().date_naive());
    Ok(Exported { name, content: Content::File(zip.finish().await?) })
}

async fn add_shelf(caller: &Caller, zip: Zip, project: Project) -> AppResult<Zip> {
    let _permit = caller.app.permits.exports.take(caller.user).await?;
    let (mut tx, Project { id, name, instructions, .. }) = (caller.snapshot().await?, project);
    let path =
        |kind: &str, nth: i64, name: &str| format!("projects/{id}/{kind}/{nth}-{}", name.replace(['/', '\\'], "-"));
    let about = json!({"name": name, "instructions": instructions});
    let mut zip = zip.add(format!("projects/{id}/project.json"), move |out| writeln!(out, "{about:#}")).await?;
    for stored in sources::of_thread(&mut tx, id.shelf()).await? {
        let bytes = files::read(&mut tx, &stored.hash).await?;
        zip =
            zip.add(path("sources", stored.source.id.0, &stored.source.name), move |out| out.write_all(&bytes)).await?;
    }
    for dataset in datasets::of_thread(&mut tx, id.shelf()).await? {
        let bytes = datasets::file(&mut tx, dataset.id).await?;
        zip = zip.add(path("datasets", dataset.id.0, &dataset.name), move |out| out.write_all(&bytes)).await?;
    }
    threads::enter(&mut tx, id.shelf(), Role::Owner).await?;
    add_template(&mut tx, zip, &format!("projects/{id}/")).await
}

/// That of the space that was entered, if it has one.
async fn add_template(tx: &mut Tx, zip: Zip, folder: &str) -> AppResult<Zip> {
    let Some(name) = templates::name(tx).await? else { return Ok(zip) };
    let bytes = templates::file(tx).await?.unwrap_or_default();
    zip.add(format!("{folder}template/{}", name.replace(['/', '\\'], "-")), move |out| out.write_all(&bytes)).await
}
