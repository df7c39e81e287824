//! The pictures named on the command line, one under the other. With no timer, it sleeps until there is input.

use rondo_ui::{App, ImageView, ListView, Size};

fn main() -> Result<(), rondo_ui::Error> {
    let paths: Vec<std::path::PathBuf> = std::env::args_os().skip(1).map(Into::into).collect();
    let app = App::new()?;
    let list = ListView::new(ImageView::new);
    list.set_row_height(200.0);
    list.set_rows(paths.len(), move |image, row| image.load(&paths[row]));
    app.open_window("Pictures", Size::new(640.0, 480.0))?.set_content(&list);
    app.run()
}
