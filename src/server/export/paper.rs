//! The size of paper that a reader prints on.

use schemars::JsonSchema;
use serde::Deserialize;

const LETTER_REGIONS: [&str; 15] =
    ["US", "CA", "MX", "PH", "CL", "CO", "VE", "CR", "GT", "DO", "PR", "SV", "NI", "PA", "BZ"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Paper {
    #[default]
    A4,
    Letter,
}

impl Paper {
    /// By the region of the first language in an `Accept-Language` header.
    pub fn of_languages(languages: &str) -> Self {
        let mut subtags = languages.split([',', ';']).next().unwrap_or_default().trim().split('-').skip(1);
        if subtags.any(|subtag| LETTER_REGIONS.contains(&&*subtag.to_uppercase())) { Self::Letter } else { Self::A4 }
    }

    /// Its width and height, in twentieths of a point.
    pub fn twips(self) -> (i32, i32) {
        match self {
            Self::A4 => (11_906, 16_838),
            Self::Letter => (12_240, 15_840),
        }
    }
}

#[test]
fn only_the_first_languages_region_counts() {
    let papers = ["en-US,en;q=0.9", "zh-Hant-us", "de-DE,en-US;q=0.5", "ca", "es-ES", ""].map(Paper::of_languages);
    assert_eq!(papers, [Paper::Letter, Paper::Letter, Paper::A4, Paper::A4, Paper::A4, Paper::A4]);
}
