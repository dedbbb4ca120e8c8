//! The few words that a Word file has of its own, in the document's language.

use whatlang::Lang;

pub struct Language {
    /// For spelling, and for the choice of a font.
    pub code: &'static str,
    pub figure: &'static str,
    pub table: &'static str,
    pub contents: &'static str,
}

const fn language(code: &'static str, [figure, table, contents]: [&'static str; 3]) -> Language {
    Language { code, figure, table, contents }
}

static KNOWN: [(Lang, Language); 16] = [
    (Lang::Eng, language("", ["Figure", "Table", "Contents"])),
    (Lang::Deu, language("de-DE", ["Abbildung", "Tabelle", "Inhalt"])),
    (Lang::Fra, language("fr-FR", ["Figure", "Tableau", "Table des matières"])),
    (Lang::Spa, language("es-ES", ["Figura", "Tabla", "Índice"])),
    (Lang::Ita, language("it-IT", ["Figura", "Tabella", "Indice"])),
    (Lang::Por, language("pt-BR", ["Figura", "Tabela", "Sumário"])),
    (Lang::Nld, language("nl-NL", ["Figuur", "Tabel", "Inhoud"])),
    (Lang::Swe, language("sv-SE", ["Figur", "Tabell", "Innehåll"])),
    (Lang::Pol, language("pl-PL", ["Rysunek", "Tabela", "Spis treści"])),
    (Lang::Tur, language("tr-TR", ["Şekil", "Tablo", "İçindekiler"])),
    (Lang::Rus, language("ru-RU", ["Рисунок", "Таблица", "Содержание"])),
    (Lang::Ara, language("ar-SA", ["الشكل", "الجدول", "المحتويات"])),
    (Lang::Heb, language("he-IL", ["איור", "טבלה", "תוכן העניינים"])),
    (Lang::Cmn, language("zh-CN", ["图", "表", "目录"])),
    (Lang::Jpn, language("ja-JP", ["図", "表", "目次"])),
    (Lang::Kor, language("ko-KR", ["그림", "표", "목차"])),
];

/// Its captions have a number alone.
static OTHER: Language = language("", [""; 3]);

impl Language {
    /// English, where the words are too few to tell.
    pub fn of(words: &str) -> &'static Self {
        let told = whatlang::detect(&words[..words.floor_char_boundary(20_000)]).filter(whatlang::Info::is_reliable);
        let told = told.map_or(Lang::Eng, |told| told.lang());
        KNOWN.iter().find(|(known, _)| *known == told).map_or(&OTHER, |(_, language)| language)
    }

    /// Word keeps a language for each of three groups of scripts.
    pub fn markup(&self) -> String {
        let scripts = match self.code.get(..2) {
            None => return String::new(),
            Some("ar" | "he") => "bidi",
            Some("zh" | "ja" | "ko") => "eastAsia",
            Some(_) => "val",
        };
        format!("<w:lang w:{scripts}=\"{}\"/>", self.code)
    }
}
