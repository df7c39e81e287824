//! Lists, grids, tables and outlines, and the views that arrange others.

use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Align, Color, Column, GridView, Label, ListView, OutlineView, SelectionMode, Sizing, Sort, SortDirection,
    SplitView, Stack, TableView, TextAlignment,
};

use crate::scene::{Scene, page};

pub(crate) const SCENES: &[Scene] = &[
    Scene::new("list", 160.0, list),
    Scene::new("grid", 176.0, grid),
    Scene::new("table", 168.0, table),
    Scene::new("outline", 144.0, outline),
    Scene::new("split-view", 160.0, split_view),
    Scene::new("stack", 132.0, stack),
];

/// With their diameters in kilometres.
const PLANETS: [(&str, u32); 8] = [
    ("Mercury", 4879),
    ("Mars", 6779),
    ("Venus", 12_104),
    ("Earth", 12_742),
    ("Neptune", 49_244),
    ("Uranus", 50_724),
    ("Saturn", 116_460),
    ("Jupiter", 139_820),
];

fn centered(text: &str) -> Label {
    let label = Label::new(text);
    label.set_alignment(TextAlignment::Center);
    label
}

fn tile(text: &str) -> Label {
    let label = centered(text);
    label.set_background(Color::LABEL.with_alpha(0.08));
    label.set_corner_radius(8.0);
    label
}

fn list(_: &Harness, window: &TestWindow) {
    let list = ListView::new(|| Stack::row().padding((12.0, 0.0)).align(Align::Center));
    list.set_row_height(32.0);
    list.set_rows(PLANETS.len(), |cell, row| {
        cell.remove_all();
        cell.push(Label::new(PLANETS[row].0), Sizing::Fit);
    });
    list.set_selection_mode(SelectionMode::Single);
    list.set_selection(1..2).expect("the list has that row");
    window.set_content(list);
}

fn grid(_: &Harness, window: &TestWindow) {
    let grid = GridView::new(|| tile(""));
    grid.set_cell_size(72.0, 8.0, |width| width);
    grid.set_rows(PLANETS.len(), |cell, row| cell.set_text(PLANETS[row].0));
    grid.set_selection_mode(SelectionMode::Single);
    grid.set_selection(1..2).expect("the grid has that cell");
    window.set_content(grid);
}

fn table(_: &Harness, window: &TestWindow) {
    let table = TableView::new();
    table.add_column(Column::text("Planet", |row| PLANETS[row].0).flexible(1.0));
    let diameter = Column::text("Diameter", |row| format!("{} km", PLANETS[row].1));
    let diameter = table.add_column(diameter.alignment(TextAlignment::End).width(130.0).sortable());
    table.set_sort(Sort::new(diameter, SortDirection::Ascending)).expect("the table has that column");
    table.set_row_count(5);
    table.set_striped(true);
    table.set_selection_mode(SelectionMode::Single);
    table.set_selection(2..3).expect("the table has that row");
    window.set_content(table);
}

fn outline(_: &Harness, window: &TestWindow) {
    let children = |parent: Option<&str>| match parent {
        None => vec!["Earth", "Mars", "Jupiter"],
        Some("Earth") => vec!["Moon"],
        Some("Mars") => vec!["Phobos", "Deimos"],
        Some("Jupiter") => vec!["Io", "Europa", "Ganymede", "Callisto"],
        Some(_) => vec![],
    };
    let outline = OutlineView::<&str, _>::new(Label::default);
    outline.set_nodes(children, move |node| !children(Some(node)).is_empty(), |label, node| label.set_text(node));
    outline.set_selection_mode(SelectionMode::Single);
    outline.select_path(["Mars", "Phobos"]);
    window.set_content(outline);
}

fn split_view(_: &Harness, window: &TestWindow) {
    let folders = centered("Folders");
    folders.set_background(Color::SECONDARY_BACKGROUND);
    let panes = SplitView::column().with(centered("Messages")).with(centered("Reader"));
    window.set_content(SplitView::row().with_sized(folders, Sizing::Fixed(110.0)).with(panes));
}

fn stack(_: &Harness, window: &TestWindow) {
    let row = || Stack::row().gap(8.0).align(Align::Stretch);
    let fixed = row().with_sized(tile("Fixed(90)"), Sizing::Fixed(90.0)).with_sized(tile("Grow(1)"), Sizing::Grow(1.0));
    let shared = row().with_sized(tile("Grow(1)"), Sizing::Grow(1.0)).with_sized(tile("Grow(2)"), Sizing::Grow(2.0));
    window.set_content(page().gap(8.0).with_sized(fixed, Sizing::Fixed(44.0)).with_sized(shared, Sizing::Fixed(44.0)));
}
