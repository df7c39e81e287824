//! A text file in a `TextView`. See README.md.

use anyhow::Context;
use rondo_ui::{App, Key, Size, TextView};

fn main() -> anyhow::Result<()> {
    let path = std::env::args_os().nth(1).context("usage: text_bench FILE")?;
    let app = App::new()?;
    let (editor, text) = (TextView::new(), std::fs::read_to_string(path)?);
    editor.set_bordered(false);
    editor.set_text(text);
    editor.set_selection(0..0);
    let window = app.open_window("Text", Size::new(1000.0, 700.0))?;
    window.set_content(&editor);
    editor.focus();
    window.on_shortcut(Key::Function(5), move || {
        let middle = middle_paragraph(&editor);
        editor.set_selection(middle..middle);
        editor.scroll_to_range(middle..middle);
    });
    Ok(app.run()?)
}

/// The byte at which the middle paragraph starts. It reads the text in parts, so that no copy adds to the peak memory.
fn middle_paragraph(editor: &TextView) -> usize {
    const PART: usize = 1 << 16;
    let (mut starts, mut byte) = (vec![0], 0);
    while byte < editor.len() {
        let part = editor.text_in(byte..byte + PART);
        starts.extend(part.as_str().match_indices('\n').map(|(at, _)| byte + at + 1));
        byte += part.as_str().len();
    }
    starts[starts.len() / 2]
}
