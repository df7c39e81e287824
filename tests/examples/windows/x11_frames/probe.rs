//! Two lists and a field, for the tests of frames on X11. Each line of input is a command, and is answered when it is done.

use std::io::BufRead;

use rondo_loop::Port;
use rondo_ui::{Animation, App, Color, Label, ListView, Point, Size, TextField, View};

fn main() -> anyhow::Result<()> {
    let (app, page, field) = (App::new()?, View::new(), TextField::new());
    let side = |index| std::env::args().nth(index).unwrap_or_default().parse();
    let window = app.open_window("Frames", Size::new(side(1)?, side(2)?))?;
    page.place(&field, |bounds| bounds.split_top(40.0).0.inset(4.0, 4.0));
    let lists = [0, 1].map(|half| {
        let list = ListView::new(Label::default);
        list.set_row_height(23.0);
        list.set_rows(10_000, |label, row| {
            label.set_text(format!("Row {row} of a list that is full from edge to edge"));
            label.set_background(Color::hex(0x80_8080 | (row as u32 * 0x1F_3307) & 0x7F_7F7F));
        });
        page.place(&list, move |bounds| <[_; 2]>::from(bounds.split_top(40.0).1.split_left(bounds.width / 2.0))[half]);
        list
    });
    window.set_content(page);

    let (sender, commands) = rondo_loop::channel();
    std::thread::spawn(move || {
        std::io::stdin().lock().lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    let _commands = Port::receive(commands).start(move |line: String| {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["scroll", first, second] => {
                for (list, by) in lists.iter().zip([first, second]) {
                    list.scroll_to(list.scroll_offset() + Point::new(0.0, by.parse().unwrap()), Animation::Immediate);
                }
            }
            ["text", text] => field.set_text(text),
            ["snapshot", path] => {
                let (frame, color) = (window.snapshot(), image::ColorType::Rgba8);
                image::save_buffer(path, &frame.to_rgba8(), frame.size().width, frame.size().height, color).unwrap();
            }
            _ => panic!("no such command: {line}"),
        }
        lists[0].on_next_frame(|_, _| println!("done"));
    });
    Ok(app.run()?)
}
