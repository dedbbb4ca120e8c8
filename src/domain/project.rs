//! Projects: who is in one, and what each may do.

use serde::{Deserialize, Serialize};

use super::data::dataset::Dataset;
use super::error::{AppError, AppResult};
use super::ids::{SpaceId, UserId};
use super::source::Source;
use super::text::{counted, listed};

/// Each may do all that those before it may.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[cfg_attr(
    feature = "ssr",
    derive(schemars::JsonSchema, sqlx::Type),
    schemars(rename = "MemberRole"),
    sqlx(type_name = "text", rename_all = "lowercase")
)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Commenter,
    Editor,
    #[default]
    Owner,
}

impl Role {
    pub const ALL: [Self; 3] = [Self::Commenter, Self::Editor, Self::Owner];

    pub fn name(self) -> &'static str {
        ["Commenter", "Editor", "Owner"][self as usize]
    }

    pub fn require(self, needed: Self) -> AppResult<()> {
        let refusal = match needed {
            _ if self >= needed => return Ok(()),
            Self::Owner => "Only an owner of this project can do that.",
            Self::Editor | Self::Commenter => {
                "As a commenter you can read, comment and suggest. Ask an owner to make you an editor."
            }
        };
        Err(AppError::Forbidden(refusal.into()))
    }
}

/// An author. In someone's own chats, their own work names none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema, sqlx::FromRow))]
pub struct Person {
    pub id: UserId,
    pub name: String,
}

impl Person {
    pub fn name_or<'a>(person: Option<&'a Self>, own: &'a str) -> &'a str {
        person.map_or(own, |person| &person.name)
    }

    pub fn initials(&self) -> String {
        let words = self.name.split(|c: char| !c.is_alphanumeric()).filter_map(|word| word.chars().next());
        words.take(2).flat_map(char::to_uppercase).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema, sqlx::FromRow), schemars(rename = "ProjectMember"))]
pub struct Member {
    pub user_id: UserId,
    pub name: String,
    pub email: String,
    pub role: Role,
}

impl Member {
    pub fn person(&self) -> Person {
        Person { id: self.user_id, name: self.name.clone() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema, sqlx::FromRow))]
pub struct Project {
    pub id: SpaceId,
    pub name: String,
    /// The model reads them with every message in the project.
    pub instructions: String,
    /// The caller's.
    pub role: Role,
    /// In the order in which they joined.
    #[cfg_attr(feature = "ssr", sqlx(json))]
    pub members: Vec<Member>,
}

impl Project {
    pub fn path(&self) -> String {
        format!("/projects/{}", self.id)
    }

    pub fn is_shared(&self) -> bool {
        self.members.len() > 1
    }

    pub fn member(&self, user: UserId) -> Option<&Member> {
        self.members.iter().find(|member| member.user_id == user)
    }

    /// One of eight, which members do not share until there are more of them.
    pub fn colour_of(project: Option<&Self>, user: UserId) -> usize {
        let own = |user: UserId| usize::from(user.0.as_bytes()[0]) % 8;
        let mut taken = Vec::new();
        // It comes from their id, so that it lasts when others leave.
        for member in project.into_iter().flat_map(|project| &project.members) {
            let wanted = own(member.user_id);
            let colour = (wanted..wanted + 8).map(|nth| nth % 8).find(|nth| !taken.contains(nth)).unwrap_or(wanted);
            if member.user_id == user {
                return colour;
            }
            taken.push(colour);
        }
        own(user)
    }
}

/// What to change; the rest stays.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct ProjectChange {
    pub name: Option<String>,
    pub instructions: Option<String>,
    /// With this, the instructions change only if they are still these.
    pub base_instructions: Option<String>,
}

/// All that a project's page shows, but its chats and links.
#[derive(Clone, Serialize, Deserialize)]
pub struct Overview {
    pub user: UserId,
    pub project: Project,
    pub sources: Vec<Source>,
    pub datasets: Vec<Dataset>,
}

/// What moving a chat would do. `None` is the mover's own chats.
pub struct Move {
    pub mover: UserId,
    pub from: Option<Project>,
    pub to: Option<Project>,
    pub lost_links: usize,
    pub kept_links: usize,
    /// Waiting ones, from people who lose the chat.
    pub lost_messages: usize,
    pub other_branches: usize,
}

impl Move {
    fn others<'a>(&self, project: Option<&'a Project>) -> impl Iterator<Item = &'a Member> {
        project.into_iter().flat_map(|project| &project.members).filter(|member| member.user_id != self.mover)
    }

    pub fn statement(&self) -> Vec<String> {
        const ALL_OF_IT: &str = "every message with its attachments and the model's reasoning, the other takes, every earlier \
            text of the document, and its artifacts, sources, datasets and comments";
        let readers: Vec<_> = self.others(self.to.as_ref()).map(|member| member.name.clone()).collect();
        let mut said = vec![match (&self.to, readers.is_empty()) {
            (None, _) => "Only you will be able to open this chat.".into(),
            (Some(to), true) => format!("Only you are in “{}” now. Anyone who joins it will see {ALL_OF_IT}.", to.name),
            (Some(to), false) => {
                format!("{}, and anyone who joins “{}”, will see {ALL_OF_IT}.", listed(&readers), to.name)
            }
        }];
        let stays = |member: &&Member| self.to.as_ref().is_some_and(|to| to.member(member.user_id).is_some());
        let losing: Vec<_> =
            self.others(self.from.as_ref()).filter(|member| !stays(member)).map(|member| member.name.clone()).collect();
        said.extend((!losing.is_empty()).then(|| format!("{} will no longer see it.", listed(&losing))));
        let unsent = format!("{} of theirs will be deleted.", counted(self.lost_messages, "waiting message"));
        said.extend((self.lost_messages > 0).then_some(unsent));
        said.push(match &self.from {
            None => "Your preferences for all chats stay private, and no longer apply to it.".into(),
            Some(from) => {
                format!("It takes a copy of the sources and datasets of “{}” that it cites or charts.", from.name)
            }
        });
        said.extend(
            (self.lost_links > 0).then(|| format!("{} will stop working.", counted(self.lost_links, "share link"))),
        );
        let kept =
            format!("{} will go on working, for anyone who has the address.", counted(self.kept_links, "share link"));
        said.extend((self.kept_links > 0).then_some(kept));
        said.extend((self.other_branches > 0).then(|| "Its other branches stay where they are.".into()));
        said
    }
}
