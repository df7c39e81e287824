//! What the desktop knows an app by.

use std::path::Path;

use rondo_images::Bitmap;

use crate::error::Error;

const MAX_ID_BYTES: usize = 255;
const MAX_ICON_LENGTH: u32 = 1024;

#[derive(Default)]
pub(crate) struct Identity {
    id: Option<String>,
    icon: Option<Bitmap>,
}

impl Identity {
    /// The id that was set, or else the name that the program was started by.
    pub(crate) fn id(&self) -> String {
        let program = || Some(Path::new(&std::env::args_os().next()?).file_name()?.to_string_lossy().into_owned());
        self.id.clone().or_else(program).unwrap_or_else(|| "rondo".into())
    }

    pub(crate) fn set_id(&mut self, id: &str) -> Result<(), Error> {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b".-_".contains(&byte);
        if !(1..=MAX_ID_BYTES).contains(&id.len()) || !id.bytes().all(is_allowed) {
            return Err(Error::AppId);
        }
        self.id = Some(id.into());
        Ok(())
    }

    pub(crate) fn icon(&self) -> Option<&Bitmap> {
        self.icon.as_ref()
    }

    pub(crate) fn set_icon(&mut self, icon: &Bitmap) -> Result<(), Error> {
        let size = icon.size();
        if ![size.width, size.height].iter().all(|length| (1..=MAX_ICON_LENGTH).contains(length)) {
            return Err(Error::IconSize(size));
        }
        self.icon = Some(icon.clone());
        Ok(())
    }
}
