//! Formats whose readers are too large for every user to download. Each turns a piece into text the importer reads.

use serde::{Deserialize, Serialize};

use crate::ImportError;

/// A reader that is compiled in by the cargo feature of the same name, or handed to the importer at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AddOn {
    /// An Excel workbook or another zip archive, converted to its sheets or its files.
    Xlsx,
    /// A Nomad job in HCL, converted to the job's JSON.
    Hcl,
}

/// Converts a whole piece, or says what is wrong with it. The message may start with `line 12: `.
pub type Converter = Box<dyn Fn(&[u8]) -> Result<Vec<u8>, String>>;

impl AddOn {
    /// The name of the cargo feature, and of the module that the page loads.
    pub fn name(self) -> &'static str {
        match self {
            Self::Xlsx => "xlsx",
            Self::Hcl => "hcl",
        }
    }

    /// The converters that cargo features compiled in.
    pub(crate) fn built_in() -> Vec<(Self, Converter)> {
        vec![
            #[cfg(feature = "xlsx")]
            (Self::Xlsx, Box::new(crate::convert_xlsx)),
            #[cfg(feature = "hcl")]
            (Self::Hcl, Box::new(crate::convert_hcl)),
        ]
    }

    pub(crate) fn needed(self) -> ImportError {
        let message = format!("reading this takes the {} add-on, which is not loaded", self.name());
        ImportError { add_on: Some(self), ..ImportError::new(message) }
    }
}
