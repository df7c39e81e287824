//! The `playlists` example without a display.

#[path = "../../examples/playlists/library.rs"]
mod library;
#[path = "../../examples/playlists/player.rs"]
mod player;

use std::time::Duration;

use rondo_ui::testing::Harness;
use rondo_ui::{Key, Modifiers, Point};

#[test]
fn songs_are_sorted_dragged_renamed_reordered_and_removed_and_nothing_leaks() {
    let harness = Harness::new();
    let player = player::Player::open(harness.app()).unwrap();
    let window = harness.window(&player.window);
    harness.settle();
    let row = |row| player.table.frame_in_window().origin() + player.table.rect_for_row(row).unwrap().center();
    let songs = |playlist: usize| player.playlists.borrow()[playlist].songs.clone();
    let click = |at: Point| {
        window.click(at);
        harness.advance(Duration::from_secs(1));
    };
    let source = |name| harness.window(&player.window).find_all(name)[0].frame_in_window().center();

    click(row(1));
    window.key_with(Key::Down, Modifiers::SHIFT);
    window.key_with(Key::Down, Modifiers::SHIFT);
    harness.settle();
    harness.drag_and_drop(&window, row(2), source("Road Trip"));
    assert_eq!(songs(3), [1, 2, 3]);

    click(source("Road Trip"));
    click(row(0));
    window.click_on("Time");
    harness.settle();
    assert_eq!((songs(3), player.table.selection().first()), (vec![3, 1, 2], Some(1)));

    click(row(1));
    window.key(Key::Function(2));
    harness.settle();
    window.type_text("Home\n");
    harness.settle();
    assert_eq!(player.songs.borrow()[1].title, "Home");

    harness.drag_and_drop(&window, row(1), row(2) + Point::new(0.0, 60.0));
    harness.settle();
    assert_eq!(songs(3), [3, 2, 1]);
    window.key(Key::Delete);
    harness.settle();
    assert_eq!(songs(3), [3, 2]);

    player.window.close();
    drop((player, window));
    harness.settle();
    assert_eq!(harness.leaked_views(), []);
}
